"""Views of a part of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, place_of, replace_axis, size_along
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axes_of, axis_of, require, require_min_rank
from shapecheck.rules.views.targets import as_size
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import at_most, exceeds, fits, minimum
from shapecheck.tensors.layout import OPAQUE, Strides, layout_of
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead


@rule("narrow")
def narrow(input: Tensor, dim: Dim, start: object, length: Size) -> Tensor:
    start = _position(start)
    size = size_along(input, dim)
    end = start + length + (size if at_most(start, -1) else 0)
    require(
        not exceeds(0, length)
        and fits(start, size)
        and fits(-start, size)
        and (at_most(0, start) is None or fits(end, size)),
        codes.INDEX_VALUE,
        lambda: (
            f"cannot take {show_size(length)} elements from place {show_size(start)} "
            f"along dim {dim} of {input}"
        ),
        "the stretch must lie inside the axis",
    )
    return part_along(input, dim, length)


@rule("select")
def select(input: Tensor, dim: Dim, index: Size) -> Tensor:
    require_inside(input, dim, size_along(input, dim), index)
    return part_along(input, dim)


@rule("Tensor.unfold")
def unfold(input: Tensor, dimension: Dim, size: Size, step: Size) -> Tensor:
    is_scalar = input.rank == 0 and isinstance(dimension, int) and axis_of(input, dimension) == 0
    if input.rank is None and not input.known_tail and dimension in (0, -1):
        return input.new((Lead(), size), layout=OPAQUE)
    length = 1 if is_scalar else size_along(input, dimension)
    require(
        fits(size, length) and not exceeds(0, size) and not exceeds(1, step),
        codes.WINDOW_SIZE,
        lambda: (
            f"cannot take windows of size {show_size(size)} and step {show_size(step)} "
            f"along dim {dimension} of {input}"
        ),
    )
    if is_scalar:
        return input.new((size,))
    windows = input.new((*replace_axis(input, dimension, (length - size) // step + 1), size))
    axis = place_of(input, dimension)
    if axis is None or input.rank is None:
        return windows.new(layout=OPAQUE)
    return input.viewed(
        windows.shape, lambda old: (*old[:axis], old[axis] * step, *old[axis + 1 :], old[axis])
    )


@rule("diagonal")
def diagonal(input: Tensor, offset: Size = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    require_min_rank(input, 2)
    first, second = axes_of(input, (dim1, dim2))
    shape = input.shape
    length: Size = opaque(least=0)
    if at_most(0, offset):
        length = minimum(shape[first], shape[second] - offset)
    elif at_most(offset, 0):
        length = minimum(shape[first] + offset, shape[second])
    kept = [axis for axis in range(input.ndim) if axis not in (first, second)]
    return input.viewed(
        (*(shape[axis] for axis in kept), not_below_zero(length)),
        lambda old: (*(old[axis] for axis in kept), old[first] + old[second]),
    )


@rule("torch.linalg.diagonal")
def matrix_diagonal(A: Tensor, *, offset: Size = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return diagonal(A, offset, dim1, dim2)


@rule("as_strided_", form=Form.MUTATING)
@rule("as_strided")
def as_strided(
    input: Tensor, size: Sequence[Size], stride: Sequence[Size], storage_offset: object = None
) -> Tensor:
    require(
        len(size) == len(stride) and not any(exceeds(0, each) for each in (*size, *stride)),
        codes.INVALID_ARGUMENT,
        lambda: f"the strides {show_dims(stride)} are not valid for the shape {show_dims(size)}",
        "give one stride for each axis, and no negative number",
    )
    return input.new(size, layout=layout_of(tuple(size), tuple(stride)))


def part_along(input: Tensor, dim: Dim, *size: Size) -> Tensor:
    """A view of a stretch of the axis or, without a size, of one place on it."""
    part, place = input.new(replace_axis(input, dim, *size), layout=OPAQUE), place_of(input, dim)
    if place is None or input.rank is None:
        return part.new(layout=input.layout) if dim == 0 and input.layout.options is None else part

    def restride(old: Strides) -> Strides:
        return old if size else old[:place] + old[place + 1 :]

    return input.viewed(part.shape, restride)


def require_inside(input: Tensor, dim: object, size: Size, index: Size) -> None:
    """Require that an index, which may count from the end, lies on an axis of this size."""
    require(
        not at_most(size, index) and not at_most(index, -size - 1),
        codes.INDEX_VALUE,
        lambda: f"index {show_size(index)} is out of range for dim {dim} of {input}",
    )


def _position(start: object) -> Size:
    if isinstance(start, Tensor):
        require(
            start.has_rank(0) and start.dtype.kind in (None, Kind.INTEGER),
            codes.INDEX_RANK,
            lambda: f"narrow starts at a number or a 0-d integer tensor, not at {start}",
        )
        if start.values:
            return start.values[0]
    return as_size(start)


def not_below_zero(size: Size) -> Size:
    return size if at_most(0, size) else 0 if at_most(size, 0) else opaque(least=0)
