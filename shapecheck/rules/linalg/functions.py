"""Functions of one matrix: inverses, powers, determinants, rank and condition."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.linalg.matrices import Matrices, matrices, require_inexact, square_matrices
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_min_rank
from shapecheck.tensors.dtypes import INT64
from shapecheck.tensors.facts import agree
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import product
from shapecheck.tensors.tensor import Tensor, unknown_tensor
from shapecheck.tensors.unknowns import Unknown


class Inverse(NamedTuple):
    inverse: Tensor
    info: Tensor


class SignedLogarithm(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


@rule("inverse matrix_exp torch.linalg.inv torch.linalg.matrix_exp")
def inverse(A: Tensor) -> Tensor:
    return square_matrices(A).alike()


@rule("torch.linalg.inv_ex")
def inv_ex(A: Tensor, *, check_errors: object = False) -> Inverse:
    return Inverse(inverse(A), matrices(A).statuses())


@rule("matrix_power torch.linalg.matrix_power")
def matrix_power(input: Tensor, n: object) -> Tensor:
    return square_matrices(input, any_dtype=True).alike()


@rule("det logdet torch.linalg.det")
def det(A: Tensor) -> Tensor:
    return square_matrices(A).each()


@rule("slogdet torch.linalg.slogdet")
def slogdet(A: Tensor) -> SignedLogarithm:
    return SignedLogarithm(det(A), matrices(A).reals())


@rule("pinverse torch.linalg.pinv")
def pinv(
    input: Tensor,
    rcond: object = None,
    hermitian: object = False,
    *,
    atol: object = None,
    rtol: object = None,
) -> Tensor:
    found = _with_tolerances(input, hermitian, rcond, atol, rtol)
    return found.each(found.columns, found.rows)


@rule("torch.linalg.matrix_rank")
def matrix_rank(
    input: Tensor,
    tol: object = None,
    hermitian: object = False,
    *,
    atol: object = None,
    rtol: object = None,
) -> Tensor:
    return _with_tolerances(input, hermitian, tol, atol, rtol).each(dtype=INT64)


@rule("torch.linalg.cond")
def cond(input: Tensor, p: object = None) -> Tensor:
    inverts = isinstance(p, str | int | float) and p not in (2, -2) and 0 not in input.known_tail
    return (square_matrices(input) if inverts else matrices(input)).reals()


@rule("torch.linalg.tensorinv")
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    require(ind > 0, codes.INVALID_ARGUMENT, lambda: f"ind must be positive, not {ind}")
    shape = input.shape
    require_min_rank(input, ind)
    require_inexact(input)
    require(
        agree(product(shape[:ind]), product(shape[ind:])),
        codes.MATRIX_SHAPE,
        lambda: f"the first {ind} axes of {input} must hold as many elements as the others",
    )
    return input.new(shape[ind:] + shape[:ind], layout=OPAQUE)


def _with_tolerances(input: Tensor, hermitian: object, *tolerances: object) -> Matrices:
    """A tensor of tolerances broadcasts against the batch, unless the matrices are empty."""
    if 0 in input.known_tail:
        return matrices(input)
    found = square_matrices(input) if hermitian is True else matrices(input)
    for tolerance in tolerances:
        if isinstance(tolerance, Unknown) and not tolerance.is_number:
            tolerance = unknown_tensor()
        if isinstance(tolerance, Tensor):
            batch = broadcast_dims(
                found.batch, tolerance.dims, lambda: f"the batch of {input} with its tolerances"
            )
            found = found._replace(batch=batch)
    return found
