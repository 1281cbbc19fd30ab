"""Sharding changes where weights lie, and under a policy their dtype. Outputs keep their shapes."""

from contextlib import nullcontext
from typing import Any

import _shapecheck
import _training
import torch


class FullyShardedDataParallel(torch.nn.Module):
    def __init__(self, module: Any, *args: Any, mixed_precision: Any = None, **kwargs: Any) -> None:
        self.module = fully_shard(module, mp_policy=mixed_precision or args)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        device = _shapecheck.unknown()
        return self.module(*_training.moved(args, device), **_training.moved(kwargs, device))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.module, name)

    def clip_grad_norm_(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    @staticmethod
    def _scope(*args: Any, **kwargs: Any) -> Any:
        return nullcontext()

    no_sync = state_dict_type = summon_full_params = _scope
    set_state_dict_type = _shapecheck.inert("torch.distributed.fsdp")
    optim_state_dict = optim_state_dict_to_load = full_optim_state_dict = set_state_dict_type
    scatter_full_optim_state_dict = fsdp_modules = set_state_dict_type


def fully_shard(module: Any, *, mp_policy: Any = None, **options: Any) -> Any:
    is_list = _shapecheck.is_known(module) and isinstance(module, list)
    for part in module if is_list else [module]:
        part.to(device=_shapecheck.unknown())
        if _training.is_set(mp_policy):
            _shapecheck.call_hook(part, "_lose_dtype")
        for name in _ADDED_METHODS:
            setattr(part, name, _shapecheck.inert("torch.distributed.fsdp"))
    return module


_ADDED_METHODS = (
    "reshard unshard set_requires_gradient_sync set_reshard_after_backward set_is_last_backward "
    "set_modules_to_forward_prefetch set_modules_to_backward_prefetch"
).split()
