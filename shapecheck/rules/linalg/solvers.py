"""Systems of linear equations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.along import share_rank
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.linalg.matrices import Matrices, matrices, square_matrices
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axes_of, require, require_kind, require_same_dtype
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, Kind, to_real
from shapecheck.tensors.facts import agree, at_most, equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import product
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import UndecidedError


class Solution(NamedTuple):
    result: Tensor
    info: Tensor


class TriangularSolution(NamedTuple):
    solution: Tensor
    cloned_coefficient: Tensor


class LeastSquares(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor


@rule("torch.linalg.solve")
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    system = square_matrices(A)
    require_same_dtype(A, B)
    if not _holds_vectors(A, B):
        return _solutions(A, system, B, left).alike()
    require(left, codes.MATRIX_SHAPE, lambda: f"with left=False, {B} must hold matrices")
    found = _solutions(A, system, B, left, as_columns=True)
    return found.each(found.rows)


@rule("torch.linalg.solve_ex")
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: object = False) -> Solution:
    return Solution(solve(A, B, left=left), matrices(A).statuses())


@rule("torch.linalg.solve_triangular")
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: object, left: bool = True, unitriangular: object = False
) -> Tensor:
    found = _solutions(input, square_matrices(input, any_dtype=True), B, left)
    return found._replace(dtype=input.dtype if input.dtype is B.dtype else ANY_DTYPE).alike()


@rule("triangular_solve")
def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: object = True,
    transpose: object = False,
    unitriangular: object = False,
) -> TriangularSolution:
    solution = cholesky_solve(input, A)
    found = matrices(solution)
    return TriangularSolution(solution, found.each(found.rows, found.rows))


@rule("cholesky_solve")
def cholesky_solve(input: Tensor, input2: Tensor, upper: object = False) -> Tensor:
    require_same_dtype(input, input2)
    return _solutions(input2, square_matrices(input2), input, left=True).alike()


@rule("torch.linalg.lu_solve")
def lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: object = False
) -> Tensor:
    system = square_matrices(LU)
    require_same_dtype(LU, B)
    require_kind(pivots, Kind.INTEGER)
    rows = LU.new(LU.dims[:-1])
    require(
        share_rank(rows, pivots) and all(map(agree, rows.known_tail, pivots.known_tail)),
        codes.SIZE_MISMATCH,
        lambda: f"{pivots} must have one entry for each row of {LU}",
    )
    return _solutions(LU, system, B, left).alike()


@rule("lu_solve")
def old_lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    return lu_solve(LU_data, LU_pivots, input)


@rule("torch.linalg.ldl_solve")
def ldl_solve(LD: Tensor, pivots: Tensor, B: Tensor, *, hermitian: object = False) -> Tensor:
    return lu_solve(LD, pivots, B)


@rule("torch.linalg.lstsq")
def lstsq(input: Tensor, b: Tensor, rcond: object = None, *, driver: object = None) -> LeastSquares:
    system = matrices(input)
    require_same_dtype(input, b)
    require(
        0 <= input.ndim - b.ndim <= 1,
        codes.MATRIX_SHAPE,
        lambda: f"{b} must have as many axes as {input}, or one fewer",
    )
    if b.ndim < input.ndim and not _holds_vectors(input, b):
        raise UndecidedError
    found = _solutions(input, system, b, left=True, as_columns=b.ndim < input.ndim)
    solution = found.each(system.columns, *[found.columns] * (b.ndim == input.ndim))
    real = to_real(input.dtype)
    # Which of the other results are filled in depends on the driver, whose default is the device's.
    residuals, rank, values = unknown_tensor(real), unknown_tensor(INT64), unknown_tensor(real)
    if driver == "gelsy" or at_most(system.rows, system.columns):
        residuals = Tensor((0,), real)
    elif driver == "gels" and at_most(system.rows, system.columns) is False:
        residuals = found.reals(found.columns)
    if isinstance(driver, str):
        rank = Tensor((0,), INT64) if driver == "gels" else system.each(dtype=INT64)
        values = (
            system.reals(system.shorter) if driver in ("gelsd", "gelss") else Tensor((0,), real)
        )
    return LeastSquares(solution, residuals, rank, values)


@rule("torch.linalg.tensorsolve")
def tensorsolve(input: Tensor, other: Tensor, dims: Sequence[int] | None = None) -> Tensor:
    require_same_dtype(input, other)
    moved = axes_of(input, dims or ())
    order = [axis for axis in range(input.ndim) if axis not in moved] + moved
    shape = [input.shape[axis] for axis in order if axis < input.ndim]
    unknowns = shape[other.ndim :]
    require(
        agree(product(shape[: other.ndim]), product(unknowns))
        and agree(other.numel, product(unknowns)),
        codes.MATRIX_SHAPE,
        lambda: f"{input} and {other} do not make a square system",
    )
    return input.new(unknowns, layout=OPAQUE)


def _holds_vectors(system: Tensor, targets: Tensor) -> bool:
    """Whether torch reads the right-hand side as one vector for each matrix."""
    if targets.ndim == 1:
        return True
    if targets.ndim != system.ndim - 1:
        return False
    matches = [equal(*pair) for pair in zip(targets.shape, system.shape, strict=False)]
    if None in matches and False not in matches:
        raise UndecidedError
    return all(matches)


def _solutions(
    coefficients: Tensor, system: Matrices, targets: Tensor, left: bool, as_columns: bool = False
) -> Matrices:
    """The right-hand sides, checked against the system and broadcast over its batch."""
    sides = matrices(targets.new((*targets.dims, 1)) if as_columns else targets, any_dtype=True)
    size = sides.rows if left else sides.columns
    require(
        agree(system.rows, size),
        codes.INNER_SIZE,
        lambda: (
            f"cannot solve {coefficients} for {targets}: "
            f"the sizes {show_size(system.rows)} and {show_size(size)} differ"
        ),
    )
    batch = broadcast_dims(
        system.batch,
        sides.batch,
        lambda: f"the batch axes of {coefficients} and {targets}",
        codes.BATCH_SIZE,
    )
    return sides._replace(batch=batch)
