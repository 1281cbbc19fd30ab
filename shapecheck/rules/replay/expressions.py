"""Write a call with concrete operands as an expression that real torch can evaluate."""

from __future__ import annotations

import keyword
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from shapecheck.rules.registry import Form, all_rules
from shapecheck.tensors.dtypes import DType, MemoryFormat
from shapecheck.tensors.sizes import total
from shapecheck.tensors.tensor import Tensor

MAX_ELEMENTS = 1 << 28

WriterT = TypeVar("WriterT", bound=Callable[..., "str | None"])

_PLACING = ("device", "requires_grad")
_WRITERS: dict[str, Callable[..., str | None]] = {}


class InexpressibleError(Exception):
    pass


def real_call(name: str) -> Callable[[WriterT], WriterT]:
    """Register the real call that a private rule stands for.

    The function gets the rule's arguments, made concrete, and returns an expression in terms of
    `torch`, `numpy` and `einops`, or None. It must write each argument with `source`.
    """

    def register(writer: WriterT) -> WriterT:
        _WRITERS[name] = writer
        return writer

    return register


def expression(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> str | None:
    try:
        if name in _WRITERS:
            named = {key: value for key, value in kwargs.items() if key not in _PLACING}
            return _WRITERS[name](*args, **named)
        return None if name.startswith("_") else _call(name, args, kwargs)
    except InexpressibleError:
        return None


def source(value: object) -> str:
    """Text of the user's only ever becomes a string literal."""
    if isinstance(value, Tensor):
        return _tensor(value)
    if isinstance(value, list):
        return f"[{', '.join(map(source, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(source, value))}{',' * (len(value) == 1)})"
    if isinstance(value, slice):
        return f"slice{source((value.start, value.stop, value.step))}"
    if isinstance(value, DType) and value.exact:
        return f"torch.{value.name}"
    if isinstance(value, MemoryFormat):
        return f"torch.{value.value}"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or value is Ellipsis or type(value) in (bool, int, float, complex, str, range):
        return ascii(value)
    raise InexpressibleError


def _call(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> str:
    owner, _, last = name.rpartition(".")
    if not all(key.isidentifier() and not keyword.iskeyword(key) for key in kwargs):
        raise InexpressibleError
    write = _numpy_source if owner == "ndarray" or owner.startswith("numpy") else source
    arguments = [*map(write, args), *(f"{key}={write(value)}" for key, value in kwargs.items())]
    if last.startswith("__") and hasattr(operator, last):
        return f"operator.{last}({', '.join(arguments)})"
    callee = f"{arguments.pop(0)}.{last}" if owner in ("Tensor", "ndarray") else name
    is_read = all_rules()[name][0].form is Form.ATTRIBUTE
    return callee if is_read else f"{callee}({', '.join(arguments)})"


def _numpy_source(value: object) -> str:
    return source(value.name if isinstance(value, DType) and value.exact else value)


def _tensor(tensor: Tensor) -> str:
    shape, dtype = tensor.shape, source(tensor.dtype)
    strides = tensor.layout.options[0] if tensor.layout.options else None
    span = tensor.numel
    if strides is not None and span != 0:
        span = 1 + total((size - 1) * step for size, step in zip(shape, strides, strict=True))
    if not isinstance(span, int) or not 0 <= span <= MAX_ELEMENTS:
        raise InexpressibleError
    if strides is not None:
        text = f"torch.zeros({span}, dtype={dtype}).as_strided({source(shape)}, {source(strides)})"
    elif tensor.values is not None:
        low, high = tensor.values
        text = f"torch.linspace({low}, {high}, {span}, dtype={dtype}).view({source(shape)})"
    else:
        text = f"torch.zeros({source(shape)}, dtype={dtype})"
    return f"{text}.numpy()" if tensor.is_numpy else text
