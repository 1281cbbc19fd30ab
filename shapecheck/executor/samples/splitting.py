"""Cutting a tensor into pieces."""

from __future__ import annotations

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import Draw


def _with_axis(draw: Draw, size: int) -> tuple[Operand, int]:
    shape = list(draw.shape(1, 4))
    dim = draw.dim(len(shape))
    shape[dim] = size
    return draw.tensor(shape), dim


def _cuts(draw: Draw) -> list[int]:
    return [draw.integer(-6, 8) for _ in range(draw.integer(0, 3))]


@samples("split unsafe_split torch.split_copy chunk unsafe_chunk tensor_split")
def split_by_number(draw: Draw) -> Call:
    number = draw.size(1, 4)
    tensor, dim = _with_axis(draw, number * draw.size() if draw.chance() else draw.size(1, 12))
    return call(tensor, number, dim)


@samples("split split_with_sizes unsafe_split_with_sizes torch.split_with_sizes_copy")
def split_by_sizes(draw: Draw) -> Call:
    sizes = draw.sizes(draw.integer(1, 3), low=draw.one_of(0, 1, 1))
    tensor, dim = _with_axis(draw, sum(sizes))
    return call(tensor, list(sizes), dim=dim)


@samples("tensor_split")
def split_at_indices(draw: Draw) -> Call:
    tensor, dim = _with_axis(draw, draw.size(1, 8))
    by_tensor = draw.index(draw.shape(0, 1), 5, low=1)
    return call(tensor, by_tensor if draw.chance(0.3) else _cuts(draw), dim)


@samples("hsplit vsplit dsplit")
def split_fixed_axis(draw: Draw) -> Call:
    sections = draw.size(1, 3)
    shape = draw.shape({"hsplit": 1, "vsplit": 2, "dsplit": 3}[draw.op], 4)
    tensor = draw.tensor([size * sections for size in shape])
    return call(tensor, sections if draw.chance() else _cuts(draw))


@samples("unbind torch.unbind_copy")
def unbind(draw: Draw) -> Call:
    return call(*_with_axis(draw, draw.size()))
