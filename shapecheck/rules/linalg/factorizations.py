"""Factorizations of matrices."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.linalg.matrices import Matrices, matrices, square_matrices
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_same_dtype, require_shape
from shapecheck.tensors.dtypes import INT32, to_complex
from shapecheck.tensors.facts import agree, fits
from shapecheck.tensors.tensor import Tensor


class Cholesky(NamedTuple):
    L: Tensor
    info: Tensor


class Eigen(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


class Qr(NamedTuple):
    Q: Tensor
    R: Tensor


class Reflectors(NamedTuple):
    a: Tensor
    tau: Tensor


class Svd(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor


class OldSvd(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


class Plu(NamedTuple):
    P: Tensor
    L: Tensor
    U: Tensor


class Lu(NamedTuple):
    LU: Tensor
    pivots: Tensor


class LuWithInfo(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor


class Ldl(NamedTuple):
    LD: Tensor
    pivots: Tensor


class LdlWithInfo(NamedTuple):
    LD: Tensor
    pivots: Tensor
    info: Tensor


@rule("cholesky_inverse torch.linalg.cholesky")
def cholesky(input: Tensor, upper: object = False) -> Tensor:
    return square_matrices(input).alike()


@rule("cholesky")
def old_cholesky(input: Tensor, upper: object = False) -> Tensor:
    return input.new() if 0 in input.known_tail else cholesky(input)


@rule("torch.linalg.cholesky_ex")
def cholesky_ex(input: Tensor, *, upper: object = False, check_errors: object = False) -> Cholesky:
    found = square_matrices(input)
    return Cholesky(found.alike(), found.statuses())


@rule("torch.linalg.eig")
def eig(input: Tensor) -> Eigen:
    found = square_matrices(input)._replace(dtype=to_complex(input.dtype))
    return Eigen(found.each(found.rows), found.alike())


@rule("torch.linalg.eigvals")
def eigvals(input: Tensor) -> Tensor:
    return eig(input).eigenvalues


@rule("torch.linalg.eigh")
def eigh(input: Tensor, UPLO: object = "L") -> Eigen:
    found = square_matrices(input)
    return Eigen(found.reals(found.rows), found.alike())


@rule("torch.linalg.eigvalsh")
def eigvalsh(input: Tensor, UPLO: object = "L") -> Tensor:
    return eigh(input).eigenvalues


@rule("torch.linalg.qr")
def qr(A: Tensor, mode: str = "reduced") -> Qr:
    require(
        mode in ("reduced", "complete", "r"),
        codes.INVALID_ARGUMENT,
        lambda: f"mode must be reduced, complete or r, not {mode!r}",
    )
    found = matrices(A)
    inner = found.rows if mode == "complete" else found.shorter
    basis = A.new((0,)) if mode == "r" else found.each(found.rows, inner)
    return Qr(basis, found.each(inner, found.columns))


@rule("qr")
def old_qr(input: Tensor, some: bool = True) -> Qr:
    return qr(input, "reduced" if some else "complete")


@rule("geqrf")
def geqrf(input: Tensor) -> Reflectors:
    found = matrices(input)
    return Reflectors(found.alike(), found.each(found.shorter))


@rule("orgqr torch.linalg.householder_product")
def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    found = _reflectors(input, tau)
    require(
        fits(found.columns, found.rows) and fits(tau.known_tail[-1], found.columns),
        codes.MATRIX_SHAPE,
        lambda: f"{input} needs no more columns than rows, and no fewer than {tau} has factors",
    )
    return found.alike()


@rule("ormqr")
def ormqr(
    input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: object = False
) -> Tensor:
    found, other = _reflectors(input, input2), matrices(input3)
    require_same_dtype(input, input3)
    if input.rank is not None:
        shape = (found.rows, other.columns) if left else (other.rows, found.rows)
        require_shape(input3, (*input.shape[:-2], *shape))
    return other.alike()


@rule("torch.linalg.svd")
def svd(A: Tensor, full_matrices: bool = True, *, driver: object = None) -> Svd:
    found = matrices(A)
    count = found.shorter
    left, right = (found.rows, found.columns) if full_matrices else (count, count)
    return Svd(found.each(found.rows, left), found.reals(count), found.each(right, found.columns))


@rule("torch.linalg.svdvals")
def svdvals(A: Tensor, *, driver: object = None) -> Tensor:
    return svd(A).S


@rule("svd")
def old_svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> OldSvd:
    left, values, right = svd(input, not (some and compute_uv))
    found = matrices(right)
    return OldSvd(left, values, found.each(found.columns, found.rows))


@rule("torch.linalg.lu")
def lu(A: Tensor, *, pivot: bool = True) -> Plu:
    matrices(A)
    return lu_unpack(A, None, unpack_pivots=pivot)


@rule("torch.lu_unpack")
def lu_unpack(
    LU_data: Tensor, LU_pivots: object, unpack_data: bool = True, unpack_pivots: bool = True
) -> Plu:
    found, nothing = matrices(LU_data, any_dtype=True), LU_data.new((0,))
    count = found.shorter
    return Plu(
        found.each(found.rows, found.rows) if unpack_pivots else nothing,
        found.each(found.rows, count) if unpack_data else nothing,
        found.each(count, found.columns) if unpack_data else nothing,
    )


@rule("torch.linalg.lu_factor_ex")
def lu_factor_ex(A: Tensor, *, pivot: object = True, check_errors: object = False) -> LuWithInfo:
    found = matrices(A)
    return LuWithInfo(found.alike(), found.each(found.shorter, dtype=INT32), found.statuses())


@rule("torch.linalg.lu_factor")
def lu_factor(A: Tensor, *, pivot: object = True) -> Lu:
    return Lu(*lu_factor_ex(A)[:2])


@rule("lu")
def old_lu(A: Tensor, pivot: object = True, get_infos: bool = False) -> tuple[Tensor, ...]:
    return lu_factor_ex(A)[: 3 if get_infos else 2]


@rule("torch.linalg.ldl_factor_ex")
def ldl_factor_ex(
    input: Tensor, *, hermitian: object = False, check_errors: object = False
) -> LdlWithInfo:
    square_matrices(input)
    return LdlWithInfo(*lu_factor_ex(input))


@rule("torch.linalg.ldl_factor")
def ldl_factor(input: Tensor, *, hermitian: object = False) -> Ldl:
    return Ldl(*ldl_factor_ex(input)[:2])


def _reflectors(input: Tensor, tau: Tensor) -> Matrices:
    found = matrices(input)
    require_same_dtype(input, tau)
    require(
        tau.has_at_least(1)
        and (input.rank is None or tau.has_rank(input.rank - 1))
        and all(map(agree, input.known_tail[-3::-1], tau.known_tail[-2::-1])),
        codes.BATCH_SIZE,
        lambda: f"{tau} must hold one vector for each matrix in {input}",
    )
    return found
