"""Padding layers."""

from typing import Any

import _shapecheck
import torch.nn.functional as F

from .module import Module


class _PadNd(Module):
    _spatial: int
    _mode = "constant"

    def __init__(self, padding: Any) -> None:
        super().__init__()
        self.padding = _shapecheck.ntuple(padding, 2 * self._spatial)

    def forward(self, input: Any) -> Any:
        return F.pad(input, self.padding, self._mode)


class _ConstantPadNd(_PadNd):
    def __init__(self, padding: Any, value: Any) -> None:
        super().__init__(padding)
        self.value = value


class ConstantPad1d(_ConstantPadNd):
    _spatial = 1


class ConstantPad2d(_ConstantPadNd):
    _spatial = 2


class ConstantPad3d(_ConstantPadNd):
    _spatial = 3


class ZeroPad1d(ConstantPad1d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)


class ZeroPad2d(ConstantPad2d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)


class ZeroPad3d(ConstantPad3d):
    def __init__(self, padding: Any) -> None:
        super().__init__(padding, 0.0)


class ReflectionPad1d(_PadNd):
    _spatial = 1
    _mode = "reflect"


class ReflectionPad2d(_PadNd):
    _spatial = 2
    _mode = "reflect"


class ReflectionPad3d(_PadNd):
    _spatial = 3
    _mode = "reflect"


class ReplicationPad1d(_PadNd):
    _spatial = 1
    _mode = "replicate"


class ReplicationPad2d(_PadNd):
    _spatial = 2
    _mode = "replicate"


class ReplicationPad3d(_PadNd):
    _spatial = 3
    _mode = "replicate"


class CircularPad1d(_PadNd):
    _spatial = 1
    _mode = "circular"


class CircularPad2d(_PadNd):
    _spatial = 2
    _mode = "circular"


class CircularPad3d(_PadNd):
    _spatial = 3
    _mode = "circular"
