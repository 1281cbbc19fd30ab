"""Making arrays."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Sequence

from shapecheck.rules.numpy.arrays import (
    as_dims,
    as_size,
    converted,
    copied_layout,
    new_array,
    numpy_rule,
    unknown_array,
)
from shapecheck.rules.numpy.constants import elements_of, holding
from shapecheck.rules.numpy.dtypes import as_dtype, dtype_of_scalar, promote
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_FLOAT, FLOAT64, INT64, DType, Kind
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import maximum
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Layout
from shapecheck.tensors.sizes import Poly, Size, ceil_divide, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Number, UndecidedError, Unknown


@numpy_rule("np.zeros np.ones np.empty")
def zeros(shape: object, dtype: object = None, order: object = "C") -> Tensor:
    return new_array(as_dims(shape), as_dtype(dtype), _ordered(order, CONTIGUOUS))


@numpy_rule("np.full")
def full(shape: object, fill_value: object, dtype: object = None, order: object = "C") -> Tensor:
    return zeros(shape, as_dtype(dtype, converted(fill_value).dtype), order)


@numpy_rule("np.zeros_like np.ones_like np.empty_like")
def zeros_like(a: object, dtype: object = None) -> Tensor:
    model = converted(a)
    return model.new(dtype=as_dtype(dtype, model.dtype), layout=copied_layout(model))


@numpy_rule("np.full_like")
def full_like(a: object, fill_value: object, dtype: object = None) -> Tensor:
    return zeros_like(a, dtype)


@numpy_rule("np.array np.asarray np.asanyarray")
def array(
    object: object,
    dtype: object = None,
    order: object = None,
    *,
    copy: object = None,
    ndmin: int = 0,
) -> Tensor:
    if dtype is not None and as_dtype(dtype) is ANY_DTYPE and not isinstance(object, Tensor):
        return unknown_array()  # with records or objects as elements, nesting is not shape
    source = converted(object)
    dims = source.dims if ndmin <= 0 else (1,) * (ndmin - source.ndim) + source.shape
    result = new_array(dims, as_dtype(dtype, source.dtype), _ordered(order, copied_layout(source)))
    return holding(result, elements_of(object))


@numpy_rule("np.copy")
def copy(a: object, order: object = None) -> Tensor:
    return array(a, order=order)


@numpy_rule("np.ascontiguousarray")
def ascontiguousarray(a: object, dtype: object = None) -> Tensor:
    result = array(a, dtype, "C")
    if result.known_tail:
        return result
    return result.new((1,)) if result.rank == 0 else unknown_array(result.dtype, CONTIGUOUS)


@numpy_rule("np.eye np.tri")
def eye(N: object, M: object = None, k: object = 0, dtype: object = None) -> Tensor:
    return new_array((as_size(N), as_size(N if M is None else M)), as_dtype(dtype))


@numpy_rule("np.identity")
def identity(n: object, dtype: object = None) -> Tensor:
    return eye(n, dtype=dtype)


@numpy_rule("np.arange")
def arange(start: object, stop: object = None, step: object = 1, dtype: object = None) -> Tensor:
    bounds = (0, start, step) if stop is None else (start, stop, step)
    kinds = [dtype_of_scalar(x) if isinstance(x, Scalar) else ANY_DTYPE for x in bounds]
    return new_array((_range_length(*bounds),), as_dtype(dtype, promote(INT64, *kinds)))


@numpy_rule("np.linspace np.logspace np.geomspace")
def linspace(
    start: object, stop: object, num: object = 50, endpoint: object = True, *, dtype: object = None
) -> Tensor:
    ends = (start, stop)
    result = as_dtype(dtype, _spaced_dtype(ends))
    if not all(isinstance(end, Scalar) for end in ends):
        return unknown_array(result)
    return new_array((as_size(num),), result)


@numpy_rule("np.meshgrid")
def meshgrid(*xi: object, indexing: str = "xy") -> tuple[Tensor, ...]:
    inputs = [converted(x) for x in xi]
    if not all(isinstance(x, Tensor | tuple | list | range) for x in xi):
        raise UndecidedError
    sizes = [opaque(least=0) if x.rank is None else x.numel for x in inputs]
    if indexing == "xy":
        sizes[:2] = sizes[:2][::-1]
    return tuple(new_array(sizes, x.dtype, OPAQUE) for x in inputs)


@numpy_rule("np.loadtxt")
def loadtxt(fname: object, dtype: object = None, *args: object, **options: object) -> Tensor:
    return unknown_array(as_dtype(dtype))


@numpy_rule("np.frombuffer")
def frombuffer(source: object, dtype: object = None, *args: object, **options: object) -> Tensor:
    element = as_dtype(dtype)
    return unknown_array() if element is ANY_DTYPE else new_array((opaque(least=0),), element)


def _ordered(order: object, default: Layout) -> Layout:
    return default if order is None else CONTIGUOUS if order == "C" else OPAQUE


def _spaced_dtype(ends: Sequence[object]) -> DType:
    if any(isinstance(end, complex) or not isinstance(end, Scalar) for end in ends):
        return ANY_DTYPE
    is_python = (not isinstance(end, Number) or end.kind is Kind.INTEGER for end in ends)
    return FLOAT64 if all(is_python) else ANY_FLOAT


def _range_length(*bounds: object) -> Size:
    match [x.as_size() if isinstance(x, Unknown) and x.kind is Kind.INTEGER else x for x in bounds]:
        case [int() | Poly() as start, int() | Poly() as stop, int(step)] if step:
            return maximum(0, ceil_divide(stop - start if step > 0 else start - stop, abs(step)))
        case [int() | float() as start, int() | float() as stop, int() | float() as step] if step:
            with contextlib.suppress(OverflowError, ValueError):
                return max(0, math.ceil((stop - start) / step))
    return opaque(least=0)
