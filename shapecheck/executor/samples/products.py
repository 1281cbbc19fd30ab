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


@samples("dot vdot")
def dot(draw: Draw) -> Call:
    shape, dtype = draw.sizes(1), draw.dtype(NUMBERS)
    return call(draw.tensor(shape, dtype), draw.tensor(shape, dtype))


@samples("mv")
def mv(draw: Draw) -> Call:
    shape, dtype = draw.sizes(2), draw.dtype(NUMBERS)
    return call(draw.tensor(shape, dtype), draw.tensor(shape[1:], dtype))


@samples("bmm")
def bmm(draw: Draw) -> Call:
    (batch, rows, inner, columns), dtype = draw.sizes(4), draw.dtype(NUMBERS)
    return call(
        draw.tensor((batch, rows, inner), dtype), draw.tensor((batch, inner, columns), dtype)
    )


@samples("inner")
def inner(draw: Draw) -> Call:
    size, dtype = draw.size(), draw.dtype(NUMBERS)
    return call(*(draw.tensor((*draw.shape(0, 2), size), dtype) for _ in range(2)))


@samples("outer ger")
def outer(draw: Draw) -> Call:
    return call(*(draw.tensor(draw.sizes(1), NUMBERS) for _ in range(2)))


@samples("addmm addmv baddbmm addbmm addr")
def added_product(draw: Draw) -> Call:
    product = {"addmm": mm, "addmv": mv, "addr": outer}.get(draw.op, bmm)
    left, right = product(draw).args
    shape = {
        "addmv": left.shape[:1],
        "addr": left.shape + right.shape,
        "addbmm": (*left.shape[1:-1], right.shape[-1]),
    }.get(draw.op, (*left.shape[:-1], right.shape[-1]))
    addend = draw.tensor(shape if draw.chance() else draw.broadcastable(shape), left.dtype)
    return call(addend, left, right, **draw.some(beta=2, alpha=3))
