"""Sort out what stands between the brackets of a subscript."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType

from shapecheck.findings import codes
from shapecheck.rules.indexing.windows import window_length
from shapecheck.rules.require import refuse, require
from shapecheck.rules.views.parts import not_below_zero
from shapecheck.tensors.dtypes import ANY_INTEGER, BOOL, INT8, INT16, INT64, UINT8, Kind
from shapecheck.tensors.facts import at_most, exceeds, minimum
from shapecheck.tensors.sizes import Poly, Size, ceil_divide, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown

MAX_LIST_AS_TUPLE = 31


@dataclass(frozen=True)
class Positions:
    """An integer tensor that picks places along one axis."""

    tensor: Tensor


@dataclass(frozen=True)
class Mask:
    """A boolean tensor that picks from as many axes as it has."""

    tensor: Tensor


Item = Size | slice | EllipsisType | None | Positions | Mask


def items_of(input: Tensor, index: object) -> list[Item]:
    """Raises UndecidedError if it is unknown how many axes some item takes or gives."""
    is_tuple = isinstance(index, tuple) or (not input.is_numpy and _is_read_as_tuple(index))
    parts = index if is_tuple and isinstance(index, Sequence) else [index]
    return [_item(input, part) for part in parts]


def axes_taken(item: Item) -> int:
    if isinstance(item, Mask):
        return item.tensor.ndim
    return 0 if item is None or item is Ellipsis else 1


def sliced(input: Tensor, size: Size, bounds: slice) -> tuple[Size, Size]:
    """How many elements a slice takes from an axis of this size, and its step."""
    if (length := window_length(bounds, size)) is not None:
        return length, 1
    step = 1 if bounds.step is None else _bound(bounds.step)
    require(
        step != 0 and (input.is_numpy or not exceeds(0, step)),
        codes.INVALID_ARGUMENT,
        lambda: f"a slice of {input} cannot have the step {step}",
        "use .flip() to reverse an axis",
    )
    start, stop = (None if end is None else _bound(end) for end in (bounds.start, bounds.stop))
    stride = step
    if at_most(step, -1):
        start, stop = (None if end is None else -end - 1 for end in (start, stop))
        stride = -step
    elif input.is_numpy and not at_most(0, step):
        return opaque(least=0), step
    first = 0 if start is None else _clamped(start, size)
    last = size if stop is None else _clamped(stop, size)
    return ceil_divide(not_below_zero(last - first), stride), step


def _clamped(place: Size, size: Size) -> Size:
    if at_most(0, place):
        return minimum(place, size)
    return not_below_zero(size + place) if at_most(place, -1) else opaque(least=0)


def _bound(value: object) -> Size:
    if isinstance(value, int | Poly):
        return value
    if isinstance(value, float):
        refuse(
            codes.INDEX_DTYPE,
            f"a slice's bounds must be integers, but {value} is a float",
            "divide with // instead of /",
        )
    return opaque(least=None)


def _is_read_as_tuple(index: object) -> bool:
    """Torch takes a short list of anything but numbers for a tuple."""
    if not isinstance(index, list) or all(map(_is_number, index)):
        return False
    if any(isinstance(item, Unknown | Many) and not _is_number(item) for item in index):
        raise UndecidedError
    return len(index) <= MAX_LIST_AS_TUPLE


def _is_number(value: object) -> bool:
    if isinstance(value, Many):
        return _is_number(value.element())
    return isinstance(value, int | float | Poly) or (isinstance(value, Unknown) and value.is_number)


def _item(input: Tensor, part: object) -> Item:
    if part is None or isinstance(part, slice | EllipsisType | Poly) or type(part) is int:
        return part
    if isinstance(part, Unknown) and part.is_number and part.kind in (None, Kind.INTEGER):
        return opaque(least=None)
    if isinstance(part, float):
        refuse(
            codes.INDEX_DTYPE,
            f"{input} cannot be indexed with the float {part}",
            "divide with // instead of /",
        )
    if isinstance(part, tuple | list | range):
        part = _tensor_of(part)
    if isinstance(part, Tensor):
        return _tensor_item(input, part)
    raise UndecidedError


def _tensor_item(input: Tensor, index: Tensor) -> Item:
    dtype, is_torch = index.dtype, not input.is_numpy
    if dtype is BOOL or (dtype is UINT8 and is_torch):
        if not index.rank:
            raise UndecidedError
        return Mask(index)
    if dtype.kind is None or (dtype is ANY_INTEGER and is_torch):
        if index.rank == 1:  # a mask would take one axis and give one too
            return Positions(index.new((opaque(least=0),), INT64))
        if len(index.known_tail) <= input.ndim:
            raise UndecidedError
        return Positions(index)
    is_narrow = is_torch and dtype in (INT8, INT16) and bool(index.known_tail)
    if index.is_numpy != input.is_numpy and (is_narrow or dtype.kind is not Kind.INTEGER):
        raise UndecidedError
    require(
        dtype.kind is Kind.INTEGER and not is_narrow,
        codes.INDEX_DTYPE,
        lambda: f"{input} cannot be indexed with {index.name}, which is {dtype}",
        "an index must be int64, int32 or bool; convert it with .long()",
    )
    if index.rank == 0 and is_torch:
        return index.values[0] if index.values else opaque(least=None)
    return Positions(index)


def _tensor_of(values: Sequence[object]) -> Tensor:
    """The tensor that a nested list of indices is converted to."""
    if isinstance(values, range):
        if not values:
            return Tensor((0,), INT64)
        low, high = sorted((values[0], values[-1]))
        return Tensor(((high - low) // abs(values.step) + 1,), INT64, values=(low, high))
    rows = [_tensor_of(row) for row in values if isinstance(row, tuple | list | range)]
    if rows:
        first = rows[0]
        if len(rows) < len(values) or any(
            (row.dims, row.dtype) != (first.dims, first.dtype) for row in rows
        ):
            raise UndecidedError
        ends = [end for row in rows for end in row.values or ()]
        extremes = (min(ends), max(ends)) if len(ends) == 2 * len(rows) else None
        return Tensor((len(rows), *first.dims), first.dtype, values=extremes)
    if values and all(isinstance(value, bool) for value in values):
        return Tensor((len(values),), BOOL)
    if not all(map(_is_integer, values)):
        raise UndecidedError
    numbers = [value for value in values if isinstance(value, int)]
    extremes = (min(numbers), max(numbers)) if 0 < len(numbers) == len(values) else None
    has_run = any(isinstance(value, Many) for value in values)
    return Tensor((opaque(least=0) if has_run else len(values),), INT64, values=extremes)


def _is_integer(value: object) -> bool:
    if isinstance(value, Many):
        return _is_integer(value.element())
    return type(value) in (int, Poly) or (isinstance(value, Unknown) and value.kind is Kind.INTEGER)
