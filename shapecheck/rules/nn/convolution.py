"""Convolutions and their transposes."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import (
    MaybeTensor,
    Setting,
    items,
    per_axis,
    require_at_least,
    require_choice,
    setting,
)
from shapecheck.rules.nn.formats import channels_last_kept, either_format
from shapecheck.rules.nn.operands import (
    is_empty,
    require_channels,
    require_image,
    require_same_precision,
    shared_dtype,
)
from shapecheck.rules.nn.windows import Window, slide, tidy, windows_of
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_rank, require_shape
from shapecheck.tensors.facts import at_most, divisible, equal, exceeds, resolve
from shapecheck.tensors.layout import CONTIGUOUS
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size


def _register(spatial: int) -> None:
    @rule(f"F.conv{spatial}d torch.conv{spatial}d")
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: MaybeTensor = None,
        stride: object = 1,
        padding: object = 0,
        dilation: object = 1,
        groups: object = 1,
    ) -> Tensor:
        count = _require_operands(input, weight, groups, spatial)
        out_channels, each = weight.shape[:2]
        require_channels(input, -spatial - 1, each * count, weight, "in_channels")
        require_choice(padding, ("same", "valid"), "padding")
        amounts = 0 if isinstance(padding, str) else padding
        windows = _windows(weight, stride, amounts, dilation, least_dilation=1)
        if padding == "same":
            require(
                not any(w.stride is not None and equal(w.stride, 1) is False for w in windows),
                codes.INVALID_ARGUMENT,
                lambda: "padding='same' needs a stride of 1",
                "give the padding as a number",
            )
            sizes = list(input.known_tail[-spatial:])
        else:
            sizes = slide(input, windows)
        return _result(input, weight, bias, out_channels, sizes)

    @rule(f"F.conv_transpose{spatial}d torch.conv_transpose{spatial}d")
    def conv_transpose(
        input: Tensor,
        weight: Tensor,
        bias: MaybeTensor = None,
        stride: object = 1,
        padding: object = 0,
        output_padding: object = 0,
        groups: object = 1,
        dilation: object = 1,
    ) -> Tensor:
        out_channels = _transposed_channels(input, weight, groups, spatial)
        windows = _windows(weight, stride, padding, dilation)
        extras = per_axis(output_padding, spatial, "output_padding", least=0)
        sizes = [
            _grown(input, size, window, extra)
            for size, window, extra in zip(
                input.known_tail[-spatial:], windows, extras, strict=True
            )
        ]
        return _result(input, weight, bias, out_channels, sizes)


for _spatial in (1, 2, 3):
    _register(_spatial)


@rule("_shapecheck.conv_transpose_to")
def conv_transpose_to(
    input: Tensor,
    output_size: object,
    spatial: int,
    weight: Tensor,
    bias: MaybeTensor,
    stride: object,
    padding: object,
    groups: object,
    dilation: object,
) -> Tensor:
    """A transposed convolution that picks its output padding so as to give `output_size`."""
    out_channels = _transposed_channels(input, weight, groups, spatial)
    given = items(output_size)
    require(
        given is None or input.rank is None or len(given) in (spatial, input.rank),
        codes.INVALID_ARGUMENT,
        lambda: f"output_size must give the last {spatial} sizes or all sizes for {input}",
    )
    sizes: list[Size] = []
    for axis, window in enumerate(_windows(weight, stride, padding, dilation), -spatial):
        wanted = setting(given[axis]) if given and len(given) >= spatial else None
        least = window.span(input.known_tail[axis])
        if wanted is not None and least is not None and window.stride is not None:
            most = least + window.stride - 1
            if exceeds(least, wanted) or exceeds(wanted, most):
                refuse(
                    codes.WINDOW_SIZE,
                    f"{input} can grow to between {show_size(least)} and {show_size(most)} "
                    f"at dim {axis}, but output_size asks for {show_size(wanted)}",
                )
        sizes.append(opaque() if wanted is None else wanted)
    return _result(input, weight, bias, out_channels, sizes)


@rule("F.conv_tbc torch.conv_tbc")
def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: Size = 0) -> Tensor:
    """A convolution over (time, batch, channels), with a weight of (kernel, in, out)."""
    require_rank(input, 3, codes.LAYER_RANK)
    require_rank(weight, 3, codes.LAYER_SETUP)
    (length, batch, _), (kernel, in_channels, out_channels) = input.shape, weight.shape
    require_channels(input, -1, in_channels, weight, "in_channels")
    require_shape(bias, [out_channels], codes.LAYER_SETUP)
    return input.new((length + 2 * pad - kernel + 1, batch, out_channels))


def _require_operands(input: Tensor, weight: Tensor, groups: object, spatial: int) -> Size:
    """Check the ranks, and give the number of groups."""
    require_rank(weight, spatial + 2, codes.LAYER_SETUP)
    require_image(input, spatial, weight)
    count = setting(groups)
    require_at_least(count, 1, "groups")
    if count is None:
        return opaque()
    require(
        count == 1 or (divisible(weight.shape[0], count) is not False and weight.shape[0] != 0),
        codes.LAYER_SETUP,
        lambda: f"the first size of {weight} is not a multiple of groups={show_size(count)}",
    )
    return count


def _transposed_channels(input: Tensor, weight: Tensor, groups: object, spatial: int) -> Size:
    count = _require_operands(input, weight, groups, spatial)
    require_channels(input, -spatial - 1, weight.shape[0], weight, "in_channels")
    return weight.shape[1] * count


def _windows(
    weight: Tensor, stride: object, padding: object, dilation: object, least_dilation: int = 0
) -> list[Window]:
    kernel = [resolve(size) for size in weight.shape[2:]]
    return windows_of(
        kernel,
        per_axis(stride, len(kernel), "stride", least=1),
        per_axis(padding, len(kernel), "padding"),  # layers that pad by copying may crop
        per_axis(dilation, len(kernel), "dilation", least_dilation),
    )


def _grown(input: Tensor, size: Size, window: Window, extra: Setting) -> Size:
    span = window.span(resolve(size))
    if span is None or extra is None:
        return opaque(least=0)
    if not is_empty(input):
        require(
            not all(step and at_most(step, extra) for step in (window.stride, window.dilation)),
            codes.INVALID_ARGUMENT,
            lambda: f"output_padding is {show_size(extra)} but must be less than the stride",
        )
    require(
        not exceeds(0, span + extra),
        codes.WINDOW_SIZE,
        lambda: f"the padding takes away more than the transposed convolution makes of {input}",
    )
    return tidy(span + extra, resolve(size), least=0)


def _result(
    input: Tensor, weight: Tensor, bias: MaybeTensor, channels: Size, sizes: list[Size]
) -> Tensor:
    if isinstance(bias, Tensor) and bias.dims != (channels,):
        require_shape(bias, [channels], codes.LAYER_SETUP)
    batch = input.dims[: -len(sizes) - 1]
    has_no_channels = input.dims[len(batch)] == 0  # then neither has the result
    dims = (*batch, 0 if has_no_channels else channels, *sizes)
    is_known = input.layout == CONTIGUOUS == weight.layout
    layout = CONTIGUOUS if is_known else either_format(dims, len(batch))
    if len(sizes) == 2 and not is_empty(input):
        layout = channels_last_kept(input, dims) or layout
    require_same_precision(input, weight)
    return Tensor(dims, shared_dtype(input, weight), layout)
