"""Losses that hold the projection to their classes."""

from typing import Any, NamedTuple

import _shapecheck
import torch.nn.functional as F

from .linear import Linear
from .loss import _WeightedLoss
from .module import Module


class LinearCrossEntropyLoss(_WeightedLoss):
    def __init__(
        self,
        in_features: int,
        num_classes: Any,
        *,
        out_features: Any = (),
        bias: bool = False,
        device: Any = None,
        dtype: Any = None,
        reduction: str = "mean",
        weight: Any = None,
        ignore_index: Any = None,
        label_smoothing: float = 0.0,
        options: Any = None,
    ) -> None:
        super().__init__(weight, reduction=reduction)
        self.num_classes = num_classes
        self.out_features = out_features
        self.ignore_index = ignore_index
        for size in out_features:
            num_classes *= size
        self.linear = Linear(in_features, num_classes, bias, device, dtype)

    def forward(self, input: Any, target: Any) -> Any:
        table = self.linear.weight.reshape(
            self.num_classes, *self.out_features, self.linear.in_features
        )
        return F.linear_cross_entropy(
            input,
            table,
            target,
            weight=self.weight,
            reduction=self.reduction,
            ignore_index=self.ignore_index,
        )


class _ASMoutput(NamedTuple):
    output: Any
    loss: Any


class AdaptiveLogSoftmaxWithLoss(Module):
    """Its shapes are those of one linear layer over all the classes."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Any,
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_features = in_features
        self.n_classes = n_classes
        self._has_unlisted_parameters = True
        self._weight = _shapecheck.parameter(dtype, n_classes, in_features, device=device)

    def forward(self, input_: Any, target_: Any) -> Any:
        output = F.nll_loss(self.log_prob(input_), target_.long(), reduction="none")
        return _ASMoutput(output, output.mean())

    def log_prob(self, input: Any) -> Any:
        return F.linear(input, self._weight)

    def predict(self, input: Any) -> Any:
        scores = self.log_prob(input)  # beyond two axes, torch's result depends on the values
        return scores.argmax(1) if scores.dim() == 2 else _shapecheck.unknown()
