"""Convolutions."""

from typing import Any

import _shapecheck
import torch.nn.functional as F

from .module import Module


class _ConvNd(Module):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any,
        padding: Any,
        dilation: Any,
        transposed: Any,
        output_padding: Any,
        groups: int,
        bias: Any,
        padding_mode: Any,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = kernel_size
        self.stride = stride
        self.padding = padding
        self.dilation = dilation
        self.transposed = transposed
        self.output_padding = output_padding
        self.groups = groups
        self.padding_mode = padding_mode
        self.weight = _shapecheck.filters(
            dtype, in_channels, out_channels, groups, transposed, kernel_size, device=device
        )
        self.bias = _shapecheck.parameter_if(bias, dtype, out_channels, device=device)


class _Conv(_ConvNd):
    _spatial: int
    _conv_forward: Any

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        n = self._spatial
        super().__init__(
            in_channels,
            out_channels,
            _shapecheck.ntuple(kernel_size, n),
            _shapecheck.ntuple(stride, n),
            _shapecheck.ntuple(padding, n),
            _shapecheck.ntuple(dilation, n),
            False,
            (0,) * n,
            groups,
            bias,
            padding_mode,
            device,
            dtype,
        )

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class Conv1d(_Conv):
    _spatial = 1

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        return F.conv1d(input, weight, bias, self.stride, self.padding, self.dilation, self.groups)


class Conv2d(_Conv):
    _spatial = 2

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        if _shapecheck.surely(self.padding_mode == "circular"):
            input = F.pad(input, (0, 0))  # for its layout: such padding drops channels-last
        return F.conv2d(input, weight, bias, self.stride, self.padding, self.dilation, self.groups)


class Conv3d(_Conv):
    _spatial = 3

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        return F.conv3d(input, weight, bias, self.stride, self.padding, self.dilation, self.groups)
