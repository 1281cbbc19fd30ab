"""`np.random`. The prelude's `Generator` and `RandomState` are made of these same rules."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.rules.along import size_along
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.numpy.arrays import (
    as_array,
    as_dims,
    as_size,
    converted,
    new_array,
    numpy_rule,
    unwrapped,
)
from shapecheck.rules.numpy.dtypes import as_dtype
from shapecheck.tensors.dtypes import ANY_DTYPE, FLOAT64, INT64, DType
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many, Number, UndecidedError, Unknown

# The parameters that come before `size`.
DISTRIBUTIONS = {
    FLOAT64: {
        "random random_sample sample ranf standard_normal standard_cauchy standard_exponential": "",
        "normal laplace logistic gumbel": "loc scale",
        "uniform": "low high",
        "exponential rayleigh": "scale",
        "lognormal": "mean sigma",
        "beta": "a b",
        "gamma": "shape scale",
        "chisquare standard_t": "df",
        "triangular": "left mode right",
    },
    INT64: {"poisson": "lam", "binomial": "n p", "geometric": "p", "randint": "low high"},
}


def _register(names: str, parameters: Sequence[str], default: DType) -> None:
    @numpy_rule(" ".join(f"np.random.{name}" for name in names.split()))
    def sample(*args: object, **kwargs: object) -> object:
        if any(isinstance(arg, Many) for arg in args):
            raise UndecidedError
        given = dict(zip((*parameters, "size", "dtype"), args, strict=False)) | kwargs
        dtype = as_dtype(given.get("dtype"), default)
        if given.get("size") is not None:
            return new_array(as_dims(given["size"]), dtype)
        dims = broadcast(*(as_array(given[p]) for p in parameters if given.get(p) is not None))
        if dims and all(isinstance(size, Lead) for size in dims):
            raise UndecidedError
        return new_array(dims, dtype) if dims else Number(dtype.kind if dtype is default else None)


for _dtype, _table in DISTRIBUTIONS.items():
    for _names, _parameters in _table.items():
        _register(_names, _parameters.split(), _dtype)


@numpy_rule("np.random.rand np.random.randn")
def rand(*sizes: object) -> object:
    return new_array(as_dims(sizes), FLOAT64) if sizes else Number(FLOAT64.kind)


@numpy_rule("np.random.permutation")
def permutation(x: object, axis: object = 0) -> Tensor:
    if isinstance(x, Scalar):
        return new_array((as_size(x),), INT64)
    return converted(x).new(layout=OPAQUE)


@numpy_rule("np.random.choice")
def choice(
    a: object, size: object = None, replace: object = True, p: object = None, *, shuffle: object = 1
) -> object:
    pool = converted(a)
    if pool.rank is None and size is not None:
        return new_array(as_dims(size), ANY_DTYPE)  # only a `Generator` draws whole rows
    if pool.rank not in (0, 1):
        raise UndecidedError
    dtype = INT64 if pool.rank == 0 else pool.dtype
    if size is not None:
        return new_array(as_dims(size), dtype)
    return Unknown() if dtype is ANY_DTYPE else unwrapped(new_array((), dtype))


@numpy_rule("np.random.multivariate_normal")
def multivariate_normal(mean: object, cov: object, size: object = None) -> Tensor:
    return _vectors(mean, size)


@numpy_rule("np.random.dirichlet")
def dirichlet(alpha: object, size: object = None) -> Tensor:
    return _vectors(alpha, size)


@numpy_rule("np.random.multinomial")
def multinomial(n: Scalar, pvals: object, size: object = None) -> Tensor:
    if converted(pvals).rank != 1:
        raise UndecidedError
    return _vectors(pvals, size).new(dtype=INT64)


def _vectors(model: object, size: object) -> Tensor:
    front = () if size is None else as_dims(size)
    return new_array((*front, size_along(converted(model), -1)), FLOAT64)
