"""Constants, dtypes, the attributes of arrays, and conversions that keep the shape."""

from __future__ import annotations

import math

from shapecheck.rules.along import size_along
from shapecheck.rules.numpy.arrays import (
    as_array,
    converted,
    copied_layout,
    new_array,
    numpy_rule,
    unwrapped,
)
from shapecheck.rules.numpy.constants import holding
from shapecheck.rules.numpy.dtypes import SCALAR_TYPES, as_dtype
from shapecheck.rules.registry import Form, rule
from shapecheck.tensors.dtypes import INT64, DType, Kind, to_real
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE, Shape
from shapecheck.tensors.sizes import Poly, Size, product
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Many, Number, Unknown

MAX_LISTED = 64

CONSTANTS = {"newaxis": None, "pi": math.pi, "e": math.e, "inf": math.inf, **SCALAR_TYPES}


def _register_constant(name: str, value: object) -> None:
    @rule(f"np.{name}", form=Form.ATTRIBUTE)
    def constant() -> object:
        return value


for _name, _value in CONSTANTS.items():
    _register_constant(_name, _value)


@numpy_rule("np.nan", Form.ATTRIBUTE)
def nan() -> Number:
    return Number(Kind.FLOAT)


@numpy_rule("np.dtype")
def make_dtype(dtype: object) -> DType:
    return as_dtype(dtype)


@numpy_rule("_shapecheck.numpy_cast")
def cast(dtype: DType, value: object = 0) -> object:
    """A call of a scalar type, such as `np.float32(x)`."""
    if dtype is INT64 and type(value) in (int, Poly):
        return value
    array = converted(value)
    if array.rank is None and not isinstance(value, Tensor | tuple | list):
        return Unknown()
    return unwrapped(new_array(array.dims, dtype, copied_layout(array)))


@numpy_rule("ndarray.shape", Form.ATTRIBUTE)
@numpy_rule("np.shape")
def shape(a: object) -> Dims:
    return converted(a).dims


@numpy_rule("ndarray.ndim", Form.ATTRIBUTE)
@numpy_rule("np.ndim")
def ndim(a: object) -> int | Number:
    rank = converted(a).rank
    return Number(Kind.INTEGER) if rank is None else rank


@numpy_rule("ndarray.size", Form.ATTRIBUTE)
@numpy_rule("np.size")
def size(a: object) -> Size | Number:
    array = converted(a)
    return Number(Kind.INTEGER) if array.rank is None else array.numel


@numpy_rule("ndarray.dtype", Form.ATTRIBUTE)
def dtype_of(a: Tensor) -> DType:
    return a.dtype


@numpy_rule("ndarray.__len__")
def length(a: Tensor) -> Size:
    return size_along(a, 0)


@numpy_rule("ndarray.real ndarray.imag", Form.ATTRIBUTE)
@numpy_rule("np.real np.imag")
def part(val: Tensor) -> Tensor:
    return as_array(val).new(dtype=to_real(val.dtype), layout=OPAQUE)


@numpy_rule("ndarray.item")
def item(a: Tensor, *args: object) -> Unknown:
    return _python_element(a.dtype)


@numpy_rule("ndarray.tolist")
def tolist(a: Tensor) -> object:
    return list(a.elements) if a.elements else _nested_list(a.shape, a.dtype)


@numpy_rule("ndarray.astype")
def astype(a: Tensor, dtype: object, *, casting: object = None, copy: object = True) -> Tensor:
    return holding(a.new(dtype=as_dtype(dtype), layout=copied_layout(a)), a.elements)


@numpy_rule("ndarray.copy")
def copy(a: Tensor, order: object = "C") -> Tensor:
    return a.new(layout=CONTIGUOUS if order == "C" else OPAQUE)


def _python_element(dtype: DType) -> Unknown:
    return Unknown() if dtype.kind is None else Number(dtype.kind)


def _nested_list(sizes: Shape, dtype: DType) -> object:
    if not sizes:
        return _python_element(dtype)
    count = resolve(product(size or 1 for size in sizes))
    if isinstance(count, int) and count <= MAX_LISTED and isinstance(first := sizes[0], int):
        return [_nested_list(sizes[1:], dtype) for _ in range(first)]
    return [Many(lambda: _nested_list(sizes[1:], dtype))]
