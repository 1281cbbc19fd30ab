"""NumPy's names for dtypes, and its promotion between them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors import dtypes
from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    ANY_FLOAT,
    ANY_INTEGER,
    BOOL,
    COMPLEX128,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT64,
    DType,
    Kind,
    either_dtype,
    of_kind,
    to_complex,
)
from shapecheck.tensors.elementwise import Scalar, scalar_kind
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Number

# uint64 is left unknown, because it promotes to float64 with signed integers.
SCALAR_TYPES = {
    name: dtype
    for names, dtype in {
        "bool bool_": BOOL,
        "uint8 ubyte": dtypes.UINT8,
        "int8 byte": dtypes.INT8,
        "int16 short": dtypes.INT16,
        "int32 intc": dtypes.INT32,
        "int64 int_ intp longlong": INT64,
        "uint16 uint32": ANY_INTEGER,
        "float16 half": FLOAT16,
        "float32 single": FLOAT32,
        "float64 double": FLOAT64,
        "complex64 csingle": dtypes.COMPLEX64,
        "complex128 cdouble": COMPLEX128,
    }.items()
    for name in names.split()
}
_WIDEST = (BOOL, INT64, FLOAT64, COMPLEX128)
_SPELLINGS: dict[object, DType] = {
    **dict[object, DType](SCALAR_TYPES.items()),
    **dict(zip((bool, int, float, complex), _WIDEST, strict=True)),
    **dict(zip(("?", "int", "float", "complex"), _WIDEST, strict=True)),
    "f": FLOAT32,
    "f4": FLOAT32,
    "d": FLOAT64,
    "f8": FLOAT64,
    "u1": dtypes.UINT8,
    "i4": dtypes.INT32,
    "i8": INT64,
}


def as_dtype(spelling: object, default: DType = FLOAT64) -> DType:
    """The dtype that a `dtype=` argument names."""
    if spelling is None:
        return default
    if isinstance(spelling, DType):
        return spelling
    return _SPELLINGS.get(spelling, ANY_DTYPE) if isinstance(spelling, str | type) else ANY_DTYPE


def dtype_of_scalar(value: Scalar) -> DType:
    """The dtype of `np.array(value)`."""
    if isinstance(value, NumpyScalar):
        return value.dtype
    kind = scalar_kind(value)
    return ANY_DTYPE if kind is None else _WIDEST[kind]


def floating(dtype: DType) -> DType:
    """The dtype that `np.sin` gives: for an integer, the smallest float that holds it."""
    if dtype.kind is None or dtype.kind >= Kind.FLOAT:
        return dtype
    return ANY_FLOAT if dtype.bits is None else {8: FLOAT16, 16: FLOAT32}.get(dtype.bits, FLOAT64)


def averaged(dtype: DType) -> DType:
    """The dtype of a mean or a true quotient."""
    return FLOAT64 if dtype.kind in (Kind.BOOL, Kind.INTEGER) else dtype


def summed(dtype: DType) -> DType:
    if dtype in (dtypes.UINT8, ANY_INTEGER):
        return ANY_DTYPE
    return INT64 if dtype.kind in (Kind.BOOL, Kind.INTEGER) else dtype


def promote(*operands: DType) -> DType:
    """As `np.promote_types`."""
    return reduce(_promote_pair, operands)


def result_dtype(operands: Sequence[Tensor | Scalar]) -> DType:
    """As `np.result_type`, claiming only what NumPy 1 and NumPy 2 agree on."""
    typed = [x for x in operands if isinstance(x, Tensor | NumpyScalar)]
    numbers = [x for x in operands if not isinstance(x, Tensor | NumpyScalar)]
    dtype = promote(*(x.dtype for x in typed)) if typed else BOOL
    if arrays := [x.dtype for x in typed if isinstance(x, Tensor) and x.rank != 0]:
        # NumPy 1 lets a scalar of the same or a lower kind take the dtype of the arrays.
        narrow = promote(*arrays)
        dtype = either_dtype(dtype, narrow) if narrow.kind is dtype.kind else dtype
    for number in numbers:
        weak = _with_python_number(dtype, dtype_of_scalar(number))
        # An unknown number may well have come from NumPy, and then it widens the result.
        dtype = _perhaps_widened(weak) if isinstance(number, Number) else weak
    return dtype


def _perhaps_widened(dtype: DType) -> DType:
    return dtype if dtype in _WIDEST else of_kind(dtype.kind)


def _with_python_number(dtype: DType, number: DType) -> DType:
    """A number only raises the kind. One of unknown kind is taken to be real."""
    if dtype.kind is None or number.kind is None:
        return dtype if (dtype.kind or 0) >= Kind.FLOAT else ANY_DTYPE
    if number.kind <= dtype.kind:
        return dtype
    return to_complex(promote(dtype, FLOAT32)) if dtype.kind is Kind.FLOAT else _WIDEST[number.kind]


def _promote_pair(left: DType, right: DType) -> DType:
    if left.kind is None or right.kind is None:
        return ANY_DTYPE
    if (left.kind >= Kind.FLOAT) != (right.kind >= Kind.FLOAT):
        left, right = floating(left), floating(right)
    if {left, right} == {FLOAT64, ANY_FLOAT}:
        return FLOAT64
    return dtypes.promote(left, right)
