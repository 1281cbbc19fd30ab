"""What all losses share, and those that compare a prediction with a target element by element."""

from __future__ import annotations

import itertools

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims, require_expandable
from shapecheck.rules.nn.arguments import MaybeTensor, require_choice, tensors_among, truth
from shapecheck.rules.nn.formats import contiguous_if_all_are
from shapecheck.rules.nn.operands import in_role, is_empty
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    ViolationError,
    require,
    require_kind,
    require_min_rank,
    require_shape,
    warn,
)
from shapecheck.tensors.dtypes import ANY_DTYPE, DType, Kind, dtypes_clash, of_kind, promote
from shapecheck.tensors.elementwise import result_dtype
from shapecheck.tensors.facts import agree, equal, is_plural, resolve
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import Size, total
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, unknown_tensor
from shapecheck.tensors.unknowns import Unknown

REDUCTIONS = ("none", "mean", "sum", "elementwise_mean")


def reduced(
    loss: Tensor, reduction: object, size_average: object = None, reduce: object = None
) -> Tensor:
    """The loss for each element, or a single number, as the current or the old settings say."""
    keeps: bool | None
    if reduce is not None:
        keeps = None if truth(reduce) is None else not reduce
    elif isinstance(size_average, int):
        keeps = False
    elif isinstance(reduction, str) and (size_average is None or reduction != "none"):
        if size_average is None:
            require_choice(reduction, REDUCTIONS, "reduction")
        keeps = reduction == "none"
    else:
        keeps = None
    if keeps or loss.rank == 0:
        return loss
    return unknown_tensor(loss.dtype) if keeps is None else Tensor((), loss.dtype)


def floating_dtype(*operands: MaybeTensor) -> DType:
    """The promoted dtype. Losses differ on what they make of integers alone."""
    if any(isinstance(operand, Unknown) for operand in operands):
        return ANY_DTYPE
    dtype = result_dtype(*tensors_among(*operands))
    return dtype if dtype.kind is Kind.FLOAT else ANY_DTYPE


def compared(
    input: Tensor, target: Tensor, weight: MaybeTensor = None, regression: bool = False
) -> Tensor:
    """The loss for each element, where input and target broadcast."""
    dims = broadcast_dims(
        input.dims,
        target.dims,
        lambda: f"{input} with {in_role('target', target)}",
        codes.LOSS_TARGET,
    )
    if input.rank is not None and target.rank is not None:
        _warn_of_broadcast(input, target, dims, regression)
    if isinstance(weight, Tensor):
        dims = broadcast_dims(
            dims, weight.dims, lambda: f"{input} with {weight}", codes.LOSS_TARGET
        )
    layout = contiguous_if_all_are(input, target, *tensors_among(weight))
    return Tensor(dims, floating_dtype(input, target, weight), layout)


def _warn_of_broadcast(input: Tensor, target: Tensor, dims: Dims, regression: bool) -> None:
    left, right = _without_leading_ones(input.shape), _without_leading_ones(target.shape)
    if not left or not right or left == right:
        return
    if input.rank != target.rank and _squeezed(left) == _squeezed(right):
        remedy = "give both the same shape, with .squeeze or .unsqueeze"
    elif regression and left[:-1] == right[:-1] and _is_one_against_several(left[-1], right[-1]):
        remedy = "give the model as many outputs as the target has, or .expand_as if this is meant"
    else:
        return
    message = f"the loss compares {input} with {target}, which broadcast to {show_dims(dims)}"
    warn(ViolationError(codes.LOSS_BROADCAST, message, remedy))


def _without_leading_ones(shape: Shape) -> Shape:
    return tuple(itertools.dropwhile(lambda size: size == 1, map(resolve, shape)))


def _squeezed(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def _is_one_against_several(left: Size, right: Size) -> bool:
    return any(
        one == 1 and is_plural(several) and equal(several, 1) is False
        for one, several in ((left, right), (right, left))
    )


def require_same_shape(input: Tensor, target: Tensor) -> Dims:
    ranked, other = (target, input) if input.rank is None else (input, target)
    is_squeezable = _squeezed(input.known_tail) == _squeezed(target.known_tail)
    require(
        (ranked.rank is None or other.has_rank(ranked.rank))
        and all(map(agree, reversed(input.known_tail), reversed(target.known_tail))),
        codes.LOSS_TARGET,
        lambda: f"{in_role('target', target)} must have the same shape as {input}",
        "add or drop the axis of size 1 with .unsqueeze or .squeeze"
        if is_squeezable
        else "this loss takes one target for each output; for class indices use cross_entropy",
    )
    return ranked.dims


@rule("F.mse_loss F.l1_loss")
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
    weight: MaybeTensor = None,
) -> Tensor:
    return reduced(_regression(input, target, weight), reduction, size_average, reduce)


@rule("F.smooth_l1_loss")
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
    beta: object = 1.0,
) -> Tensor:
    return reduced(_regression(input, target, None), reduction, size_average, reduce)


@rule("F.huber_loss")
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: object = "mean",
    delta: object = 1.0,
    weight: MaybeTensor = None,
) -> Tensor:
    loss = _regression(input, target, weight)
    dtype = loss.dtype if loss.dtype is input.dtype else ANY_DTYPE
    return reduced(loss.new(dtype=dtype, layout=loss.layout), reduction)


def _regression(input: Tensor, target: Tensor, weight: MaybeTensor) -> Tensor:
    if isinstance(weight, Tensor) and input.rank is not None:
        require_shape(weight, input.shape, codes.LOSS_TARGET)
    loss = compared(input, target, weight, regression=True)
    if any(
        tensor.dtype is not loss.dtype and tensor.rank in (0, None) for tensor in (input, target)
    ):
        # Both are expanded first, so a 0-d operand counts as much as the other.
        dtype = promote(promote(input.dtype, target.dtype), loss.dtype)
        return loss.new(dtype=dtype, layout=loss.layout)
    return loss


@rule("F.binary_cross_entropy")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: MaybeTensor = None,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    loss = _binary(input, target, tensors_among(weight))
    require(
        not dtypes_clash(input.dtype, target.dtype),
        codes.DTYPE_MISMATCH,
        lambda: f"{target.name}, the target, is {target.dtype} but {input.name} is {input.dtype}",
        "convert the target with .to(dtype), or .float() for labels",
    )
    return reduced(loss, reduction, size_average, reduce)


@rule("F.binary_cross_entropy_with_logits")
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: MaybeTensor = None,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
    pos_weight: MaybeTensor = None,
) -> Tensor:
    loss = _binary(input, target, tensors_among(weight, pos_weight))
    require(
        target.dtype.kind not in (Kind.BOOL, Kind.INTEGER),
        codes.DTYPE_MISMATCH,
        lambda: f"{target.name}, the target, is {target.dtype} but must hold probabilities",
        "convert it with .float()",
    )
    dtype = target.dtype if input.dtype is target.dtype else of_kind(target.dtype.kind)
    return reduced(loss.new(dtype=dtype, layout=loss.layout), reduction, size_average, reduce)


def _binary(input: Tensor, target: Tensor, weights: list[Tensor]) -> Tensor:
    dims = require_same_shape(input, target)
    for weight in weights:
        if not is_empty(input) and set(weight.dims) != {1}:
            require_expandable(weight, dims, codes.LOSS_TARGET)
    return Tensor(dims, input.dtype, contiguous_if_all_are(input, target))


@rule("F.kl_div")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
    log_target: object = False,
) -> Tensor:
    for operand in (input, target):
        require_kind(operand, Kind.FLOAT)
    reduction = "sum" if reduction == "batchmean" else reduction
    return reduced(compared(input, target), reduction, size_average, reduce)


@rule("F.poisson_nll_loss")
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: object = True,
    full: object = False,
    size_average: object = None,
    eps: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    return reduced(compared(input, target), reduction, size_average, reduce)


@rule("F.gaussian_nll_loss")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: object,
    full: object = False,
    eps: object = None,
    reduction: object = "mean",
) -> Tensor:
    loss = compared(input, target)
    if isinstance(var, Tensor) and var.rank is not None and input.rank is not None:
        is_short = var.rank == input.rank - 1
        pairs = list(zip(var.shape, input.shape, strict=False))
        others = [size for size, full in pairs if equal(size, full) is False]
        fits = var.rank == input.rank and (equal(total(others), 1) is not False or not others)
        require(
            not others if is_short else fits,
            codes.LOSS_TARGET,
            lambda: f"{in_role('variance', var)} does not fit {input}",
            "it needs the input's shape, with at most one axis of size 1 or the last one left out",
        )
    is_plain = isinstance(var, float) or (isinstance(var, Tensor) and var.dtype is loss.dtype)
    layout = contiguous_if_all_are(loss, *tensors_among(var))
    return reduced(loss.new(dtype=loss.dtype if is_plain else ANY_DTYPE, layout=layout), reduction)


@rule("F.soft_margin_loss")
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    require_expandable(target, input.dims, codes.LOSS_TARGET)
    return reduced(input.new(layout=contiguous_if_all_are(input)), reduction, size_average, reduce)


@rule("F.hinge_embedding_loss")
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: object = 1.0,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    loss = compared(input, target)
    loss = loss.new(dtype=floating_dtype(input), layout=loss.layout)
    return reduced(loss, reduction, size_average, reduce)


@rule("F.multilabel_soft_margin_loss")
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: MaybeTensor = None,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    require_min_rank(input, 1, codes.LAYER_RANK)
    each = compared(input, target, weight)
    if input.rank is None or each.rank is None:
        loss = unknown_tensor(each.dtype)
    else:
        dims = each.shape[: input.rank - 1] + each.shape[input.rank :]
        loss = Tensor(dims, each.dtype)
    return reduced(loss, reduction, size_average, reduce)
