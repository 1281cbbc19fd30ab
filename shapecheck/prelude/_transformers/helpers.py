"""Small things that every model imports from large modules."""

import contextlib
from typing import Any

import _shapecheck
import torch


class GradientCheckpointingLayer(torch.nn.Module):
    gradient_checkpointing = False


class _Activations:
    def __getitem__(self, name: Any) -> Any:
        if not _shapecheck.is_summarizing():
            return torch.nn.GELU()
        entry = _shapecheck.installed_member("transformers.activations", "ACT2CLS")[name]
        if not _shapecheck.is_known(entry):
            return torch.nn.GELU()
        return entry[0](**entry[1]) if isinstance(entry, tuple) else entry()

    def __contains__(self, name: Any) -> bool:
        return True


ACT2FN = _Activations()
get_activation = ACT2FN.__getitem__


class _Frequencies:
    def __getitem__(self, name: Any) -> Any:
        return lambda *args, **kwargs: (
            torch.empty(_shapecheck.unknown_size()),
            _shapecheck.unknown_number(),
        )


ROPE_INIT_FUNCTIONS = _Frequencies()


def apply_chunking_to_forward(forward_fn: Any, chunk_size: Any, dim: Any, *tensors: Any) -> Any:
    return forward_fn(*tensors)


def slice_logits_to_keep(hidden_states: Any, logits_to_keep: Any) -> Any:
    if isinstance(logits_to_keep, int):
        return hidden_states[:, -logits_to_keep:] if logits_to_keep else hidden_states
    return _shapecheck.unknown()


def maybe_autocast(*args: Any, **kwargs: Any) -> Any:
    return (
        torch.autocast(*args, **kwargs) if kwargs.get("enabled", True) else contextlib.nullcontext()
    )


def torch_int(number: Any) -> Any:
    return int(number)
