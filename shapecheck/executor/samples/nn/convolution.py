"""Convolutions and their transposes."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import Draw
from shapecheck.executor.samples.nn.shared import (
    image,
    in_each_rank,
    layer,
    maybe,
    per_axis,
    spatial_rank,
)


def _settings(draw: Draw) -> dict[str, Any]:
    settings = draw.some(
        stride=per_axis(draw, 1, 3), padding=per_axis(draw, 0, 2), dilation=per_axis(draw, 1, 2)
    )
    if "transpose" in draw.op.lower():
        settings |= draw.some(stride=2, output_padding=per_axis(draw, 0, 1))
    elif draw.chance(0.2):
        settings |= {"padding": draw.one_of("same", "valid"), "stride": 1}
    return settings


@samples(in_each_rank("F.conv torch.conv F.conv_transpose torch.conv_transpose"))
def convolution(draw: Draw) -> Call:
    groups, (each_in, each_out) = draw.one_of(1, 1, 2, 3), draw.sizes(2, high=3)
    inputs, outputs = groups * each_in, groups * each_out
    channels = (inputs, each_out) if "transpose" in draw.op else (outputs, each_in)
    weight = draw.tensor((*channels, *draw.sizes(spatial_rank(draw), high=3)))
    bias = maybe(draw, (outputs,))
    return call(image(draw, inputs), weight, bias, groups=groups, **_settings(draw))


@programs(in_each_rank("nn.Conv nn.ConvTranspose nn.LazyConv nn.LazyConvTranspose"))
def convolution_layer(draw: Draw) -> Call:
    groups = draw.one_of(1, 1, 2, 3)
    inputs, outputs = (groups * size for size in draw.sizes(2, high=3))
    channels = (outputs,) if "Lazy" in draw.op else (inputs, outputs)
    options = _settings(draw) | draw.some(bias=draw.chance())
    if "Transpose" not in draw.op and draw.chance(0.2):
        options["padding_mode"] = draw.one_of("reflect", "replicate", "circular")
    settings = call(*channels, per_axis(draw, 1, 3), groups=groups, **options)
    return layer(draw, settings, image(draw, inputs))


@programs(in_each_rank("nn.ConvTranspose"))
def transpose_to_a_size(draw: Draw) -> Call:
    input, spatial = image(draw, 2), spatial_rank(draw)
    sizes = [2 * size - draw.integer(0, 1) for size in input.shape[-spatial:]]
    front = [*input.shape[:-spatial]] * draw.chance()
    return layer(draw, call(2, 3, 3, 2, 1), input, output_size=front + sizes)


@samples("F.conv_tbc torch.conv_tbc")
def time_first(draw: Draw) -> Call:
    batch, kernel, inputs, outputs = draw.sizes(4, high=3)
    input, weight = (
        draw.tensor((draw.size(3), batch, inputs)),
        draw.tensor((kernel, inputs, outputs)),
    )
    return call(input, weight, draw.tensor([outputs]), draw.integer(0, 2))
