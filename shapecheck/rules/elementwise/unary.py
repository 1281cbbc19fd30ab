"""Elementwise functions of one tensor."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import pointwise
from shapecheck.rules.elementwise.operands import (
    contiguous_if_all_are,
    require_floating,
    require_not_bool,
    require_real,
)
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_kind
from shapecheck.tensors.dtypes import BOOL, INT32, Kind, to_real
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.tensor import Tensor

Unary = Callable[..., Tensor]

FLOATING = (
    "acos acosh arccos arccosh arcsin arcsinh arctan arctanh asin asinh atan atanh cos cosh"
    " erf erfc exp exp2 expm1 i0 log log10 log1p log2 reciprocal rsqrt sigmoid sin sinc sinh"
    " sqrt tan tanh"
)
FLOATING_SPECIAL = (
    "airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 digamma entr erf erfc erfcx erfinv exp2"
    " expit expm1 gammaln i0 i0e i1 i1e log1p log_ndtr modified_bessel_i0 modified_bessel_i1"
    " modified_bessel_k0 modified_bessel_k1 ndtr ndtri psi scaled_modified_bessel_k0"
    " scaled_modified_bessel_k1 sinc spherical_bessel_j0"
)


class MantissaAndExponent(NamedTuple):
    mantissa: Tensor
    exponent: Tensor


def special(names: str) -> str:
    return " ".join(f"torch.special.{name}" for name in names.split())


def in_every_form(names: str) -> Callable[[Unary], Unary]:
    """Register `torch.f` and `Tensor.f`, and both `torch.f_` and `Tensor.f_`."""

    def register(check: Unary) -> Unary:
        rule(" ".join(f"torch.{name}_" for name in names.split()), form=Form.IN_PLACE)(check)
        return rule(names, inplace=True, out="castable")(check)

    return register


@in_every_form(FLOATING)
@rule("digamma erfinv lgamma", inplace=True, out="castable")
@rule(special(FLOATING_SPECIAL), out="castable")
def floating(input: Tensor) -> Tensor:
    return pointwise(input, dtype=to_floating(input.dtype))


@in_every_form("deg2rad rad2deg")
def convert_angle(input: Tensor) -> Tensor:
    require_real(input)
    return floating(input)


@in_every_form("logit")
@rule("torch.special.logit", out="castable")
def logit(input: Tensor, eps: object = None) -> Tensor:
    return floating(input)


@rule("torch.polygamma torch.special.polygamma", out="castable")
def polygamma(n: object, input: Tensor) -> Tensor:
    require(
        not isinstance(n, int) or n >= 0,
        codes.INVALID_ARGUMENT,
        lambda: f"the order of polygamma cannot be negative, but is {n}",
    )
    return floating(input)


@rule("Tensor.polygamma", inplace=True)
def polygamma_method(input: Tensor, n: object) -> Tensor:
    return polygamma(n, input)


@rule("mvlgamma", inplace=True)
@rule("torch.special.multigammaln")
def mvlgamma(input: Tensor, p: object) -> Tensor:
    require_not_bool(input)
    require(
        not isinstance(p, int) or p >= 1,
        codes.INVALID_ARGUMENT,
        lambda: f"p must be at least 1, but is {p}",
    )
    return input.new(dtype=to_floating(input.dtype), layout=contiguous_if_all_are(input))


@rule("sgn", inplace=True)
def same_dtype(input: Tensor) -> Tensor:
    return pointwise(input)


@in_every_form("ceil fix floor frac trunc")
@rule("sign", inplace=True)
def real_only(input: Tensor) -> Tensor:
    require_real(input)
    return pointwise(input)


@in_every_form("round")
@rule("torch.special.round")
def rounded(input: Tensor, *, decimals: object = 0) -> Tensor:
    return pointwise(input)


@rule("nan_to_num")
def nan_to_num(
    input: Tensor, nan: object = None, posinf: object = None, neginf: object = None
) -> Tensor:
    return pointwise(input)


@rule("nan_to_num_ conj_physical_", form=Form.IN_PLACE)
def change_some(input: Tensor, *args: object, **kwargs: object) -> Tensor:
    """These return at once for a dtype that has nothing to change, even from an expanded tensor."""
    return input


@in_every_form("relu")
def relu(input: Tensor) -> Tensor:
    require_not_bool(input)
    return real_only(input)


@rule("abs absolute __abs__")
def absolute(input: Tensor) -> Tensor:
    return pointwise(input, dtype=to_real(input.dtype))


rule("abs_ Tensor.absolute_", form=Form.IN_PLACE)(real_only)


@in_every_form("neg negative")
@rule("__neg__")
def negative(input: Tensor) -> Tensor:
    require_not_bool(input, "invert a mask with ~mask")
    return pointwise(input)


@rule("positive __pos__")
def positive(input: Tensor) -> Tensor:
    require_not_bool(input)
    return input


@in_every_form("square")
def square(input: Tensor) -> Tensor:
    return pointwise(input, 2)


@rule("bitwise_not", inplace=True)
@rule("__invert__")
def bitwise_not(input: Tensor) -> Tensor:
    require_kind(input, Kind.BOOL, Kind.INTEGER)
    return pointwise(input)


@rule("isfinite isinf isnan isreal")
@rule("logical_not", inplace=True)
def predicate(input: Tensor) -> Tensor:
    return pointwise(input, dtype=BOOL)


@rule("isneginf isposinf signbit")
def real_predicate(input: Tensor) -> Tensor:
    require_real(input)
    return predicate(input)


@rule("frexp")
def frexp(input: Tensor) -> MantissaAndExponent:
    require_floating(input)
    return MantissaAndExponent(real_only(input), pointwise(input, dtype=INT32))
