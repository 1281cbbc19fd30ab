"""The iterator protocol, for classes that have their own `__next__`."""

from collections.abc import Iterator
from typing import Any


def drained(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item
