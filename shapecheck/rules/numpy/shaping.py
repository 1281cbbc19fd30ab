"""Reshaping, reordering and repeating."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.rules.along import replace_axis, size_along
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.numpy.arrays import (
    as_array,
    as_dims,
    as_size,
    converted,
    copied_layout,
    like_torch,
    new_array,
    numpy_rule,
    unknown_array,
    unwrapped,
)
from shapecheck.rules.numpy.constants import elements_of, holding
from shapecheck.rules.registry import Form
from shapecheck.rules.require import axes_of, axis_of
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import either
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError


def _rearranged(name: str, a: object, *args: object) -> Tensor:
    array = as_array(a)
    return like_torch(name, array.dtype, array, *args)


def _one_sequence(args: Sequence[object]) -> object:
    """Methods take either one sequence or its items."""
    return args[0] if len(args) == 1 and not isinstance(args[0], Scalar | Many) else tuple(args)


@numpy_rule("np.reshape")
def reshape(a: object, shape: object, order: object = "C") -> Tensor:
    sizes = [shape] if isinstance(shape, Scalar) else shape
    if isinstance(sizes, tuple | list):
        sizes = [-1 if isinstance(size, int) and size < 0 else size for size in sizes]
    result = _rearranged("torch.reshape", a, sizes)
    return result if order == "C" else result.new(layout=OPAQUE)


@numpy_rule("ndarray.reshape")
def reshape_method(a: Tensor, *shape: object, order: object = "C") -> Tensor:
    return reshape(a, _one_sequence(shape), order)


@numpy_rule("np.resize")
def resize(a: object, new_shape: object) -> Tensor:
    return new_array(as_dims(new_shape), converted(a).dtype)


@numpy_rule("ndarray.resize", Form.MUTATING)
def resize_in_place(a: Tensor, *new_shape: object, **options: object) -> Tensor:
    try:
        dims = as_dims(_one_sequence(new_shape)) if new_shape else a.dims
    except UndecidedError:
        return unknown_array(a.dtype)
    return a.new(dims, layout=copied_layout(a))


@numpy_rule("ravel ndarray.flatten")
def ravel(a: object, order: object = "C") -> Tensor:
    array = as_array(a)
    return array.new((opaque(least=0) if array.rank is None else array.numel,))


@numpy_rule("ndarray.T", Form.ATTRIBUTE)
def reversed_axes(a: Tensor) -> Tensor:
    return transpose(a)


@numpy_rule("np.transpose")
def transpose(a: object, axes: object = None) -> Tensor:
    array = as_array(a)
    if axes is None and array.rank is None:
        return unknown_array(array.dtype)
    order = tuple(reversed(range(array.ndim))) if axes is None else axes
    return _rearranged("torch.permute", array, order)


@numpy_rule("ndarray.transpose")
def transpose_method(a: Tensor, *axes: object) -> Tensor:
    return transpose(a, _one_sequence(axes) if axes else None)


@numpy_rule("swapaxes")
def swapaxes(a: object, axis1: object, axis2: object) -> Tensor:
    return _rearranged("torch.transpose", a, axis1, axis2)


@numpy_rule("np.moveaxis")
def moveaxis(a: object, source: object, destination: object) -> Tensor:
    return _rearranged("torch.movedim", a, source, destination)


@numpy_rule("np.rollaxis")
def rollaxis(a: object, axis: int, start: int = 0) -> Tensor:
    array = as_array(a)
    source, before = axis_of(array, axis), start + array.ndim if start < 0 else start
    return moveaxis(array, source, before - (source < before))


@numpy_rule("np.rot90")
def rot90(m: object, k: object = 1, axes: Sequence[int] = (0, 1)) -> Tensor:
    array = converted(m)
    if len(axes) != 2:
        raise UndecidedError
    first, second = (axis_of(array, axis) for axis in axes)
    sizes = list(array.shape)
    if not isinstance(k, int):
        sizes[first], sizes[second] = (either(sizes[first], sizes[second]) for _ in range(2))
    elif k % 2:
        sizes[first], sizes[second] = sizes[second], sizes[first]
    return array.new(sizes, layout=OPAQUE)


@numpy_rule("take")
def take(a: object, indices: object, axis: int | None = None) -> object:
    array = ravel(a) if axis is None else as_array(a)
    place, shape = axis_of(array, axis or 0), array.shape
    sizes = (*shape[:place], *converted(indices).shape, *shape[place + 1 :])
    return unwrapped(array.new(sizes, layout=OPAQUE))


@numpy_rule("np.take_along_axis")
def take_along_axis(arr: object, indices: object, axis: int) -> Tensor:
    array, chosen = as_array(arr), as_array(indices)
    others = array.new(replace_axis(array, axis, 1))
    return array.new(broadcast(others, chosen), layout=OPAQUE)


@numpy_rule("np.asfortranarray")
def asfortranarray(a: object) -> Tensor:
    array = converted(a)
    return array.new(array.shape or (1,), layout=OPAQUE)


@numpy_rule("np.expand_dims")
def expand_dims(a: object, axis: int | Sequence[int]) -> Tensor:
    array = converted(a)
    if isinstance(axis, int):
        return _rearranged("torch.unsqueeze", array, axis)
    for place in sorted(axes_of(array.new((1,) * (array.ndim + len(axis))), axis)):
        array = _rearranged("torch.unsqueeze", array, place)
    return array


@numpy_rule("squeeze")
def squeeze(a: object, axis: object = None) -> Tensor:
    return _rearranged("torch.squeeze", a, *([] if axis is None else [axis]))


def _register_at_least(rank: int) -> None:
    @numpy_rule(f"np.atleast_{rank}d")
    def at_least(a: object) -> Tensor:
        return holding(_rearranged(f"torch.atleast_{rank}d", converted(a)), elements_of(a))


for _rank in (1, 2, 3):
    _register_at_least(_rank)


@numpy_rule("np.broadcast_to")
def broadcast_to(array: object, shape: object) -> Tensor:
    return new_array(as_dims(shape), converted(array).dtype, OPAQUE)


@numpy_rule("np.flip")
def flip(m: object, axis: int | Sequence[int] | None = None) -> Tensor:
    array = as_array(m)
    if array.rank is None:
        return array.new(layout=OPAQUE)
    axes = range(array.ndim) if axis is None else axes_of(array, axis)
    return array.viewed(
        array.shape, lambda old: (-s if i in axes else s for i, s in enumerate(old))
    )


@numpy_rule("np.flipud")
def flipud(m: object) -> Tensor:
    return flip(m, 0)


@numpy_rule("np.fliplr")
def fliplr(m: object) -> Tensor:
    return flip(m, 1)


@numpy_rule("np.roll")
def roll(a: object, shift: object, axis: object = None) -> Tensor:
    array = converted(a)
    return array.new(layout=copied_layout(array))


@numpy_rule("np.triu np.tril")
def triangle(m: object, k: object = 0) -> Tensor:
    array = converted(m)
    dims = array.dims if len(array.known_tail) > 1 else array.shape * 2
    return array.new(dims, layout=copied_layout(array))


@numpy_rule("np.diag")
def diag(v: object, k: object = 0) -> Tensor:
    return _rearranged("torch.diag", converted(v), k).new(layout=OPAQUE)


@numpy_rule("np.tile")
def tile(A: object, reps: object) -> Tensor:
    array = converted(A)
    result = _rearranged("torch.tile", array, [reps] if isinstance(reps, Scalar) else reps)
    return result.new(layout=copied_layout(array))


@numpy_rule("repeat")
def repeat(a: object, repeats: object, axis: int | None = None) -> Tensor:
    array = ravel(a) if axis is None or as_array(a).rank == 0 else as_array(a)
    if not array.known_tail:
        return unknown_array(array.dtype)
    length = size_along(array, axis or 0)
    grown = length * as_size(repeats) if isinstance(repeats, Scalar) else opaque(least=0)
    return array.new(replace_axis(array, axis or 0, grown))


@numpy_rule("np.pad")
def pad(array: object, pad_width: object, mode: object = None, **options: object) -> Tensor:
    source = converted(array)
    if source.rank is None:
        return unknown_array(source.dtype)
    try:
        added = _padding(pad_width, source.ndim)
    except UndecidedError:
        added = [opaque(least=0) for _ in source.shape]
    sizes = [size + more for size, more in zip(source.shape, added, strict=True)]
    return source.new(sizes, layout=copied_layout(source))


def _padding(widths: object, rank: int) -> list[Size]:
    """What each axis gains. The widths broadcast to a pair for every axis."""
    is_nested = isinstance(widths, tuple | list) and any(
        isinstance(w, tuple | list) for w in widths
    )
    rows = _broadcast_to(widths if is_nested else [widths], rank)
    pairs = [_broadcast_to([row] if isinstance(row, Scalar) else row, 2) for row in rows]
    if not is_nested and not all(isinstance(width, Scalar) for pair in pairs for width in pair):
        raise UndecidedError
    return [as_size(before) + as_size(after) for before, after in pairs]


def _broadcast_to(items: object, count: int) -> Sequence[object]:
    if not isinstance(items, tuple | list) or any(isinstance(item, Many) for item in items):
        raise UndecidedError
    if len(items) not in (1, count):
        raise UndecidedError
    return items if len(items) == count else list(items) * count
