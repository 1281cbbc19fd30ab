"""Arithmetic between tensors and numbers, as functions and as Python's operators."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.elementwise.operands import (
    combined,
    contiguous_if_all_are,
    kind_of,
    python_operator,
    require_real,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.dtypes import INT64, Kind, either_dtype
from shapecheck.tensors.elementwise import Operand, result_dtype, to_floating
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown


@rule("add", inplace=True, out="castable")
def add(input: Operand, other: Operand, *, alpha: object = 1) -> Tensor:
    return _sum(input, other, alpha, sign=1)


@rule("sub subtract", inplace=True, out="castable")
def sub(input: Operand, other: Operand, *, alpha: object = 1) -> Tensor:
    for operand in (input, other):
        if kind_of(operand) is Kind.BOOL:
            name = operand.name if isinstance(operand, Tensor) else "the number"
            refuse(
                codes.DTYPE_UNSUPPORTED,
                f"{name} is bool, and torch does not subtract with bool operands",
                "invert a mask with ~mask, or convert it with .float()",
            )
    return _sum(input, other, alpha, sign=-1)


@rule("torch.rsub")
def rsub(input: Tensor, other: Operand, alpha: object = 1) -> Tensor:
    return sub(other, input, alpha=alpha)


def _sum(input: Operand, other: Operand, alpha: object, sign: int) -> Tensor:
    result = combined(input, other)
    if alpha == 1 and type(other) is int and result.dtype is INT64:
        if isinstance(input, Tensor) and input.values:
            result.values = (input.values[0] + sign * other, input.values[1] + sign * other)
    elif isinstance(alpha, float):
        require(
            result.dtype.kind not in (Kind.BOOL, Kind.INTEGER),
            codes.DTYPE_CAST,
            lambda: f"alpha={alpha} is a float, but the operands give {result.dtype}",
        )
    return result


@rule("mul multiply", inplace=True, out="castable")
def mul(input: Operand, other: Operand) -> Tensor:
    return combined(input, other)


@rule("true_divide", inplace=True, out="castable")
def true_divide(input: Operand, other: Operand) -> Tensor:
    return combined(input, other, dtype=to_floating(result_dtype(input, other)))


@rule("div divide", inplace=True, out="castable")
def div(input: Operand, other: Operand, *, rounding_mode: str | Unknown | None = None) -> Tensor:
    if rounding_mode is None:
        return true_divide(input, other)
    if isinstance(rounding_mode, Unknown):
        dtype = result_dtype(input, other)
        return combined(input, other, dtype=either_dtype(dtype, to_floating(dtype)))
    require(
        rounding_mode in ("floor", "trunc"),
        codes.INVALID_ARGUMENT,
        lambda: f"rounding_mode={rounding_mode!r} is not None, 'floor' or 'trunc'",
    )
    return whole_division(input, other)


@rule("floor_divide remainder fmod", inplace=True, out="castable")
def whole_division(input: Operand, other: Operand) -> Tensor:
    require_real(input, other)
    return combined(input, other)


@rule("pow", inplace=True)  # with a base of 1, torch fills an `out` of any dtype
def power(input: Operand, exponent: Operand) -> Tensor:
    result = combined(input, exponent)
    if not isinstance(input, Tensor):
        result.layout = contiguous_if_all_are(exponent)
    elif isinstance(exponent, int):
        require(
            exponent >= 0 or input.dtype.kind not in (Kind.BOOL, Kind.INTEGER),
            codes.DTYPE_UNSUPPORTED,
            lambda: f"{input.name} is {input.dtype}, which has no negative power {exponent}",
            "convert it with .float()",
        )
    return result


python_operator("__add__", add, inplace=True)
python_operator("__sub__", sub, inplace=True)
python_operator("__mul__", mul, inplace=True)
python_operator("__truediv__", true_divide, inplace=True)
python_operator("__floordiv__ __mod__", whole_division, inplace=True)
python_operator("__pow__", power, inplace=True)
