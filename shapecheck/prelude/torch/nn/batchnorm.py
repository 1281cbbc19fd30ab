"""Normalisation that can keep running statistics."""

from typing import Any

import _shapecheck
import torch

from .module import Module


class _NormBase(Module):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        self.weight = _shapecheck.parameter_if(affine, dtype, num_features, device=device)
        self.bias = _shapecheck.parameter_if(affine and bias, dtype, num_features, device=device)
        self.running_mean = _shapecheck.parameter_if(
            track_running_stats, dtype, num_features, device=device, requires_grad=False
        )
        self.running_var = _shapecheck.parameter_if(
            track_running_stats, dtype, num_features, device=device, requires_grad=False
        )
        self.num_batches_tracked = _shapecheck.parameter_if(track_running_stats, torch.int64)


class _BatchNorm(_NormBase):
    _ranks: tuple[int, ...] = ()

    def _check_input_dim(self, input: Any) -> Any:
        """Gives the ranks to check, so that a subclass that overrides this lifts the check."""
        return self._ranks

    def forward(self, input: Any) -> Any:
        return _shapecheck.batch_norm(
            input,
            self._check_input_dim(input),
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            self.training,
        )


class BatchNorm1d(_BatchNorm):
    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    _ranks = (5,)


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def forward(self, input: Any) -> Any:
        # One value to a channel is enough when other processes hold more.
        return _shapecheck.batch_norm(
            input, (), self.running_mean, self.running_var, self.weight, self.bias, False
        )

    @classmethod
    def convert_sync_batchnorm(cls, module: Any, process_group: Any = None) -> Any:
        return module


class _InstanceNorm(_NormBase):
    _spatial: int

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def forward(self, input: Any) -> Any:
        return _shapecheck.instance_norm(
            input,
            self._spatial,
            self.running_mean,
            self.weight,
            not self.track_running_stats or self.training,
        )


class InstanceNorm1d(_InstanceNorm):
    _spatial = 1


class InstanceNorm2d(_InstanceNorm):
    _spatial = 2


class InstanceNorm3d(_InstanceNorm):
    _spatial = 3
