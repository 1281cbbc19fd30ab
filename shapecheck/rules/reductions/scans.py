"""Operators that work along an axis and keep the shape: running totals and softmax."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import require_no_overlap
from shapecheck.rules.creation.arguments import chosen_dtype
from shapecheck.rules.elementwise.operands import require_floating
from shapecheck.rules.reductions.axes import (
    Axis,
    ValuesAndIndices,
    length_along,
    with_indices,
)
from shapecheck.rules.reductions.totals import accumulated_dtype
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import ViolationError, require, warn
from shapecheck.rules.silent.origins import shaped_by
from shapecheck.tensors.dtypes import dtypes_clash
from shapecheck.tensors.facts import equal, is_plural
from shapecheck.tensors.scope import scope
from shapecheck.tensors.tensor import Tensor

_GATHERING = frozenset({"stack", "topk"})
_SCORING = frozenset({"einsum", "matmul"})


@rule("cumsum cumprod")
def running_total(input: Tensor, dim: Axis, *, dtype: object = None) -> Tensor:
    length_along(input, dim)
    return input.new(dtype=accumulated_dtype(input, dtype))


@rule("Tensor.cumsum_ Tensor.cumprod_", form=Form.IN_PLACE)
def running_total_in_place(input: Tensor, dim: Axis, *, dtype: object = None) -> Tensor:
    length_along(input, dim)
    wanted = chosen_dtype(dtype, input.dtype)
    require(
        not dtypes_clash(wanted, input.dtype),
        codes.DTYPE_CAST,
        lambda: f"a result of {wanted} cannot be stored in {input.name}, which is {input.dtype}",
    )
    require_no_overlap(input)
    return input


@rule("cummax cummin")
def running_extreme(input: Tensor, dim: Axis) -> ValuesAndIndices:
    length_along(input, dim)
    return with_indices(input.new())


@rule("logcumsumexp")
def logcumsumexp(input: Tensor, dim: Axis) -> Tensor:
    length_along(input, dim)
    return input.new()


@rule("softmax log_softmax torch.special.softmax torch.special.log_softmax")
def softmax(input: Tensor, dim: Axis, dtype: object = None) -> Tensor:
    size = length_along(input, dim)
    if dtype is None and 0 not in input.dims:
        require_floating(input)
    sizes = input.known_tail
    # Self-attention over one token is sound, as in the first step of decoding.
    is_one_token = len(sizes) > 2 and dim in (-1, len(sizes) - 1) and equal(sizes[-2], 1)
    # So is a choice among a number of candidates or keys that is set to 1.
    made_by = shaped_by(input)
    is_one_option = made_by in _GATHERING or (len(sizes) > 3 and made_by in _SCORING)
    is_one_output = made_by == "linear" and dim in (-1, (input.rank or 0) - 1)
    has_rows = any(is_plural(n) or (is_one_output and equal(n, 1) is None) for n in sizes)
    has_rows |= is_one_output and input.rank is None and scope().presumed
    if equal(size, 1) and has_rows and not (is_one_token or is_one_option):
        warn(
            ViolationError(
                codes.SINGLE_SOFTMAX,
                f"dim {dim} of {input} has size 1, so its softmax is 1 whatever the input",
                "choose the axis that holds the alternatives, or use sigmoid for a single score",
            )
        )
    return input.new(dtype=chosen_dtype(dtype, input.dtype))


@rule("F.softmax F.log_softmax F.softmin")
def softmax_with_default_axis(
    input: Tensor, dim: Axis | None = None, _stacklevel: object = 3, dtype: object = None
) -> Tensor:
    if dim is None and input.rank is None:
        return input.new(dtype=chosen_dtype(dtype, input.dtype))
    return softmax(input, int(input.rank not in (0, 1, 3)) if dim is None else dim, dtype)
