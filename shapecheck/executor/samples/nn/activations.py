"""Activations and dropout."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import FLOATS, Draw
from shapecheck.executor.samples.nn.shared import (
    applied,
    image,
    in_each_rank,
    is_layer,
    layer,
)


@samples("F.relu F.relu6 F.selu F.silu F.mish F.hardswish F.hardsigmoid F.elu F.celu F.leaky_relu")
@samples("F.hardtanh F.rrelu")
@programs("nn.ReLU nn.ReLU6 nn.SELU nn.SiLU nn.Mish nn.Hardswish nn.Hardsigmoid nn.ELU nn.CELU")
@programs("nn.LeakyReLU nn.Hardtanh nn.RReLU")
def maybe_in_place(draw: Draw) -> Call:
    return applied(draw, draw.tensor(dtype=FLOATS), **draw.some(inplace=draw.chance()))


@samples("F.softplus F.hardshrink F.softshrink hardshrink F.gelu F.logsigmoid torch.rrelu")
@samples("F.sigmoid F.tanh F.softsign F.tanhshrink torch.selu torch.celu F.gumbel_softmax")
@programs("nn.Softplus nn.Hardshrink nn.Softshrink nn.GELU nn.LogSigmoid nn.Sigmoid nn.Tanh")
@programs("nn.Softsign nn.Tanhshrink")
def plain(draw: Draw) -> Call:
    return applied(draw, draw.tensor(dtype=FLOATS))


@samples("F.relu_ F.elu_ F.selu_ F.celu_ F.leaky_relu_ F.hardtanh_ F.rrelu_")
def in_place(draw: Draw) -> Call:
    return call(draw.tensor())


@samples("F.leaky_relu F.elu")
def positional_inplace(draw: Draw) -> Call:
    return call(draw.tensor(), 0.2, draw.chance())


@samples("F.threshold torch.threshold")
@programs("nn.Threshold")
def threshold(draw: Draw) -> Call:
    return applied(draw, draw.tensor(), 0.5, 2)


@samples("F.gumbel_softmax")
@programs("nn.Softmax nn.LogSoftmax nn.Softmin")
def along_an_axis(draw: Draw) -> Call:
    input = draw.tensor()
    return applied(draw, input, dim=draw.dim(input.ndim))


@programs("nn.Softmax2d")
def softmax_2d(draw: Draw) -> Call:
    return applied(draw, image(draw))


@samples("F.glu")
@programs("nn.GLU")
def glu(draw: Draw) -> Call:
    shape = [2 * size for size in draw.shape(1, 3)]
    return applied(draw, draw.tensor(shape), **draw.some(dim=draw.dim(len(shape))))


@samples("F.prelu prelu")
@programs("nn.PReLU")
def prelu(draw: Draw) -> Call:
    input = draw.tensor()
    slopes = input.shape[1] if input.ndim > 1 and draw.chance() else 1
    return applied(draw, input, slopes if is_layer(draw) else draw.tensor([slopes]))


@samples(in_each_rank("F.dropout") + " F.dropout F.alpha_dropout F.feature_alpha_dropout")
@programs(in_each_rank("nn.Dropout") + " nn.Dropout nn.AlphaDropout nn.FeatureAlphaDropout")
def dropout(draw: Draw) -> Call:
    input = draw.tensor(draw.shape(2, 3) if "1d" in draw.op else draw.shape(1, 5))
    options = draw.some(p=draw.one_of(0.0, 0.3, 0.3, 1.0), inplace=draw.chance(0.3))
    if is_layer(draw):
        return layer(draw, call(**options), input, then=draw.one_of("", ".eval()"))
    return call(input, **options, **draw.some(training=draw.chance()))


@samples("torch.dropout torch.alpha_dropout torch.feature_dropout")
def native_dropout(draw: Draw) -> Call:
    return call(draw.tensor(draw.shape(2, 4)), 0.3, draw.chance())
