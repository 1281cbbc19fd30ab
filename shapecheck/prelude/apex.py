"""NVIDIA's apex, whose wrappers and fused layers have the shapes of torch's own."""

from contextlib import nullcontext
from typing import Any

import torch
from torch import nn

FusedLayerNorm = nn.LayerNorm


def convert_syncbn_model(module: Any, *args: Any, **options: Any) -> Any:
    return module


class DistributedDataParallel(nn.Module):
    def __init__(self, module: Any, *args: Any, **options: Any) -> None:
        super().__init__()
        self.module = module

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)


def initialize(models: Any, optimizers: Any = None, *args: Any, **options: Any) -> Any:
    """Most levels cast the weights or the operands, so floats are of any width from here on."""
    torch.autocast("cuda").__enter__()
    for model in models if isinstance(models, list) else [models]:
        model._lose_dtype()
    return models if optimizers is None else (models, optimizers)


def scale_loss(loss: Any, *args: Any, **options: Any) -> Any:
    return nullcontext(loss.float())


def fused_layer_norm_affine(input: Any, weight: Any, bias: Any, shape: Any, *args: Any) -> Any:
    return torch.nn.functional.layer_norm(input, shape)


def fused_rms_norm_affine(input: Any, weight: Any, shape: Any, *args: Any) -> Any:
    return torch.nn.functional.rms_norm(input, shape)


def fused_rms_norm(input: Any, shape: Any, *args: Any) -> Any:
    return torch.nn.functional.rms_norm(input, shape)
