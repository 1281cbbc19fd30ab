"""types.SimpleNamespace."""

from typing import Any


class SimpleNamespace:
    def __init__(self, mapping: Any = (), /, **kwargs: Any) -> None:
        self.__dict__.update(mapping, **kwargs)
