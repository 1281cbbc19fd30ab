"""Padding, interpolation, sampling, and moving pixels about."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    applied,
    image,
    in_each_rank,
    maybe_batch,
    spatial_rank,
)

LINEAR_MODES = {1: ("linear",), 2: ("bilinear", "bicubic"), 3: ("trilinear",)}


@samples("F.pad torch.constant_pad_nd")
def pad(draw: Draw) -> Call:
    count = draw.integer(1, 3)
    amounts = draw.sizes(2 * count, -1, 2)
    if draw.op != "pad" or draw.chance(0.4):
        return call(draw.tensor(draw.shape(count, 5), ("float32", "int64", "bool")), amounts)
    input = draw.tensor(draw.shape(count + 1, count + 2, low=2))
    return call(input, amounts, draw.one_of("reflect", "replicate", "circular"))


@programs(
    in_each_rank("nn.ConstantPad nn.ZeroPad nn.ReflectionPad nn.ReplicationPad nn.CircularPad")
)
def pad_layer(draw: Draw) -> Call:
    amounts = draw.one_of(draw.integer(0, 2), draw.sizes(2 * spatial_rank(draw), -1, 2))
    return applied(draw, image(draw, high=4), amounts, *[1.5] * ("Constant" in draw.op))


@samples("F.interpolate F.upsample F.upsample_nearest F.upsample_bilinear")
@programs("nn.Upsample nn.UpsamplingNearest2d nn.UpsamplingBilinear2d")
def interpolate(draw: Draw) -> Call:
    spatial = 2 if "ilinear" in draw.op else draw.integer(1, 3)
    factors = [draw.one_of(2, 2.0, 0.5, 1.5, 1.7, 3) for _ in range(spatial)]
    options: dict[str, Any] = draw.one_of(
        {"size": draw.size()},
        {"size": draw.sizes(spatial)},
        {"scale_factor": factors[0]},
        {"scale_factor": tuple(factors)},
    )
    if draw.op.lower() in ("interpolate", "upsample"):
        modes = ("nearest", "nearest-exact", "area", *LINEAR_MODES[spatial] * 2)
        options |= draw.some(mode=draw.choice(modes), align_corners=draw.one_of(None, None, True))
    return applied(draw, draw.tensor(draw.sizes(spatial + 2)), **options)


@samples("F.grid_sample torch.grid_sampler torch.grid_sampler_2d torch.grid_sampler_3d")
def grid_sample(draw: Draw) -> Call:
    spatial = spatial_rank(draw) if draw.op.endswith("d") else draw.integer(2, 3)
    input = draw.tensor(draw.sizes(spatial + 2))
    grid = draw.tensor((input.shape[0], *draw.sizes(spatial), spatial))
    if draw.op == "grid_sample":
        return call(input, grid, **draw.some(mode=draw.one_of("nearest", "bicubic")))
    return call(input, grid, 0, 0, False)


@samples("F.affine_grid")
def affine_grid(draw: Draw) -> Call:
    spatial = draw.integer(2, 3)
    size = draw.sizes(spatial + 2)
    return call(draw.tensor((size[0], spatial, spatial + 1)), size, draw.chance())


@samples("F.pixel_shuffle torch.pixel_shuffle F.pixel_unshuffle torch.pixel_unshuffle")
@programs("nn.PixelShuffle nn.PixelUnshuffle")
def pixel_shuffle(draw: Draw) -> Call:
    factor, channels, height, width = draw.sizes(4, high=3)
    sizes = (channels * factor * factor, height, width)
    if "unshuffle" in draw.op.lower():
        sizes = (channels, height * factor, width * factor)
    return applied(draw, draw.tensor((*draw.shape(0, 2), *sizes)), factor)


@samples("F.channel_shuffle torch.channel_shuffle")
@programs("nn.ChannelShuffle")
def channel_shuffle(draw: Draw) -> Call:
    batch, groups, each = draw.sizes(3, high=3)
    return applied(draw, draw.tensor((batch, groups * each, *draw.shape(1, 3))), groups)


@samples("F.unfold")
@programs("nn.Unfold")
def unfold(draw: Draw) -> Call:
    input = draw.tensor((*maybe_batch(draw), draw.size(1, 3), *draw.sizes(2, 3, 7)))
    options = draw.some(dilation=2, padding=draw.sizes(2, 0, 2), stride=draw.size(1, 3))
    return applied(draw, input, draw.one_of(2, draw.sizes(2, high=3)), **options)


@samples("F.fold")
@programs("nn.Fold")
def fold(draw: Draw) -> Call:
    (channels, kernel, stride, rows, columns), padding = draw.sizes(5, high=3), draw.integer(0, 1)
    size = tuple((count - 1) * stride + kernel - 2 * padding for count in (rows, columns))
    input = draw.tensor((*maybe_batch(draw), channels * kernel * kernel, rows * columns))
    return applied(draw, input, size, kernel, padding=padding, stride=stride)
