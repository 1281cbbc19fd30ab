"""Sums, means, spreads, norms and other reductions that combine all their elements."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.creation.arguments import chosen_dtype
from shapecheck.rules.elementwise.operands import (
    contiguous_if_all_are,
    require_floating,
    require_real,
)
from shapecheck.rules.reductions.axes import Axes, Flag, reduced
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require
from shapecheck.tensors.dtypes import (
    ANY_DTYPE,
    ANY_INTEGER,
    BOOL,
    INT64,
    UINT8,
    DType,
    Kind,
    to_real,
)
from shapecheck.tensors.elementwise import result_dtype, to_floating
from shapecheck.tensors.tensor import Tensor, unknown_tensor


def accumulated_dtype(input: Tensor, dtype: object) -> DType:
    is_whole = input.dtype.kind in (Kind.BOOL, Kind.INTEGER)
    return chosen_dtype(dtype, INT64 if is_whole else input.dtype)


@rule("sum nansum prod")
def total(
    input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: object = None
) -> Tensor:
    return Tensor(reduced(input, dim, keepdim), accumulated_dtype(input, dtype))


@rule("mean nanmean")
def mean(input: Tensor, dim: Axes = None, keepdim: Flag = False, *, dtype: object = None) -> Tensor:
    if dtype is None:
        require_floating(input)
    result = Tensor(reduced(input, dim, keepdim), chosen_dtype(dtype, input.dtype))
    require_floating(result)
    return result


@rule("std var")
def spread(
    input: Tensor,
    dim: bool | Axes = None,
    unbiased: object = True,
    keepdim: Flag = False,
    *,
    correction: object = 1,
) -> Tensor:
    if 0 not in input.dims:
        require_floating(input)
    axes = None if isinstance(dim, bool) else dim  # a lone flag is `unbiased`
    return Tensor(reduced(input, axes, keepdim), to_real(input.dtype))


@rule("torch.std_mean torch.var_mean")
def spread_and_mean(
    input: Tensor,
    dim: bool | Axes = None,
    unbiased: object = True,
    keepdim: Flag = False,
    *,
    correction: object = 1,
) -> tuple[Tensor, Tensor]:
    require_floating(input)
    result = spread(input, dim, unbiased, keepdim)
    return result, result.new(dtype=input.dtype)


@rule("logsumexp torch.special.logsumexp")
def logsumexp(input: Tensor, dim: Axes, keepdim: Flag = False) -> Tensor:
    if dim == ():
        return unknown_tensor(to_floating(input.dtype))
    return Tensor(reduced(input, dim, keepdim), to_floating(input.dtype))


@rule("all any")
def truth(input: Tensor, dim: Axes = None, keepdim: Flag = False) -> Tensor:
    may_be_bytes = input.dtype in (ANY_DTYPE, ANY_INTEGER)
    dtype = UINT8 if input.dtype is UINT8 else ANY_DTYPE if may_be_bytes else BOOL
    if dim == ():  # unlike other reductions, these then reduce nothing
        return input.new(dtype=dtype, layout=contiguous_if_all_are(input))
    return Tensor(reduced(input, dim, keepdim), dtype)


@rule("count_nonzero")
def count_nonzero(input: Tensor, dim: Axes = None) -> Tensor:
    return Tensor(reduced(input, dim), INT64)


@rule("hash_tensor")
def hash_tensor(
    input: Tensor, dim: Axes = None, *, keepdim: Flag = False, mode: object = 0
) -> Tensor:
    require_real(input)
    return Tensor(reduced(input, dim, keepdim, needs_element=True), ANY_INTEGER)


@rule("norm")
def norm(
    input: Tensor, p: object = "fro", dim: Axes = None, keepdim: Flag = False, dtype: object = None
) -> Tensor:
    if dtype is None:
        require_floating(input)
    if p == "nuc":
        is_pair = isinstance(dim, tuple) and len(dim) == 2
        require(
            input.has_rank(2) if dim is None else is_pair or not isinstance(dim, int | tuple),
            codes.TENSOR_RANK,
            lambda: f"the nuclear norm of {input} needs exactly two axes to work on",
        )
    return Tensor(reduced(input, dim, keepdim), to_real(chosen_dtype(dtype, input.dtype)))


@rule("dist")
def dist(input: Tensor, other: Tensor, p: object = 2) -> Tensor:
    difference = Tensor(broadcast(input, other), result_dtype(input, other))
    return norm(difference)
