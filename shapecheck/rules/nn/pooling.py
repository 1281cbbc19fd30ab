"""Pooling with fixed, adaptive and fractional windows, and unpooling."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import (
    MaybeTensor,
    is_single,
    items,
    per_axis,
    require_at_least,
    setting,
    truth,
)
from shapecheck.rules.nn.formats import channels_last_kept, format_kept
from shapecheck.rules.nn.operands import require_image, require_integer_indices
from shapecheck.rules.nn.resampling import scaled
from shapecheck.rules.nn.windows import Window, slide, tidy, windows_of
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_min_rank, require_shape
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.facts import exceeds
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import UndecidedError, Unknown

Pooled = Tensor | tuple[Tensor, Tensor]


def _register(spatial: int) -> None:
    def aliased(name: str) -> str:
        return f"F.{name}{spatial}d" + f" torch.{name}1d" * (spatial == 1)

    @rule(f"F.max_pool{spatial}d torch.max_pool{spatial}d")
    def max_pool(
        input: Tensor,
        kernel_size: object,
        stride: object = None,
        padding: object = 0,
        dilation: object = 1,
        ceil_mode: object = False,
        return_indices: object = False,
    ) -> Pooled:
        windows = _windows(spatial, kernel_size, stride, padding, dilation)
        return _with_indices(_pool(input, windows, ceil_mode), return_indices)

    @rule(f"F.max_pool{spatial}d_with_indices")
    def max_pool_with_indices(
        input: Tensor,
        kernel_size: object,
        stride: object = None,
        padding: object = 0,
        dilation: object = 1,
        ceil_mode: object = False,
        return_indices: object = False,
    ) -> Pooled:
        return max_pool(input, kernel_size, stride, padding, dilation, ceil_mode, True)

    @rule(aliased("avg_pool"))
    def avg_pool(
        input: Tensor,
        kernel_size: object,
        stride: object = None,
        padding: object = 0,
        ceil_mode: object = False,
        count_include_pad: object = True,
        divisor_override: object = None,
    ) -> Tensor:
        windows = _windows(spatial, kernel_size, stride, padding)
        result = _pool(input, windows, ceil_mode)
        if spatial == 3:  # this kernel alone wants the window to fit without the padding
            slide(input, [Window(window.kernel, 1) for window in windows])
        return result

    @rule(f"F.lp_pool{spatial}d")
    def lp_pool(
        input: Tensor,
        norm_type: object,
        kernel_size: object,
        stride: object = None,
        ceil_mode: object = False,
    ) -> Tensor:
        result = _pool(input, _windows(spatial, kernel_size, stride), ceil_mode)
        dtype = input.dtype if to_floating(input.dtype) is input.dtype else ANY_DTYPE
        return result.new(dtype=dtype, layout=result.layout)

    @rule(aliased("adaptive_avg_pool"))
    def adaptive_avg_pool(input: Tensor, output_size: object) -> Tensor:
        wanted = _output_size(output_size, spatial)
        if spatial > 1 and not any(_is_not_one(size) for size in wanted):
            require_min_rank(input, spatial, codes.LAYER_RANK)  # a plain mean, of any rank
        else:
            require_image(input, spatial, usually_batched=spatial > 1)
        return _adapted(input, wanted)

    @rule(f"F.adaptive_max_pool{spatial}d")
    def adaptive_max_pool(
        input: Tensor, output_size: object, return_indices: object = False
    ) -> Pooled:
        require_image(input, spatial, usually_batched=spatial > 1)
        return _with_indices(_adapted(input, _output_size(output_size, spatial)), return_indices)

    @rule(f"F.adaptive_max_pool{spatial}d_with_indices")
    def adaptive_max_pool_with_indices(
        input: Tensor, output_size: object, return_indices: object = False
    ) -> Pooled:
        return adaptive_max_pool(input, output_size, True)

    @rule(f"F.max_unpool{spatial}d")
    def max_unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: object,
        stride: object = None,
        padding: object = 0,
        output_size: object = None,
    ) -> Tensor:
        require_image(input, spatial, usually_batched=spatial > 1)
        require_integer_indices(indices, INT64)
        if input.rank is not None:
            require_shape(indices, input.shape, codes.INDEX_SIZE)
        kernels = per_axis(kernel_size, spatial, "kernel_size")
        strides = kernels if stride is None else per_axis(stride, spatial, "stride")
        windows = windows_of(kernels, strides, per_axis(padding, spatial, "padding"))
        return _resized(input, _unpooled_sizes(input, windows, output_size))


def _register_fractional(spatial: int) -> None:
    @rule(f"F.fractional_max_pool{spatial}d")
    def fractional_max_pool(
        input: Tensor,
        kernel_size: object,
        output_size: object = None,
        output_ratio: object = None,
        return_indices: object = False,
        _random_samples: MaybeTensor = None,
    ) -> Pooled:
        require_image(input, spatial)
        own = input.known_tail[-spatial:]
        if output_size is None:
            ratios = items(output_ratio) or [output_ratio] * spatial
            if len(ratios) != spatial:
                raise UndecidedError
            sizes = [scaled(size, ratio, least=0) for size, ratio in zip(own, ratios, strict=True)]
        else:
            given = per_axis(output_size, spatial, "output_size", least=0)
            sizes = [opaque() if size is None else size for size in given]
        kernels = per_axis(kernel_size, spatial, "kernel_size")
        for size, wanted, kernel in zip(own, sizes, kernels, strict=True):
            if kernel is not None and exceeds(wanted + kernel - (spatial == 2), size):
                refuse(
                    codes.WINDOW_SIZE,
                    f"{show_size(wanted)} windows of size {show_size(kernel)} do not fit {input}",
                )
        return _with_indices(Tensor((*input.dims[:-spatial], *sizes), input.dtype), return_indices)

    @rule(f"F.fractional_max_pool{spatial}d_with_indices")
    def fractional_max_pool_with_indices(
        input: Tensor,
        kernel_size: object,
        output_size: object = None,
        output_ratio: object = None,
        return_indices: object = False,
        _random_samples: MaybeTensor = None,
    ) -> Pooled:
        return fractional_max_pool(input, kernel_size, output_size, output_ratio, True)


for _spatial in (1, 2, 3):
    _register(_spatial)
for _spatial in (2, 3):
    _register_fractional(_spatial)


def _windows(
    spatial: int,
    kernel_size: object,
    stride: object,
    padding: object = 0,
    dilation: object = 1,
) -> list[Window]:
    kernels = per_axis(kernel_size, spatial, "kernel_size", least=1)
    is_default = stride is None or items(stride) == ()
    return windows_of(
        kernels,
        kernels if is_default else per_axis(stride, spatial, "stride", least=1),
        per_axis(padding, spatial, "padding", least=0),
        per_axis(dilation, spatial, "dilation", least=1),
    )


def _pool(input: Tensor, windows: list[Window], ceil_mode: object) -> Tensor:
    # A 1-d pool is often run over the features of a plain matrix.
    require_image(input, len(windows), usually_batched=len(windows) > 1)
    for kernel, _, padding, _ in windows:
        if kernel is not None and padding and exceeds(2 * padding, kernel):
            refuse(
                codes.WINDOW_SIZE,
                f"padding {show_size(padding)} exceeds half the kernel size {show_size(kernel)}",
            )
    return _resized(input, slide(input, windows, truth(ceil_mode)), keeps_format=True)


def _resized(input: Tensor, sizes: Sequence[Size], keeps_format: bool = False) -> Tensor:
    front = input.dims[: -len(sizes)]
    dims = (*front, *sizes)
    kept = channels_last_kept(input, dims) if keeps_format and len(sizes) == 2 else None
    return Tensor(dims, input.dtype, kept or format_kept(input, dims, max(len(front) - 1, 0)))


def _with_indices(result: Tensor, return_indices: object) -> Pooled:
    wanted = truth(return_indices)
    if wanted is None:
        raise UndecidedError
    return (result, result.new(dtype=INT64, layout=result.layout)) if wanted else result


def _output_size(output_size: object, spatial: int) -> Sequence[object]:
    if is_single(output_size):
        return [output_size] * spatial
    given = items(output_size)
    if given is None:
        return [Unknown() for _ in range(spatial)]
    require(
        len(given) == spatial,
        codes.INVALID_ARGUMENT,
        lambda: f"output_size has {len(given)} values but needs {spatial}",
    )
    return given


def _is_not_one(size: object) -> bool:
    return isinstance(size, int) and size != 1


def _adapted(input: Tensor, wanted: Sequence[object]) -> Tensor:
    sizes = []
    for own, given in zip(input.known_tail[-len(wanted) :], wanted, strict=True):
        is_vague = isinstance(given, Unknown) and not given.is_number  # None keeps the axis
        size = own if given is None else None if is_vague else setting(given)
        require_at_least(size, 0, "output_size")
        sizes.append(opaque() if size is None else size)
    return _resized(input, sizes)


def _unpooled_sizes(input: Tensor, windows: list[Window], output_size: object) -> list[Size]:
    spatial, given = len(windows), items(output_size)
    require(
        given is None or len(given) in (spatial, spatial + 2),
        codes.INVALID_ARGUMENT,
        lambda: f"output_size must have {spatial} or {spatial + 2} values",
    )
    sizes = []
    for axis, window in enumerate(windows, -spatial):
        own = input.known_tail[axis]
        usual = window.span(own)
        size = usual if output_size is None else setting(given[axis]) if given else None
        require_at_least(size, 0, "the unpooled size")
        stride = window.stride
        if given and size is not None and usual is not None and stride is not None:
            if exceeds(size + 1, usual + stride) or exceeds(usual - stride + 1, size):
                refuse(
                    codes.WINDOW_SIZE,
                    f"{input} unpools to about {show_size(usual)} at dim {axis}, "
                    f"but output_size asks for {show_size(size)}",
                )
            sizes.append(size)
        else:
            sizes.append(tidy(size, own, least=0))
    return sizes
