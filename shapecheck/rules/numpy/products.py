"""Products."""

from __future__ import annotations

from shapecheck.rules.numpy.arrays import (
    as_array,
    converted,
    copied_layout,
    like_torch,
    new_array,
    numpy_rule,
    unknown_array,
    unwrapped,
)
from shapecheck.rules.numpy.dtypes import averaged, promote
from shapecheck.rules.numpy.shaping import ravel
from shapecheck.rules.numpy.ufuncs import elementwise
from shapecheck.tensors.facts import agree, minimum
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import UndecidedError


@numpy_rule("np.matmul ndarray.__matmul__")
def matmul(x1: object, x2: object) -> object:
    left, right = as_array(x1), as_array(x2)
    result = like_torch("torch.matmul", promote(left.dtype, right.dtype), left, right)
    return unwrapped(result.new(layout=copied_layout(left, right)))


@numpy_rule("dot")
def dot(a: object, b: object) -> object:
    left, right = as_array(a), as_array(b)
    dtype = promote(left.dtype, right.dtype)
    if 0 in (left.rank, right.rank):
        return unwrapped(elementwise([left, right], lambda same: same))
    if not left.known_tail or right.rank is None:
        return unknown_array(dtype)
    sizes = list(right.shape)
    if not agree(left.known_tail[-1], sizes.pop(-min(2, right.ndim))):
        raise UndecidedError
    return unwrapped(new_array((*left.dims[:-1], *sizes), dtype))


@numpy_rule("np.outer")
def outer(a: object, b: object) -> Tensor:
    left, right = ravel(converted(a)), ravel(converted(b))
    return new_array(left.shape + right.shape, promote(left.dtype, right.dtype))


@numpy_rule("np.einsum")
def einsum(subscripts: str, *operands: object, optimize: object = False) -> object:
    arrays = [as_array(operand) for operand in operands]
    if not arrays:
        raise UndecidedError
    dtype = promote(*(array.dtype for array in arrays))
    return unwrapped(like_torch("torch.einsum", dtype, subscripts, *arrays).new(layout=OPAQUE))


@numpy_rule("np.linalg.inv np.linalg.cholesky")
def same_matrix(a: object) -> Tensor:
    matrix = as_array(a)
    return matrix.new(dtype=averaged(matrix.dtype), layout=OPAQUE)


@numpy_rule("np.linalg.qr")
def qr(a: object) -> tuple[Tensor, Tensor]:
    matrix = converted(a)
    if matrix.rank != 2:
        raise UndecidedError
    rows, columns = matrix.shape
    inner, dtype = minimum(rows, columns), averaged(matrix.dtype)
    return new_array((rows, inner), dtype, OPAQUE), new_array((inner, columns), dtype, OPAQUE)
