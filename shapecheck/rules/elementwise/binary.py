"""Elementwise functions of two operands, other than arithmetic."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.elementwise.operands import (
    combined,
    contiguous_if_all_are,
    kind_of,
    python_operator,
    require_not_bool,
    require_real,
)
from shapecheck.rules.elementwise.unary import in_every_form, special
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import refuse, require, require_kind, require_same_dtype
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, COMPLEX128, FLOAT64, Kind, dtypes_clash
from shapecheck.tensors.elementwise import Operand, result_dtype, to_floating
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Number

_WHOLE = (Kind.BOOL, Kind.INTEGER)
POLYNOMIALS = (
    "chebyshev_polynomial_t chebyshev_polynomial_u chebyshev_polynomial_v"
    " chebyshev_polynomial_w hermite_polynomial_h hermite_polynomial_he laguerre_polynomial_l"
    " legendre_polynomial_p shifted_chebyshev_polynomial_t shifted_chebyshev_polynomial_u"
    " shifted_chebyshev_polynomial_v shifted_chebyshev_polynomial_w"
)


@rule("eq ne not_equal", inplace=True)
def equality(input: Tensor, other: Operand) -> Tensor:
    return _compare(input, other)


@rule("ge greater greater_equal gt le less less_equal lt", inplace=True)
def ordering(input: Tensor, other: Operand) -> Tensor:
    return _order(input, other)


def _compare(input: Operand, other: Operand) -> Tensor:
    return combined(input, other, dtype=BOOL)


def _order(input: Operand, other: Operand) -> Tensor:
    require_real(input, other)
    return _compare(input, other)


@rule("logical_and logical_or logical_xor", inplace=True)
def logical(input: Tensor, other: Tensor) -> Tensor:
    return _compare(input, other)


@rule(
    "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift",
    inplace=True,
    out="castable",
)
def bitwise(input: Operand, other: Operand) -> Tensor:
    for operand in (input, other):
        if isinstance(operand, Tensor) and kind_of(operand) in (Kind.FLOAT, Kind.COMPLEX):
            refuse(
                codes.DTYPE_UNSUPPORTED,
                f"{operand.name} is {operand.dtype}, but bit operations need bool or integers",
                "& and | bind more tightly than comparisons: write (a > 0) & (b > 0)",
            )
    return combined(input, other)


python_operator("__eq__ __ne__", _compare)
python_operator("__lt__ __le__ __gt__ __ge__", _order)
python_operator("__and__ __or__ __xor__ __lshift__ __rshift__", bitwise, inplace=True)


@in_every_form("gcd lcm")
def common_divisor(input: Tensor, other: Tensor) -> Tensor:
    require_kind(input, *_WHOLE)
    require_kind(other, *_WHOLE)
    return combined(input, other)


@rule("fmax fmin maximum minimum logaddexp2", out="castable")
@rule("hypot igamma igammac nextafter", inplace=True, out="castable")
@rule(special("gammainc gammaincc"), out="castable")
def real_pair(input: Tensor, other: Tensor) -> Tensor:
    require_real(input, other)
    return combined(input, other)


@rule("logaddexp", out="castable")
def logaddexp(input: Tensor, other: Tensor) -> Tensor:
    return combined(input, other)


@rule("arctan2 atan2 copysign", inplace=True, out="castable")
@in_every_form("xlogy")
@rule(special("xlog1py xlogy zeta"), out="castable")
def floating_pair(input: Operand, other: Operand) -> Tensor:
    return combined(input, other, dtype=to_floating(result_dtype(input, other)))


@rule(special(POLYNOMIALS), out="castable")
def polynomial(x: Operand, n: Operand) -> Tensor:
    return floating_pair(x, n)


@in_every_form("ldexp")
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    powers = other.new(dtype=to_floating(other.dtype))
    keeps_dtype = input.dtype.kind in (Kind.FLOAT, Kind.COMPLEX) and other.dtype.kind in _WHOLE
    dtype = input.dtype if keeps_dtype else result_dtype(input, powers)
    return Tensor(broadcast(input, other), dtype, contiguous_if_all_are(input, other))


@rule("float_power")
def float_power(input: Operand, exponent: Operand) -> Tensor:
    kinds = {kind_of(input), kind_of(exponent)}
    dtype = COMPLEX128 if Kind.COMPLEX in kinds else ANY_DTYPE if None in kinds else FLOAT64
    return Tensor(broadcast(input, exponent), dtype, contiguous_if_all_are(input, exponent))


@rule("Tensor.float_power_", form=Form.IN_PLACE)
def float_power_in_place(input: Tensor, exponent: Operand) -> Tensor:
    result = float_power(input, exponent)
    require(
        not dtypes_clash(input.dtype, result.dtype),
        codes.DTYPE_CAST,
        lambda: f"float_power_ computes in {result.dtype}, but {input.name} is {input.dtype}",
    )
    return result


@rule("heaviside", inplace=True)
def heaviside(input: Tensor, values: Tensor) -> Tensor:
    require_real(input, values)
    return combined(input, values, dtype=require_same_dtype(input, values))


@rule("isclose")
def isclose(
    input: Tensor, other: Tensor, rtol: object = None, atol: object = None, equal_nan: object = None
) -> Tensor:
    require_same_dtype(input, other)
    return _compare(input, other)


@rule("allclose")
def allclose(
    input: Tensor, other: Tensor, rtol: object = None, atol: object = None, equal_nan: object = None
) -> Number:
    isclose(input, other)
    return Number(Kind.BOOL)


@rule("equal")
def equal(input: Tensor, other: Tensor) -> Number:
    return Number(Kind.BOOL)


@rule("torch.isin")
def isin(
    elements: Operand,
    test_elements: Operand,
    *,
    assume_unique: object = False,
    invert: object = False,
) -> Tensor:
    for operand in (elements, test_elements):
        if isinstance(operand, Tensor):
            require_not_bool(operand)
            require_real(operand)
    return Tensor(broadcast(elements), BOOL)
