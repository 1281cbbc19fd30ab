"""Elementwise operators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import COMPLEX, DTYPES, FLOATS, INTEGERS, REALS, WIDE_FLOATS, Draw
from shapecheck.rules.elementwise import binary, unary
from shapecheck.rules.elementwise.unary import special

BITS = (*INTEGERS, "bool", "bool")


def operands(draw: Draw, count: int, among: Sequence[str] = DTYPES, mixed: bool = True) -> Any:
    """Tensors that broadcast, in place too. Their elements are positive, so that all can divide."""
    shape, dtype = draw.shape(), draw.dtype(among)
    is_in_place = draw.name.endswith("_") and not draw.name.endswith("__")
    shapes = [shape if is_in_place or draw.chance() else draw.broadcastable(shape)]
    shapes += [draw.broadcastable(shape) for _ in range(count - 1)]
    return [draw.positive(own, among if mixed and draw.chance(0.3) else dtype) for own in shapes]


@samples(
    f"{unary.FLOATING} {special(unary.FLOATING_SPECIAL)} digamma erfinv lgamma deg2rad rad2deg sgn"
    " ceil fix floor frac trunc sign relu abs absolute neg negative positive square isfinite isinf"
    " isnan isreal logical_not isneginf isposinf signbit frexp angle conj conj_physical"
    " resolve_conj resolve_neg real __pos__"
)
def one_tensor(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES))


@samples("bitwise_not __invert__")
def one_integer_tensor(draw: Draw) -> Call:
    return call(draw.tensor(None, BITS))


@samples("logit torch.special.logit")
def logit(draw: Draw) -> Call:
    return call(draw.tensor(None, REALS), **draw.some(eps=1e-6))


@samples("round torch.special.round")
def rounded(draw: Draw) -> Call:
    return call(draw.tensor(None, REALS), **draw.some(decimals=2))


@samples("nan_to_num")
def nan_to_num(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES), **draw.some(nan=1.0, posinf=2.0, neginf=0.0))


@samples("polygamma torch.special.polygamma")
def polygamma(draw: Draw) -> Call:
    tensor, order = draw.positive(None, REALS), draw.integer(0, 3)
    return call(tensor, order) if draw.is_method else call(order, tensor)


@samples("mvlgamma torch.special.multigammaln")
def mvlgamma(draw: Draw) -> Call:
    return call(draw.positive(None, REALS), draw.integer(1, 2))


@samples(
    "add sub subtract torch.rsub mul multiply true_divide div divide floor_divide remainder fmod"
    " pow float_power eq ne not_equal ge greater greater_equal gt le less less_equal lt copysign"
    " xlogy __add__ __sub__ __mul__ __truediv__ __floordiv__ __mod__ __pow__"
    f" {special(f'xlog1py xlogy zeta {binary.POLYNOMIALS}')}"
)
def tensors_or_numbers(draw: Draw) -> Call:
    left, right = operands(draw, 2)
    number = draw.one_of(draw.number(), draw.number(), draw.number(), True, 1j)
    if draw.chance(0.25):
        return call(left, number)
    return call(number, right) if draw.chance(0.15) else call(left, right)


@samples("__add__ __sub__ __mul__ __truediv__")
def tensor_and_array(draw: Draw) -> Call:
    if draw.chance(0.7):
        return tensors_or_numbers(draw)
    shape = draw.shape(1, 3)
    tensor = draw.positive(draw.broadcastable(shape), (*WIDE_FLOATS, "int64"))
    return call(tensor, draw.array(shape, (*WIDE_FLOATS, "int64"), between=(1, 4)))


@samples("add sub subtract torch.rsub")
def with_alpha(draw: Draw) -> Call:
    return call(*operands(draw, 2), alpha=draw.number())


@samples("div divide")
def with_rounding(draw: Draw) -> Call:
    mode = draw.one_of("floor", "trunc", "floor", "trunc", None, "ceil")
    return call(*tensors_or_numbers(draw).args, rounding_mode=mode)


@samples(
    "logical_and logical_or logical_xor fmax fmin maximum minimum logaddexp logaddexp2 hypot igamma"
    f" igammac nextafter arctan2 atan2 ldexp max min dist equal {special('gammainc gammaincc')}"
)
def two_tensors(draw: Draw) -> Call:
    return call(*operands(draw, 2))


@samples("heaviside isclose allclose")
def two_of_one_dtype(draw: Draw) -> Call:
    return call(*operands(draw, 2, mixed=False))


@samples(
    "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift gcd lcm"
    " __and__ __or__ __xor__ __lshift__ __rshift__"
)
def two_integers(draw: Draw) -> Call:
    left, right = operands(draw, 2, BITS)
    return call(*draw.one_of((left, right), (left, right), (left, right), (left, 2), (3, right)))


@samples("torch.isin")
def isin(draw: Draw) -> Call:
    elements, tests = draw.tensor(None, REALS), draw.tensor(None, REALS)
    return call(*draw.one_of((elements, tests), (elements, tests), (2, tests), (elements, 2)))


@samples("where")
def where(draw: Draw) -> Call:
    mask, left, right = operands(draw, 3)
    mask, right = mask.but(dtype="bool"), draw.one_of(right, right, draw.number())
    if draw.is_method:
        return call(left, mask, right)
    return call(mask) if draw.chance(0.15) else call(mask, draw.one_of(left, left, 1, 0.5), right)


def fill_value(draw: Draw) -> object:
    return draw.one_of(0, 1.5, True, float("-inf"), draw.positive(()))


@samples("masked_fill")
def masked_fill(draw: Draw) -> Call:
    tensor, mask = operands(draw, 2)
    return call(tensor, mask.but(dtype="bool"), fill_value(draw))


@samples("clamp clip")
def clamp(draw: Draw) -> Call:
    tensor, low, high = operands(draw, 3, REALS)
    if draw.chance():
        low, high = draw.number(), draw.one_of(draw.number(), draw.positive((), REALS))
    return (
        call(tensor, low, high) if draw.chance() else call(tensor, **draw.some(min=low, max=high))
    )


@samples("clamp_min clamp_max")
def clamp_one_side(draw: Draw) -> Call:
    tensor, limit = operands(draw, 2, REALS)
    return call(tensor, draw.one_of(limit, draw.number()))


@samples("lerp")
def lerp(draw: Draw) -> Call:
    start, end, weight = operands(draw, 3, FLOATS, mixed=False)
    return call(start, end, draw.one_of(weight, 0.5, draw.tensor((), REALS)))


@samples("addcmul addcdiv")
def add_product(draw: Draw) -> Call:
    return call(*operands(draw, 3, REALS), **draw.some(value=2))


@samples("torch.complex torch.polar")
def from_parts(draw: Draw) -> Call:
    return call(*operands(draw, 2, WIDE_FLOATS, mixed=False))


@samples("imag torch.view_as_real")
def parts(draw: Draw) -> Call:
    return call(draw.tensor(None, COMPLEX))


@samples("torch.view_as_complex")
def view_as_complex(draw: Draw) -> Call:
    return call(draw.tensor((*draw.shape(0, 3), 2), WIDE_FLOATS))
