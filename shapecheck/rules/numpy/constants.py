"""Short vectors of known numbers, with which code computes paddings and other sizes."""

from __future__ import annotations

import operator
from collections.abc import Callable

from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.dtypes import BOOL, FLOAT64, INT64, DType
from shapecheck.tensors.tensor import Tensor

Elements = tuple[float, ...] | None

MAX_ELEMENTS = 8
MAX_MAGNITUDE = 1 << 24  # so that no product overflows, and every integer is exact as a float

_PYTHON_TYPES: dict[DType, Callable[[float], float]] = {BOOL: bool, INT64: int, FLOAT64: float}
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "__add__": operator.add,
    "__sub__": operator.sub,
    "__mul__": operator.mul,
    "__truediv__": operator.truediv,
    "__floordiv__": operator.floordiv,
    "__mod__": operator.mod,
    "__eq__": operator.eq,
    "__ne__": operator.ne,
    "__lt__": operator.lt,
    "__le__": operator.le,
    "__gt__": operator.gt,
    "__ge__": operator.ge,
}
_FUNCTIONS = {"mod": "__mod__", "remainder": "__mod__", "floor_divide": "__floordiv__"}


def elements_of(value: object) -> Elements:
    """The numbers in a number, a flat sequence or a vector, if all are known."""
    if isinstance(value, Tensor):
        return value.elements
    items = value if isinstance(value, tuple | list) else [value]
    if len(items) > MAX_ELEMENTS:
        return None
    known = (item.value if isinstance(item, NumpyScalar) else item for item in items)
    numbers = tuple(n for n in known if isinstance(n, int | float) and abs(n) < MAX_MAGNITUDE)
    return numbers if len(numbers) == len(items) else None


def holding(array: Tensor, elements: Elements) -> Tensor:
    """Claim the elements of a new array, if its dtype is one whose arithmetic is Python's."""
    convert = _PYTHON_TYPES.get(array.dtype)
    if convert and elements and array.dims == (len(elements),) and elements_of(elements):
        array.elements = tuple(map(convert, elements))
    return array


def combined(method: str, left: object, right: object) -> Elements:
    first, second, method = elements_of(left), elements_of(right), _FUNCTIONS.get(method, method)
    if not first or not second or method not in _OPERATORS:
        return None
    count = max(len(first), len(second))
    pairs = zip(first * (count // len(first)), second * (count // len(second)), strict=False)
    try:
        return tuple(_OPERATORS[method](*pair) for pair in pairs)
    except ZeroDivisionError:
        return None
