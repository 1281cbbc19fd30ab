"""Finite differences, and integration by the trapezoidal rule."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import NUMBERS, WIDE_FLOATS, Draw
from shapecheck.executor.samples.joining import alike


@samples("diff")
def diff(draw: Draw) -> Call:
    shape = draw.shape(1, 3)
    dim = draw.dim(len(shape))
    tensor, *ends = alike(draw, shape, dim)
    return call(tensor, draw.integer(0, 3), dim, *ends)


@samples("torch.gradient")
def gradient(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 3, low=3), NUMBERS)
    dim = draw.dims(tensor.ndim) if draw.chance() else None
    places = [draw.tensor((tensor.shape[d],), WIDE_FLOATS) for d in dim or range(tensor.ndim)]
    spacing = draw.one_of(2.0, [0.5] * len(places), places)
    return call(tensor, dim=dim, spacing=spacing, edge_order=draw.integer(1, 2))


@samples("torch.trapezoid torch.trapz torch.cumulative_trapezoid")
def trapezoid(draw: Draw) -> Call:
    heights = draw.tensor(draw.shape(1, 3), NUMBERS)
    dim = draw.dim(heights.ndim)
    if draw.chance(0.3):
        return call(heights, dim=dim, **draw.some(dx=0.5))
    shape = draw.one_of((heights.shape[dim],), heights.shape, draw.broadcastable(heights.shape))
    return call(heights, draw.tensor(shape, NUMBERS), dim=dim)
