"""Several tensors brought to one shape or rank, and grids of coordinates."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, INTEGERS, Draw


@samples("torch.meshgrid")
def meshgrid(draw: Draw) -> Call:
    dtype = draw.dtype()
    tensors = [draw.tensor(draw.shape(0, 1), dtype) for _ in range(draw.integer(1, 3))]
    options = draw.some(indexing=draw.one_of("ij", "xy", "xy", "yx"))
    return call(tensors, **options) if draw.chance() else call(*tensors, **options)


@samples("torch.cartesian_prod")
def cartesian_prod(draw: Draw) -> Call:
    dtype = draw.dtype()
    return call(*(draw.tensor((size,), dtype) for size in draw.shape(1, 3)))


@samples("torch.combinations")
def combinations(draw: Draw) -> Call:
    return call(draw.tensor(draw.sizes(1)), **draw.some(r=draw.size(0, 3), with_replacement=True))


@samples("torch.unravel_index")
def unravel_index(draw: Draw) -> Call:
    return call(draw.index(draw.shape(0, 2), 1, INTEGERS), draw.one_of(draw.shape(1, 3), 4))


@samples("torch.broadcast_tensors torch.broadcast_shapes")
def broadcast_several(draw: Draw) -> Call:
    shape = draw.shape()
    shapes = [draw.broadcastable(shape) for _ in range(draw.integer(1, 3))]
    return call(*(shapes if draw.op == "broadcast_shapes" else map(draw.tensor, shapes)))


@samples("Tensor.sum_to_size")
def sum_to_size(draw: Draw) -> Call:
    tensor = draw.tensor(dtype=DTYPES)
    return call(tensor, draw.broadcastable(tensor.shape))


@samples("torch.atleast_1d torch.atleast_2d torch.atleast_3d")
def at_least(draw: Draw) -> Call:
    tensors = [draw.tensor() for _ in range(draw.one_of(1, 1, 2))]
    return call(tensors) if draw.chance(0.3) else call(*tensors)
