"""Reductions, scans, sorting and searching."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence

from shapecheck.rules.along import replace_axis, size_along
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
from shapecheck.rules.numpy.constants import elements_of, holding
from shapecheck.rules.numpy.dtypes import as_dtype, averaged, summed
from shapecheck.rules.numpy.shaping import ravel
from shapecheck.tensors.dtypes import BOOL, INT64, DType, of_kind, to_real
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import maximum, minimum
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, Size, opaque, product, total
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import UndecidedError, Unknown

Typing = Callable[[DType], DType]
Fold = Callable[[Sequence[Size]], Size]


def _spread(dtype: DType) -> DType:
    return to_real(averaged(dtype))


def _boolean(dtype: DType) -> DType:
    return BOOL


def _extreme(pick: Callable[[Size, Size], Size]) -> Fold:
    return lambda sizes: functools.reduce(pick, sizes)


# These take a dtype as their third argument. A fold gives the value for a tuple of sizes.
ACCUMULATING: dict[str, tuple[Typing, Fold | None]] = {
    "sum np.nansum": (summed, total),
    "prod np.nanprod": (summed, product),
    "mean np.nanmean": (averaged, None),
    "std var np.nanstd np.nanvar": (_spread, None),
}
SELECTING: dict[str, tuple[Typing, Fold | None]] = {
    "max np.amax np.nanmax": (lambda dtype: dtype, _extreme(maximum)),
    "min np.amin np.nanmin": (lambda dtype: dtype, _extreme(minimum)),
    "np.ptp": (lambda dtype: dtype, None),
    "np.median np.nanmedian": (averaged, None),
    "argmax argmin np.count_nonzero": (lambda _: INT64, None),
    "any": (_boolean, any),
    "all": (_boolean, all),
}


def reduced(array: Tensor, axis: object, keepdims: object, dtype: DType) -> object:
    if axis is None and keepdims is False:
        return unwrapped(new_array((), dtype))
    if array.rank == 0:
        raise UndecidedError
    if axis == ():
        return unwrapped(array.new(dtype=dtype, layout=OPAQUE))
    if axis is None:
        axis = tuple(range(array.ndim))
    elif isinstance(axis, Unknown) and not axis.is_number:
        raise UndecidedError
    dims = like_torch("torch.sum", dtype, array, axis, keepdims).dims
    return unwrapped(new_array(dims, dtype, copied_layout(array)))


def _register(names: str, typing: Typing, fold: Fold | None, takes_dtype: bool) -> None:
    @numpy_rule(names)
    def reduce(
        a: object,
        axis: object = None,
        dtype: object = None,
        *,
        keepdims: bool = False,
        ddof: object = 0,
    ) -> object:
        if dtype is not None and not takes_dtype:
            raise UndecidedError
        items = a.elements if isinstance(a, Tensor) else a if isinstance(a, tuple | list) else [a]
        if fold and items and axis is dtype is None and not keepdims:
            kinds = (bool,) if typing is _boolean else (int, Poly)
            sizes = [item for item in items if isinstance(item, int | Poly) and type(item) in kinds]
            if len(sizes) == len(items):
                return fold(sizes)
        array = as_array(a)
        return reduced(array, axis, keepdims, as_dtype(dtype, typing(array.dtype)))


for _table in (ACCUMULATING, SELECTING):
    for _names, (_typing, _fold) in _table.items():
        _register(_names, _typing, _fold, takes_dtype=_table is ACCUMULATING)


@numpy_rule("np.linalg.norm")
def norm(x: object, ord: object = None, axis: object = None, keepdims: bool = False) -> object:
    array = as_array(x)
    return reduced(array, axis, keepdims, _spread(array.dtype))


@numpy_rule("np.percentile np.quantile")
def percentile(a: object, q: Scalar, axis: object = None, *, keepdims: bool = False) -> object:
    array = as_array(a)
    is_float = array.dtype is averaged(array.dtype)
    return reduced(array, axis, keepdims, of_kind(array.dtype.kind if is_float else None))


@numpy_rule("cumprod")
def cumprod(a: object, axis: int | None = None, dtype: object = None) -> Tensor:
    array = _flat_unless(axis, a)
    return array.new(dtype=as_dtype(dtype, summed(array.dtype)), layout=copied_layout(array))


@numpy_rule("cumsum")
def cumsum(a: object, axis: int | None = None, dtype: object = None) -> Tensor:
    known = elements_of(a) if dtype is None else None
    return holding(cumprod(a, axis, dtype), known and tuple(itertools.accumulate(known)))


@numpy_rule("np.sort")
def sort(a: object, axis: int | None = -1, kind: object = None) -> Tensor:
    array = _flat_unless(axis, a)
    return array.new(layout=copied_layout(array))


@numpy_rule("argsort")
def argsort(a: object, axis: int | None = -1, kind: object = None) -> Tensor:
    return _flat_unless(axis, a).new(dtype=INT64, layout=OPAQUE)


@numpy_rule("np.diff")
def diff(a: object, n: int = 1, axis: int = -1) -> Tensor:
    array = as_array(a)
    length = maximum(0, size_along(array, axis) - n)
    return array.new(replace_axis(array, axis, length), layout=OPAQUE)


@numpy_rule("np.unique")
def unique(ar: object) -> Tensor:
    return new_array((opaque(least=0),), converted(ar).dtype)


@numpy_rule("nonzero np.where")
def nonzero(a: object) -> tuple[Tensor, ...]:
    count = opaque(least=0)
    return tuple(new_array((count,), INT64, OPAQUE) for _ in as_array(a).shape or (1,))


@numpy_rule("np.isin")
def isin(element: object, test_elements: object, *, invert: object = False) -> Tensor:
    return new_array(converted(element).dims, BOOL, OPAQUE)


@numpy_rule("np.digitize")
def digitize(x: object, bins: object, right: object = False) -> object:
    return unwrapped(new_array(as_array(x).dims, INT64, OPAQUE))


@numpy_rule("searchsorted")
def searchsorted(a: object, v: object, side: object = "left") -> object:
    return unwrapped(new_array(as_array(v).dims, INT64, OPAQUE))


@numpy_rule("np.flatnonzero")
def flatnonzero(a: object) -> Tensor:
    return new_array((opaque(least=0),), INT64)


@numpy_rule("np.argwhere")
def argwhere(a: object) -> Tensor:
    rank = as_array(a).rank
    return new_array((opaque(least=0), opaque(0) if rank is None else rank), INT64, OPAQUE)


@numpy_rule("np.bincount")
def bincount(x: object, *, minlength: object = 0) -> Tensor:
    return new_array((opaque(least=0),), INT64)


def _flat_unless(axis: int | None, a: object) -> Tensor:
    array = as_array(a)
    if axis is None or array.rank == 0:
        return ravel(array)
    return array if array.known_tail else unknown_array(array.dtype)
