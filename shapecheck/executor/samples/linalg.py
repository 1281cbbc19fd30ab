"""`torch.linalg`, with the older spellings of its operators."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import COMPLEX, NUMBERS, WIDE_FLOATS, Draw

_DTYPES = (*WIDE_FLOATS, *WIDE_FLOATS, *COMPLEX)
_MATRIX_ORDERS = ("fro", "nuc", 1, -2, 2, math.inf)


def _linalg(names: str, others: str = "") -> str:
    return " ".join([*(f"torch.linalg.{name}" for name in names.split()), others])


def _square(draw: Draw) -> Operand:
    return draw.spd((*draw.shape(0, 2), *draw.sizes(1) * 2), _DTYPES)


def _rectangular(draw: Draw) -> Operand:
    return draw.tensor(draw.shape(2, 4), _DTYPES)


def _sides(draw: Draw, system: Operand, left: bool = True) -> Operand:
    sizes = (system.shape[-1], draw.size())[:: 1 if left else -1]
    return draw.tensor((*draw.broadcastable(system.shape[:-2]), *sizes), system.dtype)


def _pivots(draw: Draw, shape: Sequence[int]) -> Operand:
    """LAPACK may be handed these as they lie, so strided ones can crash torch."""
    return draw.tensor(shape, "int32", contiguous=True, between=(1, 2))


@samples(
    _linalg(
        "cholesky cholesky_ex eig eigvals eigh eigvalsh ldl_factor ldl_factor_ex inv inv_ex "
        "matrix_exp det slogdet",
        "cholesky cholesky_inverse inverse matrix_exp det logdet slogdet",
    )
)
def of_square_matrices(draw: Draw) -> Call:
    return call(_square(draw))


@samples(_linalg("svdvals lu lu_factor lu_factor_ex", "geqrf pinverse"))
def of_any_matrices(draw: Draw) -> Call:
    return call(_rectangular(draw))


@samples(_linalg("svd", "qr"))
def with_one_flag(draw: Draw) -> Call:
    return call(_rectangular(draw), draw.chance())


@samples("svd lu")
def with_two_flags(draw: Draw) -> Call:
    return call(_rectangular(draw), draw.chance(0.8), draw.chance())


@samples(_linalg("qr"))
def qr(draw: Draw) -> Call:
    return call(_rectangular(draw), draw.one_of("reduced", "complete", "r", "raw"))


@samples("torch.lu_unpack")
def lu_unpack(draw: Draw) -> Call:
    data = _rectangular(draw)
    pivots = _pivots(draw, (*data.shape[:-2], min(data.shape[-2:])))
    # Torch reads pivots of the wrong shape out of bounds, so only a varied flag unpacks them.
    return call(data, pivots, unpack_data=draw.chance(), unpack_pivots=False)


@samples(_linalg("householder_product", "orgqr ormqr"))
def reflectors(draw: Draw) -> Call:
    batch, dtype, (columns, rows) = draw.shape(0, 2), draw.dtype(_DTYPES), sorted(draw.sizes(2))
    vectors, tau = (
        draw.tensor((*batch, rows, columns), dtype),
        draw.tensor((*batch, columns), dtype),
    )
    if draw.op != "ormqr":
        return call(vectors, tau)
    left = draw.chance()
    sizes = (rows, draw.size())[:: 1 if left else -1]
    return call(vectors, tau, draw.tensor((*batch, *sizes), dtype), left)


@samples(_linalg("matrix_power", "matrix_power"))
def matrix_power(draw: Draw) -> Call:
    return call(_square(draw), draw.integer(-2, 3))


@samples(_linalg("pinv matrix_rank"))
def with_tolerance(draw: Draw) -> Call:
    is_hermitian = draw.chance(0.3)
    tensor = _square(draw) if is_hermitian else _rectangular(draw)
    tolerances = draw.probability(draw.broadcastable(tensor.shape[:-2]))
    return call(tensor, hermitian=is_hermitian, **draw.some(rtol=draw.one_of(0.1, tolerances)))


@samples(_linalg("cond"))
def cond(draw: Draw) -> Call:
    return call(_square(draw), draw.one_of(None, *_MATRIX_ORDERS))


@samples(_linalg("tensorinv tensorsolve"))
def tensor_systems(draw: Draw) -> Call:
    front, dtype = draw.sizes(draw.integer(1, 2), high=3), draw.dtype(_DTYPES)
    tensor = draw.tensor(front + draw.one_of(front[::-1], (math.prod(front),)), dtype)
    if draw.op == "tensorinv":
        return call(tensor, len(front))
    return call(tensor, draw.tensor(front, dtype), **draw.some(dims=draw.dims(tensor.ndim, 1)))


@samples(_linalg("solve solve_ex"))
def solve(draw: Draw) -> Call:
    system, left = _square(draw), draw.chance(0.8)
    vectors = draw.tensor(draw.one_of(system.shape[:-1], system.shape[-1:]), system.dtype)
    return call(system, vectors if draw.chance(0.3) else _sides(draw, system, left), left=left)


@samples(_linalg("solve_triangular"))
def solve_triangular(draw: Draw) -> Call:
    system, left = _square(draw), draw.chance()
    return call(system, _sides(draw, system, left), upper=True, left=left)


@samples("triangular_solve cholesky_solve")
def solve_with_sides_first(draw: Draw) -> Call:
    system = _square(draw)
    return call(_sides(draw, system), system)


@samples(_linalg("lu_solve ldl_solve", "lu_solve"))
def solve_factored(draw: Draw) -> Call:
    system = _square(draw)
    pivots, sides = _pivots(draw, system.shape[:-1]), _sides(draw, system)
    return call(system, pivots, sides) if "linalg" in draw.name else call(sides, system, pivots)


@samples(_linalg("lstsq"))
def lstsq(draw: Draw) -> Call:
    system = _rectangular(draw)
    sides = draw.tensor(system.shape[:-1] + draw.shape(0, 1), system.dtype)
    return call(system, sides, driver=draw.one_of(None, "gels", "gelsy", "gelsd", "gelss"))


@samples(_linalg("vector_norm"))
def vector_norm(draw: Draw) -> Call:
    tensor = draw.tensor(dtype=_DTYPES)
    dtype = draw.torch_dtype(("float64", "complex128"))
    return call(tensor, **draw.some(ord=1, dim=draw.dims(tensor.ndim), keepdim=True, dtype=dtype))


@samples(_linalg("matrix_norm norm"))
def matrix_norm(draw: Draw) -> Call:
    tensor = _rectangular(draw)
    order = draw.choice(_MATRIX_ORDERS)
    return call(tensor, **draw.some(ord=order, dim=draw.dims(tensor.ndim, 2), keepdim=True))


@samples(_linalg("norm"))
def norm_along_one_axis(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 3), _DTYPES)
    return call(tensor, **draw.some(ord=3, dim=draw.dim(tensor.ndim), keepdim=True))


@samples("renorm")
def renorm(draw: Draw) -> Call:
    tensor = _rectangular(draw)
    return call(tensor, 2, draw.dim(tensor.ndim), 0.5)


@samples("torch.cdist")
def cdist(draw: Draw) -> Call:
    batch, width, dtype = draw.shape(0, 2), draw.size(), draw.dtype(WIDE_FLOATS)
    shapes = [(*draw.broadcastable(batch), draw.one_of(1, 2, 3, 30), width) for _ in range(2)]
    return call(*(draw.tensor(shape, dtype) for shape in shapes), **draw.some(p=1.0))


@samples("torch.tensordot")
def tensordot(draw: Draw) -> Call:
    shared, dtype = draw.shape(0, 2), draw.dtype(NUMBERS)
    left, right = draw.shape(0, 2) + shared, shared + draw.shape(0, 2)
    pairs = [list(range(-len(shared), 0))[::-1], list(range(len(shared)))[::-1]]
    return call(
        draw.tensor(left, dtype), draw.tensor(right, dtype), draw.one_of(len(shared), pairs)
    )


@samples("kron")
def kron(draw: Draw) -> Call:
    return call(*(draw.tensor(draw.shape(0, 3), NUMBERS, contiguous=True) for _ in range(2)))


@samples(_linalg("cross vecdot", "cross"))
def between_vectors(draw: Draw) -> Call:
    shape, dtype = list(draw.shape(1, 3)), draw.dtype(_DTYPES)
    other = [1 if draw.chance(0.2) else size for size in shape]
    dim = draw.dim(len(shape))
    shape[dim] = other[dim] = 3
    options = {"dim": dim} if draw.chance(0.7) else {}
    return call(draw.tensor(shape, dtype), draw.tensor(other, dtype), **options)


@samples(_linalg("multi_dot", "torch.chain_matmul"))
def chain(draw: Draw) -> Call:
    shapes: list[Sequence[int]] = list(itertools.pairwise(draw.shape(3, 5)))
    if draw.op == "chain_matmul":
        return call(*map(draw.tensor, shapes))
    shapes[0], shapes[-1] = shapes[0][draw.integer(0, 1) :], shapes[-1][: draw.integer(1, 2)]
    return call([draw.tensor(shape) for shape in shapes])


@samples("cov corrcoef")
def cov(draw: Draw) -> Call:
    tensor = draw.tensor((*draw.shape(0, 1), draw.size(2)), (*_DTYPES, "int64"))
    count = tensor.shape[-1:]
    weights = draw.some(fweights=draw.index(count, 3, low=1), aweights=draw.positive(count))
    return call(tensor, **(weights if draw.op == "cov" else {}))
