"""Transposed convolutions."""

from typing import Any

import _shapecheck
import torch.nn.functional as F

from .conv import _ConvNd


class _ConvTransposeNd(_ConvNd):
    pass


class _ConvTranspose(_ConvTransposeNd):
    _spatial: int
    _convolve: Any

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Any = 1,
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
            True,
            _shapecheck.ntuple(output_padding, n),
            groups,
            bias,
            padding_mode,
            device,
            dtype,
        )

    def forward(self, input: Any, output_size: Any = None) -> Any:
        if output_size is None:
            return self._convolve(
                input,
                self.weight,
                self.bias,
                self.stride,
                self.padding,
                self.output_padding,
                self.groups,
                self.dilation,
            )
        return _shapecheck.conv_transpose_to(
            input,
            output_size,
            self._spatial,
            self.weight,
            self.bias,
            self.stride,
            self.padding,
            self.groups,
            self.dilation,
        )


class ConvTranspose1d(_ConvTranspose):
    _spatial = 1
    _convolve = staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_ConvTranspose):
    _spatial = 2
    _convolve = staticmethod(F.conv_transpose2d)


class ConvTranspose3d(_ConvTranspose):
    _spatial = 3
    _convolve = staticmethod(F.conv_transpose3d)
