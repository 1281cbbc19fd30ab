"""Flipping, rolling and rotating, which move elements along their axes."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, place_of
from shapecheck.rules.broadcasting import pointwise
from shapecheck.rules.nn.formats import either_format
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axes_of, require, require_min_rank
from shapecheck.tensors.facts import equal
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Shape
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown


@rule("flip")
def flip(input: Tensor, *dims: Dim | Sequence[Dim]) -> Tensor:
    listed = dims[0] if len(dims) == 1 and isinstance(dims[0], Sequence) else dims
    if input.rank is not None:
        axes_of(input, [dim for dim in listed if isinstance(dim, int)])
    result = pointwise(input)
    result.values = input.values
    return result


@rule("fliplr")
def fliplr(input: Tensor) -> Tensor:
    require_min_rank(input, 2)
    return flip(input)


@rule("flipud")
def flipud(input: Tensor) -> Tensor:
    require_min_rank(input, 1)
    return flip(input)


@rule("roll")
def roll(input: Tensor, shifts: object, dims: Dim | Sequence[Dim] = ()) -> Tensor:
    axes = dims if isinstance(dims, Sequence) else (dims,)
    if all(equal(size, 0) is False for size in input.known_tail):
        for dim in axes:
            if not isinstance(dim, Unknown):
                place_of(input, dim)
        _require_shift_for_each(input, shifts, dims)
    return rolled(input) if axes else input.new()


def rolled(tensor: Tensor) -> Tensor:
    """The result is contiguous, except that the CPU kernel keeps channels-last."""
    if tensor.layout.options is None:
        return tensor.new(layout=tensor.layout)
    may_be_images = tensor.rank in (None, 4, 5)
    return tensor.new(layout=either_format(tensor.dims) if may_be_images else CONTIGUOUS)


@rule("rot90")
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    require_min_rank(input, 2)
    require(
        len(dims) == 2,
        codes.INVALID_ARGUMENT,
        lambda: f"rot90 turns {input} in the plane of 2 axes, not {len(dims)}",
    )
    if k % 2 == 0 and input.rank is None:
        return input.new(layout=OPAQUE)
    first, second = axes_of(input, dims)
    if k % 2 == 0:
        return flip(input) if k % 4 else input.new()

    def swapped(sizes: Shape) -> Shape:
        other = {first: second, second: first}
        return tuple(sizes[other.get(axis, axis)] for axis in range(len(sizes)))

    return flip(input).viewed(swapped(input.shape), swapped, keeps_all=True)


def _require_shift_for_each(tensor: Tensor, shifts: object, dims: Dim | Sequence[Dim]) -> None:
    amounts = shifts if isinstance(shifts, tuple | list) else (shifts,)
    if not any(isinstance(value, Unknown | Many | Tensor | range) for value in (*amounts, dims)):
        wanted = max(len(dims), 1) if isinstance(dims, Sequence) else 1
        require(
            len(amounts) == wanted,
            codes.INVALID_ARGUMENT,
            lambda: f"cannot roll {tensor} by {len(amounts)} shifts along dims {dims}",
            "give one shift for each dim",
        )
