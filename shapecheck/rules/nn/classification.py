"""Losses whose target names classes."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import MaybeTensor, items
from shapecheck.rules.nn.formats import contiguous_if_all_are
from shapecheck.rules.nn.linear import require_features
from shapecheck.rules.nn.losses import floating_dtype, reduced
from shapecheck.rules.nn.operands import (
    has_rank_among,
    in_role,
    is_empty,
    refuse_rank,
    require_batch_or_single,
    require_indices_below,
    require_integer_indices,
    shared_dtype,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_min_rank, require_shape
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, UINT8, Kind
from shapecheck.tensors.facts import agree, differs, equal
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_dims, show_size, unknown_tensor


@rule("F.cross_entropy")
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: MaybeTensor = None,
    size_average: object = None,
    ignore_index: object = -100,
    reduce: object = None,
    reduction: object = "mean",
    label_smoothing: object = 0.0,
) -> Tensor:
    require_min_rank(input, 1, codes.LAYER_RANK)
    kind = target.dtype.kind
    is_alike = _is_alike(input, target)
    if kind is Kind.FLOAT and is_alike is not False:
        loss = _against_probabilities(input, target, weight)
    elif is_alike and kind is not None:
        refuse(
            codes.LOSS_TARGET,
            f"{in_role('target', target)} is shaped like probabilities for {input} "
            f"but is {target.dtype}",
            "pass class indices, as from .argmax(1), or convert one-hot targets with .float()",
        )
    elif kind is not None or is_alike is False:
        loss = _against_indices(input, target, weight, ignore_index)
    else:
        loss = _each_example(input, weight).new(dtype=ANY_DTYPE)
    return reduced(loss, reduction, size_average, reduce)


@rule("F.nll_loss")
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: MaybeTensor = None,
    size_average: object = None,
    ignore_index: object = -100,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    require_min_rank(input, 1, codes.LAYER_RANK)
    loss = _against_indices(input, target, weight, ignore_index)
    return reduced(loss, reduction, size_average, reduce)


def _is_alike(input: Tensor, target: Tensor) -> bool | None:
    if input.dims == target.dims:
        return True
    pairs = list(zip(reversed(input.known_tail), reversed(target.known_tail), strict=False))
    if any(differs(*pair) for pair in pairs):
        return False
    if input.rank is None or target.rank is None:
        return None
    return input.rank == target.rank and (all(equal(*pair) for pair in pairs) or None)


def _split_classes(shape: Shape) -> tuple[Size, Shape]:
    """The number of classes, and the shape of one label for each example."""
    return (shape[0], ()) if len(shape) == 1 else (shape[1], (shape[0], *shape[2:]))


def _each_example(input: Tensor, weight: MaybeTensor) -> Tensor:
    if input.rank is None:
        return unknown_tensor(input.dtype)
    classes, examples = _split_classes(input.shape)
    if isinstance(weight, Tensor) and weight.rank is not None:
        require(
            agree(weight.numel, classes),
            codes.LOSS_TARGET,
            lambda: (
                f"{weight} must hold a weight for each of {show_size(classes)} classes of {input}"
            ),
        )
    return Tensor(examples, input.dtype)


def _against_probabilities(input: Tensor, target: Tensor, weight: MaybeTensor) -> Tensor:
    if input.rank is not None:
        require_shape(target, input.shape, codes.LOSS_TARGET)
    elif target.rank is not None:
        require_shape(input, target.shape, codes.LOSS_TARGET)
    dtype = floating_dtype(input, target, weight)
    return _each_example(input, weight).new(dtype=dtype)


def _against_indices(
    input: Tensor, target: Tensor, weight: MaybeTensor, ignore_index: object
) -> Tensor:
    if input.rank is None and (target.rank or 0) > 1:
        input.has_rank(target.ndim + 1)
    if input.rank is not None:
        classes, examples = _split_classes(input.shape)
        if not examples and target.rank != 0:
            examples = (1,) if target.rank is not None else ()
        if examples and not (
            target.has_rank(len(examples)) and all(map(agree, target.shape, examples))
        ):
            refuse(
                codes.LOSS_TARGET,
                f"{input} needs class indices of shape {show_dims(_split_classes(input.shape)[1])} "
                f"but the target is {target}",
                _target_help(input, target),
            )
        require_indices_below(target, classes, "classes", ignore_index)
    if not is_empty(input):
        require_integer_indices(target, INT64, UINT8, code=codes.DTYPE_MISMATCH)
        shared_dtype(input, weight)
    return _each_example(input, weight)


def _target_help(input: Tensor, target: Tensor) -> str:
    shape, labels = input.shape, target.known_tail
    examples = _split_classes(shape)[1]
    if len(shape) > 2 and labels == shape[:-1]:
        return "the classes must be on dim 1: use .movedim(-1, 1), or flatten both"
    if len(labels) > len(examples) and [n for n in labels if n != 1] == [
        n for n in examples if n != 1
    ]:
        return "drop the target's axis of size 1 with .squeeze"
    if labels == shape:
        return "turn one-hot targets into indices with .argmax(1)"
    if len(labels) == len(examples) == 1:
        return "the batch sizes differ: look for a view or reshape that changed the first axis"
    return "the input is (batch, classes, ...) and the target is (batch, ...)"


@rule("F.linear_cross_entropy")
def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: MaybeTensor = None,
    weight: MaybeTensor = None,
    reduction: object = "mean",
    ignore_index: object = None,
    label_smoothing: object = 0.0,
    options: object = None,
) -> Tensor:
    require_batch_or_single(input, 1, "features", linear_weight, usually_batched=False)
    require_min_rank(linear_weight, 2, codes.LAYER_SETUP)
    *outputs, features = linear_weight.shape
    require_features(input, features, linear_weight)
    if isinstance(linear_bias, Tensor):
        require_shape(linear_bias, outputs, codes.LAYER_SETUP)
    if len(outputs) > 1 and not input.has_rank(2):
        refuse_rank(input, [2], "(batch, features)", linear_weight)
    logits = Tensor((*input.dims[:-1], *outputs), shared_dtype(input, linear_weight))
    ignored = -100 if ignore_index is None else ignore_index
    return cross_entropy(logits, target, weight, ignore_index=ignored, reduction=reduction)


@rule("F.multi_margin_loss")
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: object = 1,
    margin: object = 1.0,
    weight: MaybeTensor = None,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    batch, classes = _scores(input)
    require(
        has_rank_among(target, (0, 1)) and (target.rank is None or agree(target.numel, batch)),
        codes.LOSS_TARGET,
        lambda: f"{in_role('target', target)} must hold one class index for each row of {input}",
    )
    if isinstance(weight, Tensor):
        require_shape(weight, [classes], codes.LOSS_TARGET)
    if not is_empty(input):
        require_integer_indices(target, INT64, code=codes.DTYPE_MISMATCH)
    return reduced(Tensor(target.dims, input.dtype), reduction, size_average, reduce)


@rule("F.multilabel_margin_loss")
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    _, classes = _scores(input)
    if input.ndim == 2:
        require_shape(target, input.shape, codes.LOSS_TARGET)
    else:
        require(
            has_rank_among(target, (0, 1)) and agree(target.numel, classes),
            codes.LOSS_TARGET,
            lambda: f"{in_role('target', target)} must have the same shape as {input}",
        )
    if not is_empty(input):
        require_integer_indices(target, INT64, code=codes.DTYPE_MISMATCH)
    return reduced(Tensor(input.shape[:-1], input.dtype), reduction, size_average, reduce)


def _scores(input: Tensor) -> Shape:
    """The numbers of examples and of classes."""
    if not has_rank_among(input, (0, 1, 2)):
        refuse_rank(input, (1, 2), "(batch, classes)")
    return (1, 1, *input.shape)[-2:]


@rule("F.ctc_loss")
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: object,
    target_lengths: object,
    blank: object = 0,
    reduction: object = "mean",
    zero_infinity: object = False,
) -> Tensor:
    if not has_rank_among(log_probs, (2, 3)):
        refuse_rank(log_probs, (2, 3), "(time, batch, classes)")
    require(
        has_rank_among(targets, (1, 2)),
        codes.LOSS_TARGET,
        lambda: f"{in_role('targets', targets)} must be (batch, length), or flat",
    )
    if log_probs.rank is None:
        return reduced(unknown_tensor(log_probs.dtype), reduction)
    batch = log_probs.shape[1] if log_probs.rank == 3 else 1
    counts = {"input_lengths": _count(input_lengths), "target_lengths": _count(target_lengths)}
    counts["targets"] = targets.shape[0] if targets.rank == 2 else None
    for name, count in counts.items():
        if count is not None and not agree(count, batch):
            refuse(
                codes.LOSS_TARGET,
                f"{name} is for {show_size(count)} sequences "
                f"but {log_probs} has {show_size(batch)}",
                "the input is (time, batch, classes): transpose it if the batch comes first",
            )
    loss = Tensor(log_probs.shape[1:-1], log_probs.dtype, contiguous_if_all_are(log_probs))
    return reduced(loss, reduction)


def _count(lengths: object) -> Size | None:
    if isinstance(lengths, Tensor):
        return None if lengths.rank is None else lengths.numel
    given = items(lengths)
    return None if given is None else len(given)
