"""Normalisation."""

from __future__ import annotations

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import FLOATS, Draw
from shapecheck.executor.samples.nn.shared import (
    applied,
    image,
    in_each_rank,
    is_layer,
    layer,
    maybe,
)


def _channels_first(draw: Draw, least: int = 2) -> tuple[Operand, tuple[int]]:
    shape = draw.shape(least, 5)
    return draw.tensor(shape), (shape[1],)


@samples("F.layer_norm torch.layer_norm torch.native_layer_norm F.rms_norm torch.rms_norm")
@programs("nn.LayerNorm nn.RMSNorm")
def layer_norm(draw: Draw) -> Call:
    shape = draw.shape(1, 2)
    input = draw.tensor((*draw.shape(0, 3), *shape))
    if is_layer(draw):
        size = shape[-1] if draw.chance() else shape
        return applied(draw, input, size, **draw.some(elementwise_affine=draw.chance()))
    bias = [] if "rms" in draw.op else [maybe(draw, shape)]
    return call(input, shape, maybe(draw, shape), *bias, 1e-5)


@samples(
    "F.batch_norm F.instance_norm torch.batch_norm torch.instance_norm torch.native_batch_norm"
)
def batch_norm(draw: Draw) -> Call:
    input, shape = _channels_first(draw, 3 if "instance" in draw.op else 2)
    training, affine = draw.chance(), (maybe(draw, shape), maybe(draw, shape))
    is_tracked = not training or draw.chance()
    running = [draw.positive(shape).but(order=None, spacing=None) if is_tracked else None] * 2
    if ".nn." in draw.name:
        return call(input, *running, *affine, training)
    return call(input, *affine, *running, training, 0.1, 1e-5, *[False] * ("native" not in draw.op))


@programs(in_each_rank("nn.BatchNorm nn.InstanceNorm nn.LazyBatchNorm nn.LazyInstanceNorm"))
def batch_norm_layer(draw: Draw) -> Call:
    channels = draw.size()
    input = image(draw, channels, low=1, high=3)
    if draw.op.endswith("BatchNorm1d") and draw.chance():
        input = draw.tensor((draw.size(), channels))
    options = draw.some(affine=draw.chance(), track_running_stats=draw.chance())
    settings = call(*[channels] * ("Lazy" not in draw.op), **options)
    return layer(draw, settings, input, then=draw.one_of("", ".eval()"))


@programs("nn.SyncBatchNorm")
def sync_batch_norm(draw: Draw) -> Call:
    input, shape = _channels_first(draw)
    return layer(draw, call(*shape), input, then=".eval()")


@samples("F.group_norm torch.group_norm torch.native_group_norm")
@programs("nn.GroupNorm")
def group_norm(draw: Draw) -> Call:
    (batch, groups, each), sizes = draw.sizes(3, high=3), draw.shape(0, 3)
    channels = groups * each
    input = draw.tensor((batch, channels, *sizes), contiguous="native" in draw.op)
    if is_layer(draw):
        return applied(draw, input, groups, channels, **draw.some(affine=draw.chance()))
    affine = maybe(draw, (channels,)), maybe(draw, (channels,))
    if "native" in draw.op:
        return call(input, *affine, batch, channels, input.numel // batch // channels, groups, 1e-5)
    return call(input, groups, *affine)


@samples("F.local_response_norm")
@programs("nn.LocalResponseNorm nn.CrossMapLRN2d")
def local_response_norm(draw: Draw) -> Call:
    return applied(draw, draw.tensor(draw.shape(3, 4, low=2)), draw.one_of(1, 3))


@samples("F.normalize")
def normalize(draw: Draw) -> Call:
    input = draw.tensor(dtype=FLOATS)
    return call(
        input, **draw.some(p=1.0, dim=draw.one_of(draw.dim(input.ndim), draw.dims(input.ndim)))
    )
