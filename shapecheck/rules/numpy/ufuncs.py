"""Elementwise functions and operators."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence

from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.numpy.arrays import as_array, copied_layout, new_array, numpy_rule, unwrapped
from shapecheck.rules.numpy.constants import combined, holding
from shapecheck.rules.numpy.dtypes import as_dtype, averaged, floating, result_dtype
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.registry import Form
from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    ANY_FLOAT,
    BOOL,
    FLOAT64,
    INT8,
    INT64,
    DType,
    Kind,
    to_real,
)
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Element, Number, Unknown

Typing = Callable[[DType], DType]


def _same(dtype: DType) -> DType:
    return dtype


def _boolean(dtype: DType) -> DType:
    return BOOL


def _numeric(dtype: DType) -> DType:
    return INT8 if dtype is BOOL else dtype


def _whole(dtype: DType) -> DType:
    """Whether rounding an integer gives a float depends on the version of NumPy."""
    return dtype if (dtype.kind or 0) >= Kind.FLOAT else ANY_DTYPE


def _floating_pair(dtype: DType) -> DType:
    """Each operand is made floating first, which for small integers is another dtype."""
    return ANY_FLOAT if dtype.kind is Kind.INTEGER and dtype.bits == 16 else floating(dtype)


UNARY: dict[str, Typing] = {
    """sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh
    arcsinh arccosh arctanh deg2rad rad2deg radians degrees fabs rint""": floating,
    "negative positive sign invert __neg__ __pos__ __invert__": _same,
    "square reciprocal conj conjugate": _numeric,
    "abs absolute __abs__": to_real,
    "floor ceil trunc": _whole,
    "isnan isinf isfinite logical_not": _boolean,
}
BINARY: dict[str, Typing] = {
    """add subtract multiply maximum minimum fmax fmin bitwise_and bitwise_or bitwise_xor
    __add__ __sub__ __mul__ __and__ __or__ __xor__""": _same,
    """power mod remainder fmod floor_divide left_shift right_shift
    __mod__ __floordiv__ __lshift__ __rshift__""": _numeric,
    "divide true_divide __truediv__": averaged,
    "arctan2 hypot logaddexp": _floating_pair,
    """equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor
    __eq__ __ne__ __lt__ __le__ __gt__ __ge__""": _boolean,
}
_TESTS = ("isnan", "isinf", "isfinite")
IN_PLACE = "add sub mul truediv floordiv mod pow and or xor lshift rshift matmul"

# Sizes are often computed with these, as in `int(np.log2(resolution))`.
_ON_CONSTANTS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "log2": math.log2,
    "floor": math.floor,
    "ceil": math.ceil,
}


def elementwise(operands: Sequence[object], typing: Typing, dtype: object = None) -> Tensor:
    operands = list(map(_plain_number, operands))
    arrays = [as_array(operand) for operand in operands]
    typed = [x if isinstance(x, Scalar) else a for x, a in zip(operands, arrays, strict=True)]
    result = as_dtype(dtype, typing(result_dtype(typed)))
    return new_array(broadcast(*arrays), result, copied_layout(*arrays))


def _plain_number(value: object) -> object:
    """The result of arithmetic on unknown numbers is a number like any other."""
    if isinstance(value, Unknown) and value.is_number and not isinstance(value, Number):
        return Number()
    return value


def _spelt(name: str) -> str:
    return f"ndarray.{name}" if name.startswith("__") else f"np.{name}"


def _register_unary(name: str, typing: Typing) -> None:
    @numpy_rule(_spelt(name))
    def unary(x: object, *, dtype: object = None) -> object:
        result = elementwise([x], typing, dtype)
        if name in _TESTS and result.rank == 0:
            return Element(Kind.BOOL)  # as of a loss, which no shape depends on
        constant = x.value if isinstance(x, NumpyScalar) else x
        if name in _ON_CONSTANTS and isinstance(constant, int | float) and dtype is None:
            with contextlib.suppress(ValueError, OverflowError):
                return NumpyScalar(result.dtype, _ON_CONSTANTS[name](constant))
        return unwrapped(result)


def _register_binary(name: str, typing: Typing) -> None:
    @numpy_rule(_spelt(name))
    def binary(x1: object, x2: object, *, dtype: object = None) -> object:
        result = elementwise([x1, x2], typing, dtype)
        known = combined(name, x1, x2) if dtype is None else None
        if known and result.rank == 0 and result.dtype in (INT64, FLOAT64):
            return NumpyScalar(result.dtype, known[0])
        return unwrapped(holding(result, known))


for _names, _typing in UNARY.items():
    for _name in _names.split():
        _register_unary(_name, _typing)
for _names, _typing in BINARY.items():
    for _name in _names.split():
        _register_binary(_name, _typing)


@numpy_rule("ndarray.__pow__")
def power(x1: object, x2: object) -> object:
    """`**` takes short cuts for some exponents, which give booleans another dtype."""
    is_boolean = as_array(x1).dtype is BOOL
    return unwrapped(elementwise([x1, x2], (lambda _: ANY_DTYPE) if is_boolean else _numeric))


@numpy_rule(" ".join(f"ndarray.__i{name}__" for name in IN_PLACE.split()), Form.IN_PLACE)
def in_place(a: Tensor, other: object) -> Tensor:
    return a


@numpy_rule("ndarray.clip")
def clip_method(a: object, min: object = None, max: object = None) -> object:
    return clip(a, min, max)


@numpy_rule("np.clip")
def clip(a: object, a_min: object = None, a_max: object = None) -> object:
    bounds = [bound for bound in (a_min, a_max) if bound is not None]
    return unwrapped(elementwise([as_array(_plain_number(a)), *bounds], _same))


@numpy_rule("round np.around")
def rounded(a: object, decimals: object = 0) -> object:
    result = elementwise([a], lambda dtype: ANY_DTYPE if dtype is BOOL else dtype)
    return unwrapped(result)


@numpy_rule("np.nan_to_num")
def nan_to_num(x: object, copy: object = True, *limits: object, **named: object) -> object:
    return unwrapped(elementwise([x], _same))


@numpy_rule("np.isclose")
def isclose(a: object, b: object, *tolerances: float, **named: Scalar) -> object:
    return unwrapped(elementwise([a, b], _boolean))


@numpy_rule("np.where")
def where(condition: object, x: object, y: object) -> Tensor:
    chosen = elementwise([x, y], _same)
    return elementwise([condition, chosen], _same, chosen.dtype)


@numpy_rule("np.interp")
def interp(x: object, xp: object, fp: object) -> object:
    is_real = as_array(fp).dtype.kind not in (None, Kind.COMPLEX)
    return unwrapped(new_array(as_array(x).dims, FLOAT64 if is_real else ANY_DTYPE))
