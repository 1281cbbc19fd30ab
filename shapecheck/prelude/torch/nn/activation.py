"""The usual activations."""

from typing import Any

import torch
import torch.nn.functional as F

from .module import Module


class _MaybeInPlace(Module):
    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        self.inplace = inplace


class ReLU(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.relu(input, self.inplace)


class ReLU6(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.relu6(input, self.inplace)


class SiLU(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.silu(input, self.inplace)


class Mish(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.mish(input, self.inplace)


class SELU(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.selu(input, self.inplace)


class Hardswish(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.hardswish(input, self.inplace)


class Hardsigmoid(_MaybeInPlace):
    def forward(self, input: Any) -> Any:
        return F.hardsigmoid(input, self.inplace)


class LeakyReLU(Module):
    def __init__(self, negative_slope: float = 0.01, inplace: bool = False) -> None:
        super().__init__()
        self.negative_slope = negative_slope
        self.inplace = inplace

    def forward(self, input: Any) -> Any:
        return F.leaky_relu(input, self.negative_slope, self.inplace)


class GELU(Module):
    def __init__(self, approximate: str = "none") -> None:
        super().__init__()
        self.approximate = approximate

    def forward(self, input: Any) -> Any:
        return F.gelu(input, approximate=self.approximate)


class Sigmoid(Module):
    def forward(self, input: Any) -> Any:
        return torch.sigmoid(input)


class Tanh(Module):
    def forward(self, input: Any) -> Any:
        return torch.tanh(input)


class _AlongAxis(Module):
    def __init__(self, dim: Any = None) -> None:
        super().__init__()
        self.dim = dim


class Softmax(_AlongAxis):
    def forward(self, input: Any) -> Any:
        return F.softmax(input, self.dim)


class LogSoftmax(_AlongAxis):
    def forward(self, input: Any) -> Any:
        return F.log_softmax(input, self.dim)


class Softmin(_AlongAxis):
    def forward(self, input: Any) -> Any:
        return F.softmin(input, self.dim)
