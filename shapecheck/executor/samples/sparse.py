"""Sparse tensors."""

from __future__ import annotations

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import Draw

_FLOATS = ("float32", "float64")


@programs("torch.sparse.mm torch.spmm")
def product(draw: Draw) -> Call:
    (rows, inner, columns), dtype = draw.sizes(3), draw.dtype(_FLOATS)
    a, b = draw.tensor((rows, inner), dtype), draw.tensor((inner, columns), dtype)
    return program(f"{draw.name}(torch.ones_like(a).to_sparse(), b)", a=a, b=b)


@programs("Tensor.to_sparse Tensor.to_dense Tensor.coalesce")
def round_trip(draw: Draw) -> Call:
    return program("x.to_sparse().coalesce().to_dense()", x=draw.tensor(draw.shape(1), _FLOATS))


@programs("torch.sparse_coo_tensor")
def from_entries(draw: Draw) -> Call:
    rows, columns = draw.sizes(2)
    made = "torch.sparse_coo_tensor([[0], [0]], x.sum()[None], (rows, columns)).to_dense()"
    return program(made, x=draw.tensor((1,), _FLOATS), rows=rows, columns=columns)
