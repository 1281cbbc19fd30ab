"""Normalisation that keeps no running statistics."""

from typing import Any

import _shapecheck
import torch.nn.functional as F

from .module import Module


class LayerNorm(Module):
    def __init__(
        self,
        normalized_shape: Any,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = shape = _shapecheck.ntuple(normalized_shape, 1)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self.weight = _shapecheck.parameter_if(elementwise_affine, dtype, *shape, device=device)
        self.bias = _shapecheck.parameter_if(
            elementwise_affine and bias, dtype, *shape, device=device
        )

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias)


class RMSNorm(Module):
    def __init__(
        self,
        normalized_shape: Any,
        eps: Any = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = shape = _shapecheck.ntuple(normalized_shape, 1)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self.weight = _shapecheck.parameter_if(elementwise_affine, dtype, *shape, device=device)

    def forward(self, x: Any) -> Any:
        return F.rms_norm(x, self.normalized_shape, self.weight)


class GroupNorm(Module):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        _shapecheck.share(num_channels, num_groups, "num_channels", "num_groups")
        self.num_groups = num_groups
        self.num_channels = num_channels
        self.eps = eps
        self.affine = affine
        self.weight = _shapecheck.parameter_if(affine, dtype, num_channels, device=device)
        self.bias = _shapecheck.parameter_if(affine and bias, dtype, num_channels, device=device)

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias)


class LocalResponseNorm(Module):
    def __init__(self, size: Any, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        self.size = size

    def forward(self, input: Any) -> Any:
        return F.local_response_norm(input, self.size)


class CrossMapLRN2d(LocalResponseNorm):
    pass
