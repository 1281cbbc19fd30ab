"""Losses and distances."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, Operand, call, program
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    is_layer,
    layer,
    maybe,
    maybe_batch,
    reduction,
)


def _loss(draw: Draw, *inputs: Any, legacy: bool = True, **settings: Any) -> Call:
    settings |= reduction(draw, legacy)
    return layer(draw, call(**settings), *inputs) if is_layer(draw) else call(*inputs, **settings)


def _alike(draw: Draw, shape: tuple[int, ...]) -> Operand:
    return draw.probability(shape if draw.chance(0.7) else draw.broadcastable(shape))


@samples("F.mse_loss F.l1_loss F.smooth_l1_loss F.huber_loss F.kl_div F.poisson_nll_loss")
@samples("F.soft_margin_loss F.hinge_embedding_loss F.multilabel_soft_margin_loss")
@programs("nn.MSELoss nn.L1Loss nn.SmoothL1Loss nn.HuberLoss nn.KLDivLoss nn.PoissonNLLLoss")
@programs("nn.SoftMarginLoss nn.HingeEmbeddingLoss nn.MultiLabelSoftMarginLoss")
def elementwise(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    input = _alike(draw, shape)
    is_weighted = draw.op in ("mse_loss", "l1_loss", "huber_loss", "multilabel_soft_margin_loss")
    weight = draw.some(weight=draw.positive(input.shape)) if is_weighted else {}
    return _loss(draw, input, _alike(draw, shape), legacy="uber" not in draw.op, **weight)


@samples("F.binary_cross_entropy F.binary_cross_entropy_with_logits")
@programs("nn.BCELoss nn.BCEWithLogitsLoss")
def binary(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    weights = draw.some(weight=_alike(draw, shape))
    weights |= draw.some(pos_weight=_alike(draw, shape)) if "ogits" in draw.op else {}
    return _loss(draw, draw.probability(shape), draw.probability(shape), **weights)


@samples("F.gaussian_nll_loss")
@programs("nn.GaussianNLLLoss")
def gaussian(draw: Draw) -> Call:
    shape = draw.shape(1, 3)
    spread = draw.positive(draw.one_of(shape, shape[:-1], (*shape[:-1], 1)))
    variance = spread if draw.chance(0.9) else 0.5
    return _loss(draw, draw.tensor(shape), _alike(draw, shape), variance, legacy=False)


@samples("F.cross_entropy F.nll_loss")
@programs("nn.CrossEntropyLoss nn.NLLLoss nn.NLLLoss2d")
def classification(draw: Draw) -> Call:
    classes, examples = draw.size(), draw.shape(0, 3)
    shape = (*examples[:1], classes, *examples[1:])
    is_soft = "ntropy" in draw.op and draw.chance(0.3)
    target = draw.probability(shape) if is_soft else draw.index(examples, classes)
    options = draw.some(weight=draw.positive([classes]), ignore_index=draw.one_of(-1, 0, classes))
    return _loss(draw, draw.tensor(shape), target, **options)


@samples("F.linear_cross_entropy")
@programs("nn.LinearCrossEntropyLoss")
def linear_cross_entropy(draw: Draw) -> Call:
    (features, classes), batch = draw.sizes(2), maybe_batch(draw)
    extra = draw.shape(0, len(batch))
    input, target = draw.tensor((*batch, features)), draw.index((*batch, *extra), classes)
    options = draw.some(weight=draw.positive([classes])) | reduction(draw, legacy=False)
    if is_layer(draw):
        return layer(draw, call(features, classes, out_features=extra, **options), input, target)
    weight, bias = draw.tensor((classes, *extra, features)), maybe(draw, (classes, *extra))
    return call(input, weight, target, linear_bias=bias, **options)


@programs("nn.AdaptiveLogSoftmaxWithLoss")
def adaptive_softmax(draw: Draw) -> Call:
    batch, features = draw.size(), draw.size(4, 8)
    input, target = draw.tensor((batch, features)), draw.index([batch], 6)
    use = draw.one_of("(x, y).output", "(x, y).loss", ".log_prob(x)", ".predict(x)")
    return program(f"nn.{draw.op}(n, 6, [3]){use}", n=features, x=input, y=target)


@samples("F.multi_margin_loss F.multilabel_margin_loss")
@programs("nn.MultiMarginLoss nn.MultiLabelMarginLoss")
def margin(draw: Draw) -> Call:
    classes, batch = draw.size(), maybe_batch(draw)
    input = draw.tensor((*batch, classes))
    if "abel" in draw.op:
        return _loss(draw, input, draw.index(input.shape, classes))
    return _loss(
        draw, input, draw.index(batch, classes), **draw.some(weight=draw.positive([classes]))
    )


@samples("F.ctc_loss")
@programs("nn.CTCLoss")
def ctc(draw: Draw) -> Call:
    batch, steps, length = maybe_batch(draw), draw.size(3, 5), draw.size(1, 2)
    count = batch[0] if batch else 1
    targets = draw.index(draw.one_of((count, length), (count * length,)), 3, low=1)
    lengths: list[Any] = [[steps] * count, [length] * count]
    if draw.chance():
        lengths = [draw.literal(each) for each in lengths]
    return _loss(draw, draw.tensor((steps, *batch, 3)), targets, *lengths, legacy=False)


@samples("F.margin_ranking_loss F.triplet_margin_loss F.triplet_margin_with_distance_loss")
@programs("nn.MarginRankingLoss nn.TripletMarginLoss nn.TripletMarginWithDistanceLoss")
def triples(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    operands = [draw.tensor([1 if draw.chance(0.1) else size for size in shape]) for _ in range(3)]
    return _loss(draw, *operands, legacy="istance" not in draw.op)


@samples("F.cosine_embedding_loss")
@programs("nn.CosineEmbeddingLoss")
def cosine_embedding(draw: Draw) -> Call:
    shape = draw.shape(1, 2)
    return _loss(draw, draw.tensor(shape), draw.tensor(shape), draw.tensor(shape[:-1]))


@samples("F.cosine_similarity torch.cosine_similarity F.pairwise_distance torch.pairwise_distance")
@programs("nn.CosineSimilarity nn.PairwiseDistance")
def distance(draw: Draw) -> Call:
    shape = draw.shape(0, 4)
    inputs = _alike(draw, shape), _alike(draw, shape)
    is_cosine = "osine" in draw.op
    options = draw.some(dim=draw.dim(len(shape))) if is_cosine else draw.some(keepdim=draw.chance())
    return layer(draw, call(**options), *inputs) if is_layer(draw) else call(*inputs, **options)


@samples("F.pdist torch.pdist")
def pdist(draw: Draw) -> Call:
    return call(draw.tensor(draw.sizes(2)))
