"""Diagonals and triangles of matrices, and matrices built from them."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.joining import listed_and_repeated, with_at_least
from shapecheck.rules.reductions.totals import accumulated_dtype
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axis_of, refuse, require, require_min_rank, require_rank
from shapecheck.tensors.elementwise import result_dtype
from shapecheck.tensors.facts import agree, at_most, maximum, minimum
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque, total
from shapecheck.tensors.tensor import Tensor, unknown_tensor


@rule("Tensor.tril_ Tensor.triu_", form=Form.IN_PLACE)
def triangle_in_place(input: Tensor, diagonal: object = 0) -> Tensor:
    require_min_rank(input, 2)
    return input


@rule("tril triu", out="exact")
def triangle(input: Tensor, diagonal: object = 0) -> Tensor:
    return triangle_in_place(input).new()


@rule("diag")
def diag(input: Tensor, diagonal: Size = 0) -> Tensor:
    if input.rank is None and len(input.known_tail) < 2:
        return unknown_tensor(input.dtype)
    if input.rank == 1:
        return diag_embed(input, diagonal)
    require(input.has_rank(2), codes.TENSOR_RANK, lambda: f"{input} must have 1 or 2 axes")
    rows, columns = input.shape
    length = minimum(rows - maximum(-diagonal, 0), columns - maximum(diagonal, 0))
    return input.new((maximum(length, 0),))


@rule("diagflat")
def diagflat(input: Tensor, offset: Size = 0) -> Tensor:
    return diag_embed(input.new((opaque() if input.rank is None else input.numel,)), offset)


@rule("diag_embed")
def diag_embed(input: Tensor, offset: Size = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    require_min_rank(input, 1)
    side = input.known_tail[-1] + maximum(offset, -offset)
    if {dim1, dim2} == {-2, -1}:
        return input.new((*input.dims[:-1], side, side))
    places = {axis_of(input, dim, extra=1) for dim in (dim1, dim2)}
    require(
        len(places) == 2,
        codes.INVALID_PERMUTATION,
        lambda: f"dim1={dim1} and dim2={dim2} name the same axis",
    )
    others = iter(input.shape)
    return input.new([side if axis in places else next(others) for axis in range(input.ndim + 1)])


@rule("Tensor.fill_diagonal_", form=Form.IN_PLACE)
def fill_diagonal(input: Tensor, fill_value: object, wrap: object = False) -> Tensor:
    require_min_rank(input, 2)
    sizes = input.known_tail
    require(
        len(sizes) == 2 or all(agree(size, sizes[0]) for size in sizes),
        codes.MATRIX_SHAPE,
        lambda: f"{input} has more than 2 axes, so they must all be of one size",
    )
    return input


@rule("trace")
def trace(input: Tensor) -> Tensor:
    require_rank(input, 2)
    return Tensor((), accumulated_dtype(input, None))


@rule("torch.block_diag")
def block_diag(*tensors: Tensor) -> Tensor:
    listed, _ = listed_and_repeated(tensors)
    for tensor in listed:
        if len(tensor.known_tail) > 2:
            refuse(codes.TENSOR_RANK, f"{tensor} must have at most 2 axes")
    blocks = [with_at_least(tensor, 2).known_tail for tensor in listed]
    shape = [total(block[axis] for block in blocks) for axis in (0, 1)]
    return Tensor(shape, result_dtype(*listed))


@rule("torch.vander")
def vander(x: Tensor, N: Size | None = None, increasing: object = False) -> Tensor:
    require_rank(x, 1)
    return Tensor((x.shape[0], x.shape[0] if N is None else N), accumulated_dtype(x, None), OPAQUE)


@rule("torch.linalg.vander")
def batched_vander(x: Tensor, *, N: Size | None = None) -> Tensor:
    dims = with_at_least(x, 1).dims
    columns = with_at_least(x, 1).known_tail[-1] if N is None else N
    require(
        at_most(2, columns),
        codes.INVALID_ARGUMENT,
        lambda: f"the Vandermonde matrix of {x} must have at least 2 columns",
    )
    return Tensor((*dims, columns), accumulated_dtype(x, None))
