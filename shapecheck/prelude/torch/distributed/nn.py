"""The collectives that have gradients."""

from typing import Any

import _shapecheck


def all_gather(tensor: Any, group: Any = None) -> Any:
    return tuple(tensor.new_empty(tensor.shape) for _ in _shapecheck.several())


def all_reduce(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return tensor.new_empty(tensor.shape)


broadcast = reduce = all_reduce
