"""Repeating a tensor, or its elements."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw


@samples("Tensor.repeat tile")
def repeat(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(0, 3), DTYPES)
    counts = draw.sizes(draw.integer(tensor.ndim if draw.op == "repeat" else 0, 4), high=3)
    is_spread = draw.is_method and counts and draw.chance()
    return call(tensor, *counts) if is_spread else call(tensor, counts)


@samples("repeat_interleave")
def repeat_interleave(draw: Draw) -> Call:
    tensor, count = draw.tensor(draw.shape(1, 4), DTYPES), draw.size(1, 3)
    dim = draw.one_of(None, draw.dim(tensor.ndim), draw.dim(tensor.ndim))
    size = tensor.numel if dim is None else tensor.shape[dim]
    if draw.chance(0.6):
        return call(tensor, count, dim, **draw.some(output_size=size * count))
    return call(tensor, draw.index(draw.one_of((), (1,), (size,)), 3), dim=dim)


@samples("torch.repeat_interleave")
def repeated_indices(draw: Draw) -> Call:
    return call(draw.index(draw.sizes(1), 3, ("int64", "int32")))
