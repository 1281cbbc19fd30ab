"""Pooling and unpooling."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    applied,
    image,
    in_each_rank,
    is_layer,
    layer,
    per_axis,
    spatial_rank,
)


@samples(in_each_rank("F.max_pool torch.max_pool F.avg_pool") + " torch.avg_pool1d")
@samples("F.max_pool1d_with_indices F.max_pool2d_with_indices F.max_pool3d_with_indices")
@programs(in_each_rank("nn.MaxPool nn.AvgPool"))
def pool(draw: Draw) -> Call:
    options = draw.some(
        stride=per_axis(draw, 1, 3), padding=per_axis(draw, 0, 1), ceil_mode=draw.chance(0.7)
    )
    if "max" in draw.op.lower():
        options |= draw.some(dilation=per_axis(draw, 1, 2))
        options |= draw.some(return_indices=draw.chance()) if ".nn." in draw.name else {}
    return applied(draw, image(draw), per_axis(draw, 1, 4), **options)


@samples(in_each_rank("F.lp_pool"))
@programs(in_each_rank("nn.LPPool"))
def lp_pool(draw: Draw) -> Call:
    options = draw.some(stride=per_axis(draw, 1, 3), ceil_mode=draw.chance())
    return applied(draw, image(draw), 2.0, draw.size(1, 3), **options)


@samples(in_each_rank("F.adaptive_avg_pool F.adaptive_max_pool") + " torch.adaptive_avg_pool1d")
@samples(" ".join(f"F.adaptive_max_pool{rank}d_with_indices" for rank in "123"))
@programs(in_each_rank("nn.AdaptiveAvgPool nn.AdaptiveMaxPool"))
def adaptive_pool(draw: Draw) -> Call:
    size: Any = draw.one_of(1, per_axis(draw, 1, 4))
    if spatial_rank(draw) > 1 and isinstance(size, tuple) and draw.chance(0.3):
        size = (None, *size[1:])
    options = draw.some(return_indices=draw.chance()) if "max" in draw.op.lower() else {}
    return applied(draw, image(draw, low=1), size, **options)


@samples(in_each_rank("F.fractional_max_pool", "23"))
@samples("F.fractional_max_pool2d_with_indices F.fractional_max_pool3d_with_indices")
@programs(in_each_rank("nn.FractionalMaxPool", "23"))
def fractional_pool(draw: Draw) -> Call:
    ratio = (draw.one_of(0.5, 0.3),) * spatial_rank(draw)
    options: dict[str, Any] = (
        {"output_size": per_axis(draw, 1, 4)} if draw.chance() else {"output_ratio": ratio}
    )
    options |= draw.some(return_indices=draw.chance())
    return applied(draw, image(draw, low=4), per_axis(draw, 1, 3), **options)


@samples(in_each_rank("F.max_unpool"))
@programs(in_each_rank("nn.MaxUnpool"))
def unpool(draw: Draw) -> Call:
    input = image(draw, low=1, high=4)
    indices = draw.index(input.shape, 1)
    settings = call(per_axis(draw, 2, 3), **draw.some(stride=2, padding=per_axis(draw, 0, 1)))
    sizes = [2 * size + draw.integer(0, 1) for size in input.shape[-spatial_rank(draw) :]]
    wanted = draw.some(output_size=sizes)
    if is_layer(draw):
        return layer(draw, settings, input, indices, **wanted)
    return call(input, indices, *settings.args, **settings.kwargs, **wanted)
