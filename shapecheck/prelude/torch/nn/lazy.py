"""Layers that take some of their sizes from their first input."""

from typing import Any

import _shapecheck

from .batchnorm import (
    BatchNorm1d,
    BatchNorm2d,
    BatchNorm3d,
    InstanceNorm1d,
    InstanceNorm2d,
    InstanceNorm3d,
)
from .conv import Conv1d, Conv2d, Conv3d
from .conv_transpose import ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
from .module import Module


class _Lazy(Module):
    """The first argument of the layer is an unknown size, which its first call then fixes."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(_shapecheck.lazy_size(), *args, **kwargs)


class _LazyConvTranspose(_Lazy):
    def __init__(
        self,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        whole_groups = out_channels // groups * groups  # torch rounds down, without a check
        super().__init__(
            whole_groups, kernel_size, stride, padding, output_padding, groups, *args, **kwargs
        )


class _LazyInstanceNorm(_Lazy):
    def __init__(
        self,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(eps, momentum, affine, track_running_stats, *args, **kwargs)


class LazyConv1d(_Lazy, Conv1d):
    pass


class LazyConv2d(_Lazy, Conv2d):
    pass


class LazyConv3d(_Lazy, Conv3d):
    pass


class LazyConvTranspose1d(_LazyConvTranspose, ConvTranspose1d):
    pass


class LazyConvTranspose2d(_LazyConvTranspose, ConvTranspose2d):
    pass


class LazyConvTranspose3d(_LazyConvTranspose, ConvTranspose3d):
    pass


class LazyBatchNorm1d(_Lazy, BatchNorm1d):
    pass


class LazyBatchNorm2d(_Lazy, BatchNorm2d):
    pass


class LazyBatchNorm3d(_Lazy, BatchNorm3d):
    pass


class LazyInstanceNorm1d(_LazyInstanceNorm, InstanceNorm1d):
    pass


class LazyInstanceNorm2d(_LazyInstanceNorm, InstanceNorm2d):
    pass


class LazyInstanceNorm3d(_LazyInstanceNorm, InstanceNorm3d):
    pass
