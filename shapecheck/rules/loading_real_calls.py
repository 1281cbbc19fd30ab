"""The real calls behind the private rules for data and distributions, to confirm findings with."""

from __future__ import annotations

from shapecheck.rules.replay.expressions import real_call, source
from shapecheck.tensors.tensor import Tensor


@real_call("_shapecheck.collate")
def collate(items: object, count: object) -> str:
    return f"torch.utils.data.default_collate({source(items)})"


@real_call("_shapecheck.require_same_length")
def tensor_dataset(tensors: object) -> str:
    return f"torch.utils.data.TensorDataset(*{source(tensors)})"


@real_call("_shapecheck.broadcast_parameters")
def broadcast_parameters(first: object, second: object = 0.0) -> str:
    return f"torch.distributions.utils.broadcast_all({source(first)}, {source(second)})"


@real_call("_shapecheck.log_prob")
def log_prob(value: object, single: Tensor, batch: object, event_rank: object) -> str:
    """Every density broadcasts its value as the normal one does."""
    zeros = f"torch.zeros({source(single.shape)})"
    return f"torch.distributions.Normal({zeros}, 1.0).log_prob({source(value)})"
