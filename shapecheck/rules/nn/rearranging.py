"""Operators that move pixels between channels, patches and places."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import per_axis, require_at_least
from shapecheck.rules.nn.formats import format_kept
from shapecheck.rules.nn.operands import is_empty, require_batch_or_single, require_image
from shapecheck.rules.nn.windows import Window, slide, windows_of
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_min_rank
from shapecheck.tensors.facts import agree, divides, resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque, product
from shapecheck.tensors.tensor import Tensor, show_size, unknown_tensor


@rule("F.pixel_shuffle torch.pixel_shuffle")
def pixel_shuffle(input: Tensor, upscale_factor: Size) -> Tensor:
    require_min_rank(input, 3, codes.LAYER_RANK)
    require_at_least(upscale_factor, 1, "upscale_factor")
    channels = _divided(input, -3, upscale_factor * upscale_factor, "channels")
    height, width = (size * upscale_factor for size in input.known_tail[-2:])
    return _rearranged(input, channels, height, width)


@rule("F.pixel_unshuffle torch.pixel_unshuffle")
def pixel_unshuffle(input: Tensor, downscale_factor: Size) -> Tensor:
    require_min_rank(input, 3, codes.LAYER_RANK)
    require_at_least(downscale_factor, 1, "downscale_factor")
    height = _divided(input, -2, downscale_factor, "height")
    width = _divided(input, -1, downscale_factor, "width")
    channels = input.known_tail[-3] * downscale_factor * downscale_factor
    if is_empty(input):
        return unknown_tensor(input.dtype)  # the CPU kernel hands an empty input back as it is
    return _rearranged(input, channels, height, width)


@rule("F.channel_shuffle torch.channel_shuffle")
def channel_shuffle(input: Tensor, groups: Size) -> Tensor:
    require_min_rank(input, 3, codes.LAYER_RANK)
    require_at_least(groups, 1, "groups")
    if input.rank is not None:
        _divided(input, 1, groups, "channels")
    return input.new(layout=format_kept(input, input.dims) if not is_empty(input) else OPAQUE)


def _divided(input: Tensor, axis: int, divisor: Size, name: str) -> Size:
    size = input.known_tail[axis]
    require(
        divides(divisor, size),
        codes.LAYER_FEATURES,
        lambda: (
            f"the {name} of {input}, {show_size(size)}, must be a multiple of {show_size(divisor)}"
        ),
    )
    return resolve(size) // resolve(divisor)


def _rearranged(input: Tensor, *sizes: Size) -> Tensor:
    dims = (*input.dims[:-3], *sizes)
    return input.new(dims, layout=format_kept(input, dims))


@rule("F.unfold")
def unfold(
    input: Tensor,
    kernel_size: object,
    dilation: object = 1,
    padding: object = 0,
    stride: object = 1,
) -> Tensor:
    require_image(input, 2)
    windows = _windows(kernel_size, dilation, padding, stride)
    values = input.known_tail[-3] * _patch_size(windows)
    return input.new((*input.dims[:-3], values, product(slide(input, windows))))


@rule("F.fold")
def fold(
    input: Tensor,
    output_size: object,
    kernel_size: object,
    dilation: object = 1,
    padding: object = 0,
    stride: object = 1,
) -> Tensor:
    require_batch_or_single(input, 2, "channels * kernel elements, patches")
    windows = _windows(kernel_size, dilation, padding, stride)
    sizes = [opaque() if size is None else size for size in per_axis(output_size, 2, "output_size")]
    channels = _divided(input, -2, _patch_size(windows), "values in a patch")
    result = input.new((*input.dims[:-2], channels, *sizes))
    patches = product(slide(result, windows))
    require(
        agree(input.known_tail[-1], patches),
        codes.WINDOW_SIZE,
        lambda: (
            f"the output takes {show_size(patches)} patches, which is not the last size of {input}"
        ),
    )
    return result


def _windows(
    kernel_size: object, dilation: object, padding: object, stride: object
) -> list[Window]:
    return windows_of(
        per_axis(kernel_size, 2, "kernel_size", least=1),
        per_axis(stride, 2, "stride", least=1),
        per_axis(padding, 2, "padding", least=0),
        per_axis(dilation, 2, "dilation", least=1),
    )


def _patch_size(windows: list[Window]) -> Size:
    return product(window.kernel or opaque() for window in windows)
