"""Distances between vectors, and the losses that rank or compare pairs."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.nn.arguments import truth
from shapecheck.rules.nn.formats import contiguous_if_all_are
from shapecheck.rules.nn.losses import floating_dtype, reduced
from shapecheck.rules.nn.operands import has_rank_among, in_role
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axis_of, require, require_kind, require_rank
from shapecheck.tensors.dtypes import Kind, of_kind
from shapecheck.tensors.tensor import Tensor, unknown_tensor


@rule("F.cosine_similarity torch.cosine_similarity")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: object = None) -> Tensor:
    both = _combined(x1, x2)
    if x1.dtype is not x2.dtype and not (x1.known_tail and x2.known_tail):
        both = both.new(dtype=of_kind(both.dtype.kind))  # here a tensor without axes can widen it
    return _without_axis(both, dim)


@rule("F.pairwise_distance torch.pairwise_distance")
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: object = 2.0, eps: object = None, keepdim: object = False
) -> Tensor:
    gaps, keeps = _combined(x1, x2), truth(keepdim)
    if keeps is None or (keeps and not gaps.known_tail):
        return unknown_tensor(gaps.dtype) if gaps.rank != 0 else gaps
    return gaps.new((*gaps.dims[:-1], 1)) if keeps else _without_axis(gaps, -1)


@rule("F.pdist torch.pdist")
def pdist(input: Tensor, p: object = 2.0) -> Tensor:
    require_rank(input, 2)
    require_kind(input, Kind.FLOAT)
    rows = input.shape[0]
    return input.new([rows * (rows - 1) // 2])


def _combined(*operands: Tensor) -> Tensor:
    return Tensor(broadcast(*operands), floating_dtype(*operands), contiguous_if_all_are(*operands))


def _without_axis(tensor: Tensor, dim: int) -> Tensor:
    if tensor.rank is None and not -len(tensor.known_tail) <= dim < 0:
        return unknown_tensor(tensor.dtype)
    axis = len(tensor.dims) + dim if tensor.rank is None else axis_of(tensor, dim)
    return tensor.new(tensor.dims[:axis] + tensor.dims[axis + 1 :], layout=tensor.layout)


def _require_one_rank(*operands: Tensor) -> None:
    rank = next((operand.rank for operand in operands if operand.rank is not None), None)
    require(
        rank is None or all(operand.has_rank(rank) for operand in operands),
        codes.LOSS_TARGET,
        lambda: f"{', '.join(map(str, operands))} must have the same number of axes",
    )


@rule("F.margin_ranking_loss")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: object = 0,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    _require_one_rank(input1, input2, target)
    return reduced(_combined(input1, input2, target), reduction, size_average, reduce)


@rule("F.cosine_embedding_loss")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: object = 0,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    _require_one_rank(input1, input2)
    ranks = (0, 1) if input1.rank is None else (input1.rank - 1,)
    require(
        input1.rank in (1, 2, None) and has_rank_among(target, ranks),
        codes.LOSS_TARGET,
        lambda: f"{in_role('target', target)} must hold one label for each row of {input1}",
        "the inputs are (batch, features) and the target is (batch,)",
    )
    similarity = cosine_similarity(input1, input2, -1)
    loss = similarity.new(broadcast(similarity, target), layout=contiguous_if_all_are(target))
    return reduced(loss, reduction, size_average, reduce)


@rule("F.triplet_margin_loss")
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: object = 1.0,
    p: object = 2,
    eps: object = None,
    swap: object = False,
    size_average: object = None,
    reduce: object = None,
    reduction: object = "mean",
) -> Tensor:
    _require_one_rank(anchor, positive, negative)
    loss = _combined(pairwise_distance(anchor, positive), pairwise_distance(anchor, negative))
    return reduced(loss, reduction, size_average, reduce)


@rule("F.triplet_margin_with_distance_loss")
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: object = None,
    margin: object = 1.0,
    swap: object = False,
    reduction: object = "mean",
) -> Tensor:
    if distance_function is None:
        return triplet_margin_loss(anchor, positive, negative, reduction=reduction)
    _require_one_rank(anchor, positive, negative)
    return reduced(unknown_tensor(), reduction)
