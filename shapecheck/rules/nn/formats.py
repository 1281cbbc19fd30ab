"""The layouts that layers give to their results."""

from __future__ import annotations

from typing import cast

from shapecheck.certainty.assumptions import KEPT_FORMAT
from shapecheck.tensors.elementwise import elementwise_layout
from shapecheck.tensors.facts import equal
from shapecheck.tensors.layout import (
    OPAQUE,
    Layout,
    Shape,
    Strides,
    channels_last,
    dense_strides,
    layout_of,
    row_major,
)
from shapecheck.tensors.scope import assume
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead


def either_format(dims: Dims, channel_axis: int = 1) -> Layout:
    """Contiguous or channels-last, as the kernel chooses."""
    if dims and isinstance(dims[0], Lead):
        return OPAQUE
    shape = cast("Shape", dims)
    return layout_of(shape, *_formats(shape, channel_axis))


def channels_last_kept(input: Tensor, dims: Dims) -> Layout | None:
    """What the usual kernels give for a batch of images that is plainly channels-last."""
    if input.rank != 4 or not input.layout.options or input.layout.assumed:
        return None
    shape = cast("Shape", dims)
    is_plain = input.layout.options == (channels_last(input.shape),)
    if (
        is_plain
        and all(equal(size, 1) is False for size in input.shape[1:])
        and assume(KEPT_FORMAT)
    ):
        return layout_of(shape, channels_last(shape))
    return None


def format_kept(input: Tensor, dims: Dims, channel_axis: int = 1) -> Layout:
    """Contiguous stays so, and channels-last may stay so. Devices differ on anything else."""
    options = input.layout.options
    if options is None:
        return input.layout
    if not options or len(dims) < 3 or input.rank is None:
        return OPAQUE
    formats = _formats(input.shape, channel_axis)
    if any(strides not in formats for strides in options):
        return OPAQUE
    shape = cast("Shape", dims)
    if shape != input.shape:
        formats = _formats(shape, channel_axis)
    return layout_of(shape, *formats, assumed=input.layout.assumed)


def contiguous_if_all_are(*operands: Tensor) -> Layout:
    """For kernels that agree on nothing else."""
    layouts = [operand.layout for operand in operands]
    if any(layout.options is not None for layout in layouts):
        return OPAQUE
    return max(layouts, key=lambda layout: layout.assumed)


def itself_or_fresh(input: Tensor, is_itself: bool | None) -> Tensor:
    """The result of an elementwise layer that may hand back its input, or work in place."""
    if is_itself is not False:
        input.values = None  # they may be overwritten, and forgetting is safe on every path
    if is_itself:
        return input
    if input.layout.options is None:
        return input.new(layout=input.layout)
    fresh = input.new(layout=elementwise_layout(input.dims, [input]))
    if is_itself is False or fresh.layout == input.layout:
        return fresh
    if not fresh.stride_options or not input.stride_options:
        return input.new(layout=OPAQUE)
    options = (*input.stride_options, *fresh.stride_options)
    return input.new(layout=layout_of(input.shape, *options, assumed=input.layout.assumed))


def _formats(shape: Shape, channel_axis: int) -> tuple[Strides, Strides]:
    others = [axis for axis in range(len(shape)) if axis != channel_axis]
    return row_major(shape), dense_strides(shape, (*others, channel_axis))
