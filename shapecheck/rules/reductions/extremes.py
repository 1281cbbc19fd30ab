"""Reductions that pick elements: the greatest, the least, medians, modes and quantiles."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.elementwise.binary import real_pair
from shapecheck.rules.elementwise.operands import require_not_bool, require_real
from shapecheck.rules.reductions.axes import (
    Axes,
    Axis,
    Flag,
    ValuesAndIndices,
    length_along,
    reduced,
    with_indices,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_kind, require_same_dtype
from shapecheck.tensors.dtypes import INT64, Kind
from shapecheck.tensors.elementwise import Operand
from shapecheck.tensors.facts import fits
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

INTERPOLATIONS = ("linear", "lower", "higher", "midpoint", "nearest")


class MinAndMax(NamedTuple):
    min: Tensor
    max: Tensor


@rule("amax amin", out="exact")
def extreme(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    require_real(input)
    return input.new(reduced(input, dim, keepdim, needs_element=True))


@rule("aminmax")
def aminmax(input: Tensor, *, dim: Axis | None = None, keepdim: Flag = False) -> MinAndMax:
    result = extreme(input, dim, keepdim)
    return MinAndMax(result, result.new())


@rule("argmax argmin")
def place_of_extreme(input: Tensor, dim: Axis | None = None, keepdim: Flag = False) -> Tensor:
    require_not_bool(input)
    return extreme(input, dim, keepdim).new(dtype=INT64)


@rule("max min")
def of_all(input: Tensor) -> Tensor:
    return extreme(input)


@rule("max min")
def along_or_between(
    input: Tensor, dim: Axis | Tensor, keepdim: Flag | None = None
) -> Tensor | ValuesAndIndices:
    if isinstance(dim, Tensor):
        if keepdim is not None:
            raise UndecidedError
        return real_pair(input, dim)
    if isinstance(dim, Unknown) and not dim.is_number and keepdim is None:
        raise UndecidedError
    return with_indices(extreme(input, dim, keepdim or False))


rule("max min")(real_pair)


@rule("median nanmedian")
def median_of_all(input: Tensor) -> Tensor:
    return input.new(())


@rule("median nanmedian")
def median(input: Tensor, dim: Axis, keepdim: Flag = False) -> ValuesAndIndices:
    return with_indices(input.new(reduced(input, dim, keepdim, needs_element=True)))


@rule("mode")
def mode(input: Tensor, dim: Axis = -1, keepdim: Flag = False) -> ValuesAndIndices:
    return median(input, dim, keepdim)


@rule("kthvalue")
def kthvalue(input: Tensor, k: Size, dim: Axis = -1, keepdim: Flag = False) -> ValuesAndIndices:
    result = median(input, dim, keepdim)
    require_enough(input, dim, k, least=1)
    return result


def require_enough(input: Tensor, dim: Axis, k: Size, least: int) -> None:
    size = length_along(input, dim)
    require(
        fits(least, k) and fits(k, size),
        codes.INDEX_VALUE,
        lambda: f"k={show_size(k)} is out of range along dim {dim} of {input}",
        f"k must lie between {least} and the size of that axis",
    )


@rule("quantile nanquantile")
def quantile(
    input: Tensor,
    q: Operand,
    dim: Axis | None = None,
    keepdim: Flag = False,
    *,
    interpolation: object = "linear",
) -> Tensor:
    require_kind(input, Kind.FLOAT)
    require(
        not isinstance(interpolation, str) or interpolation in INTERPOLATIONS,
        codes.INVALID_ARGUMENT,
        lambda: f"interpolation={interpolation!r} is not one of {', '.join(INTERPOLATIONS)}",
    )
    require(0 not in input.dims, codes.SIZE_MISMATCH, lambda: f"{input} is empty")
    dims = reduced(input, dim, keepdim)
    if not isinstance(q, Tensor):
        require(
            not isinstance(q, int | float) or 0 <= q <= 1,
            codes.INVALID_ARGUMENT,
            lambda: f"q={q} does not lie between 0 and 1",
        )
        return input.new(dims)
    require(len(q.known_tail) <= 1, codes.TENSOR_RANK, lambda: f"{q} must have at most 1 axis")
    require_same_dtype(input, q)
    if q.rank is None or (dims and isinstance(dims[0], Lead)):
        return unknown_tensor(input.dtype)
    return input.new((*q.dims, *dims), layout=OPAQUE if q.dims and dims else CONTIGUOUS)
