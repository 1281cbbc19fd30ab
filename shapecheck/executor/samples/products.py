"""Matrix and vector products."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import NUMBERS, Draw


@samples("mm")
def mm(draw: Draw) -> Call:
    (rows, inner, columns), dtype = draw.sizes(3), draw.dtype(NUMBERS)
    return call(draw.tensor((rows, inner), dtype), draw.tensor((inner, columns), dtype))


@samples("matmul torch.linalg.matmul")
def matmul(draw: Draw) -> Call:
    (rows, inner, columns), dtype = draw.sizes(3), draw.dtype(NUMBERS)
    batch = draw.shape(0, 2)
    left = (inner,) if draw.chance(0.2) else (*draw.broadcastable(batch), rows, inner)
    right = (inner,) if draw.chance(0.2) else (*draw.broadcastable(batch), inner, columns)
    return call(draw.tensor(left, dtype), draw.tensor(right, dtype))
