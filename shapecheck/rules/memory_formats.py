"""The layout of a copy, as `memory_format=` directs it."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.require import require
from shapecheck.tensors.dtypes import MemoryFormat
from shapecheck.tensors.elementwise import elementwise_layout
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Layout, channels_last, layout_of
from shapecheck.tensors.tensor import Tensor

_RANKS = {MemoryFormat.CHANNELS_LAST: 4, MemoryFormat.CHANNELS_LAST_3D: 5}


def layout_of_copy(tensor: Tensor, memory_format: object = None) -> Layout:
    if memory_format is None or memory_format is MemoryFormat.PRESERVE:
        return elementwise_layout(tensor.dims, [tensor])
    if memory_format is MemoryFormat.CONTIGUOUS:
        return CONTIGUOUS
    if not isinstance(memory_format, MemoryFormat):
        return OPAQUE
    rank = _RANKS[memory_format]
    require(
        tensor.has_rank(rank),
        codes.TENSOR_RANK,
        lambda: f"{tensor} must have {rank} axes to be stored as {memory_format.value}",
    )
    return layout_of(tensor.shape, channels_last(tensor.shape))


def layout_if_maybe_copied(tensor: Tensor, memory_format: object = None) -> Layout:
    """The layout after a call that returns `tensor` itself if it finds nothing to do."""
    own, copied = tensor.layout, layout_of_copy(tensor, memory_format)
    if own.options == copied.options:
        return own
    if OPAQUE in (own, copied) or tensor.rank is None:
        return OPAQUE
    options = (*tensor.stride_options, *tensor.new(layout=copied).stride_options)
    return layout_of(tensor.shape, *options, assumed=own.assumed)
