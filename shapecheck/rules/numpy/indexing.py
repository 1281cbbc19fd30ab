"""Indexing, with the reversed slices and the scalar results that torch lacks."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.rules.indexing import subscripts
from shapecheck.rules.numpy.arrays import (
    converted,
    numpy_rule,
    unknown_array,
    unwrapped,
)
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.numpy.shaping import flip
from shapecheck.rules.registry import Form
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, Kind
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown


@numpy_rule("ndarray.__getitem__")
def getitem(a: Tensor, index: object) -> object:
    if a.elements and type(index) is int and -len(a.elements) <= index < len(a.elements):
        return NumpyScalar(a.dtype, a.elements[index])
    items = [_as_item(item) for item in (index if isinstance(index, tuple) else [index])]
    if any(_may_be_anything(item) for item in items) and len(items) > 1:
        return unknown_array(a.dtype)
    is_view = not any(isinstance(item, Tensor) for item in items)
    source = _with_reversed_axes(a, items) if is_view else a
    result = subscripts.getitem(source, tuple(map(_forwards, items)))
    result = result.new(layout=result.layout if is_view else OPAQUE)
    if any(item is Ellipsis for item in items):
        return result
    # Such an array may hold strings or objects.
    return Unknown() if a.dtype is ANY_DTYPE and not result.known_tail else unwrapped(result)


@numpy_rule("ndarray.__setitem__", Form.IN_PLACE)
def setitem(a: Tensor, index: object, value: object) -> Tensor:
    return a


def _as_item(item: object) -> object:
    if isinstance(item, Tensor | tuple | list | range):
        array = converted(item)
        is_integer = array.dtype.kind is Kind.INTEGER or item in ([], ())
        return array.new(dtype=INT64 if is_integer else None)
    if isinstance(item, slice):
        if not isinstance(item.step, int | None):
            raise UndecidedError
    elif isinstance(item, bool) or not (
        item is Ellipsis or isinstance(item, int | Poly | Unknown | Many | None)
    ):
        raise UndecidedError
    return item


def _may_be_anything(item: object) -> bool:
    return isinstance(item, Many) or (isinstance(item, Unknown) and item.kind is not Kind.INTEGER)


def _is_reversed(item: object) -> bool:
    return isinstance(item, slice) and (item.step or 1) < 0


def _with_reversed_axes(array: Tensor, items: Sequence[object]) -> Tensor:
    taking = [item for item in items if item is not None]
    ellipsis = next((place for place, item in enumerate(taking) if item is Ellipsis), len(taking))
    axes = [
        place if place < ellipsis else place - len(taking)
        for place, item in enumerate(taking)
        if _is_reversed(item)
    ]
    return flip(array, axes) if axes else array


def _forwards(item: object) -> object:
    """The slice that takes the same elements from the reversed axis."""
    if not isinstance(item, slice) or not _is_reversed(item):
        return item
    ends = (item.start, item.stop)
    start, stop = (-end - 1 if isinstance(end, int | Poly) else end and Unknown() for end in ends)
    return slice(start, stop, -item.step)
