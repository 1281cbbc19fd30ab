"""Diagonals and triangles of matrices, and matrices built from them."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, NUMBERS, Draw

_RANKS = {"diag": (1, 2), "diagflat": (0, 2), "tril": (2, 4), "triu": (2, 4)}


@samples("tril triu diag diagflat")
def with_offset(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(*_RANKS[draw.op]), DTYPES)
    return call(tensor, draw.integer(-5, 5)) if draw.chance() else call(tensor)


@samples("diag_embed")
def diag_embed(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 3), DTYPES)
    dims = draw.dims(tensor.ndim + 1, 2) if draw.chance() else ()
    return call(tensor, draw.integer(-2, 2), *dims)


@samples("Tensor.fill_diagonal_")
def fill_diagonal(draw: Draw) -> Call:
    return call(draw.tensor(draw.sizes(2) if draw.chance() else draw.sizes(1) * 3, DTYPES), 1)


@samples("trace")
def trace(draw: Draw) -> Call:
    return call(draw.tensor(draw.sizes(2), NUMBERS))


@samples("torch.block_diag")
def block_diag(draw: Draw) -> Call:
    return call(*(draw.tensor(draw.shape(0, 2), DTYPES) for _ in range(draw.integer(1, 3))))


@samples("torch.vander torch.linalg.vander")
def vander(draw: Draw) -> Call:
    shape = draw.shape(1, 3 if "linalg" in draw.name else 1, low=2)
    return call(draw.tensor(shape, NUMBERS), **draw.some(N=draw.size(2)))
