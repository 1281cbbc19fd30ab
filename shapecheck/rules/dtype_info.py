"""Questions about dtypes, and the default one."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.creation.arguments import chosen_dtype, dtype_of_type
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require
from shapecheck.tensors import dtypes
from shapecheck.tensors.dtypes import ANY_FLOAT, DType, Kind, promote, to_real
from shapecheck.tensors.elementwise import Operand, result_dtype
from shapecheck.tensors.scope import scope
from shapecheck.tensors.unknowns import Number

# The bits of the mantissa and the greatest exponent.
FLOAT_FORMATS = {
    dtypes.FLOAT16: (10, 15),
    dtypes.BFLOAT16: (7, 127),
    dtypes.FLOAT32: (23, 127),
    dtypes.FLOAT64: (52, 1023),
}


class FloatInfo(NamedTuple):
    bits: int | Number
    eps: float | Number
    max: float | Number
    min: float | Number
    tiny: float | Number
    smallest_normal: float | Number


class IntegerInfo(NamedTuple):
    bits: int | Number
    max: int | Number
    min: int | Number


@rule("torch.result_type")
def result_type(tensor: Operand, other: Operand) -> DType:
    return result_dtype(tensor, other)


@rule("torch.promote_types")
def promote_types(type1: DType, type2: DType) -> DType:
    return promote(type1, type2)


@rule("torch.get_default_dtype")
def get_default_dtype() -> DType:
    return scope().default_dtype


@rule("torch.set_default_dtype torch.set_default_tensor_type")
def set_default_dtype(d: object) -> None:
    dtype = dtype_of_type(d)
    scope().learn(DType, dtype if dtype.kind is Kind.FLOAT else ANY_FLOAT)


@rule("torch.finfo")
def finfo(type: object = None) -> FloatInfo:
    dtype = to_real(chosen_dtype(type))
    require(
        dtype.kind in (None, Kind.FLOAT),
        codes.DTYPE_UNSUPPORTED,
        lambda: f"finfo describes floating-point dtypes, not {dtype}",
        "use torch.iinfo for integers",
    )
    if dtype.bits is None:
        return FloatInfo(Number(Kind.INTEGER), *(Number(Kind.FLOAT) for _ in range(5)))
    mantissa, exponent = FLOAT_FORMATS[dtype]
    eps, tiny = 2.0**-mantissa, 2.0 ** (1 - exponent)
    greatest = (2 - eps) * 2.0**exponent
    return FloatInfo(dtype.bits, eps, greatest, -greatest, tiny, tiny)


@rule("torch.iinfo")
def iinfo(type: object) -> IntegerInfo:
    dtype = chosen_dtype(type)
    require(
        dtype.kind in (None, Kind.INTEGER),
        codes.DTYPE_UNSUPPORTED,
        lambda: f"iinfo describes integer dtypes, not {dtype}",
        "use torch.finfo for floating-point dtypes",
    )
    if dtype.bits is None:
        return IntegerInfo(*(Number(Kind.INTEGER) for _ in range(3)))
    least = 0 if dtype is dtypes.UINT8 else -(2 ** (dtype.bits - 1))
    return IntegerInfo(dtype.bits, least + 2**dtype.bits - 1, least)
