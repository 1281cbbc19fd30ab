"""Adapters. LoRA leaves the shapes of a model's inputs and outputs as they are."""

from typing import Any

import _shapecheck
import torch


class LoraConfig:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._keeps_shapes = kwargs.get("layer_replication") is None


class PeftModel(torch.nn.Module):
    _has_unknown_keys = True

    def __init__(self, model: Any, *args: Any, **kwargs: Any) -> None:
        self._wrapped = model
        model._has_unknown_keys = model._has_unlisted_parameters = True
        if _shapecheck.is_summarizing():
            model.requires_grad_(_shapecheck.unknown())
        _shapecheck.lose_places(model)  # its own weights are frozen
        model._lose_dtype()  # adapters are kept in float32, and cast what they are given

    @classmethod
    def from_pretrained(cls, model: Any, *args: Any, **kwargs: Any) -> Any:
        _shapecheck.forget(model)
        return _shapecheck.lost("unknown-model", "saved adapters are not read")

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._wrapped(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown() if name == "base_model" else getattr(self._wrapped, name)

    def get_base_model(self, *args: Any, **kwargs: Any) -> Any:
        return self._wrapped

    merge_and_unload = get_base_model


def get_peft_model(model: Any, peft_config: Any, *args: Any, **kwargs: Any) -> Any:
    if _shapecheck.surely(isinstance(peft_config, LoraConfig)) and peft_config._keeps_shapes:
        return PeftModel(model) if _shapecheck.is_known(model) else model
    _shapecheck.forget(model)
    return _shapecheck.lost("unknown-model", "this kind of adapter is not followed")


def prepare_model_for_kbit_training(model: Any, *args: Any, **kwargs: Any) -> Any:
    if _shapecheck.is_summarizing():
        model.requires_grad_(False)
    model._lose_dtype()
    _shapecheck.lose_places(model)
    return model
