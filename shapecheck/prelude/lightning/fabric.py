from contextlib import nullcontext
from typing import Any

import _shapecheck
import _training
import torch
from torch.utils.data import DataLoader

from .trainer import listed, precision_of


class Fabric:
    global_rank = local_rank = node_rank = 0
    is_global_zero = True

    def __init__(
        self,
        *,
        accelerator: Any = "auto",
        strategy: Any = "auto",
        devices: Any = "auto",
        num_nodes: Any = 1,
        precision: Any = None,
        plugins: Any = None,
        callbacks: Any = None,
        **others: Any,
    ) -> None:
        self.device = _training.chosen_device(accelerator)
        is_alone = _training.is_among(devices, 1) and _training.is_among(num_nodes, 1)
        self.world_size = 1 if is_alone else _shapecheck.unknown_size()
        self._precision = precision_of(precision, strategy, plugins)
        self._callbacks = listed(callbacks)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("lightning.Fabric")

    def launch(self, function: Any = None, *args: Any, **kwargs: Any) -> Any:
        return None if function is None else function(self, *args, **kwargs)

    def setup(self, module: Any, *optimizers: Any, **options: Any) -> Any:
        module = self.setup_module(module, options.get("move_to_device", True))
        extra = [options["scheduler"]] if "scheduler" in options else []
        return (module, *optimizers, *extra) if optimizers else module

    def setup_module(self, module: Any, move_to_device: bool = True, **options: Any) -> Any:
        if _shapecheck.is_known(module):
            _training.prepare_model(
                module, self.device if move_to_device else None, self._precision
            )
            module.mark_forward_method = _shapecheck.inert("lightning.Fabric")
        return module

    def setup_optimizers(self, *optimizers: Any) -> Any:
        return optimizers[0] if len(optimizers) == 1 else optimizers

    def setup_dataloaders(self, *loaders: DataLoader, move_to_device: bool = True, **_: Any) -> Any:
        device = self.device if move_to_device else None
        placed = [_training.PlacedLoader(loader, device) for loader in loaders]
        return placed[0] if len(placed) == 1 else placed

    def backward(self, tensor: Any, *args: Any, model: Any = None, **kwargs: Any) -> None:
        tensor.backward(*args, **kwargs)

    def to_device(self, obj: Any) -> Any:
        if _shapecheck.is_known(obj) and isinstance(obj, torch.nn.Module):
            return obj.to(device=self.device)
        return _training.moved(obj, self.device)

    def autocast(self) -> Any:
        return self._precision.scope()

    def init_module(self, empty_init: Any = None) -> Any:
        """What is made in it gets the precision's dtype, on a device that the strategy picks."""
        torch.set_default_device(_shapecheck.unknown())
        return self._precision.scope()

    init_tensor = sharded_model = init_module

    def no_backward_sync(self, *args: Any, **kwargs: Any) -> Any:
        return nullcontext()

    rank_zero_first = no_backward_sync

    def all_gather(self, data: Any, group: Any = None, sync_grads: bool = False) -> Any:
        return _shapecheck.map_tensors(self.to_device(data), _training.stacked)

    def all_reduce(self, data: Any, *args: Any, **kwargs: Any) -> Any:
        return self.to_device(data)

    def broadcast(self, obj: Any, src: int = 0) -> Any:
        return obj if _training.is_among(src, 0) else _shapecheck.unknown()

    def call(self, hook_name: str, *args: Any, **kwargs: Any) -> None:
        for callback in self._callbacks:
            _shapecheck.call_hook(callback, hook_name, *args, **kwargs)

    def load(self, path: Any, state: Any = None, **options: Any) -> Any:
        """Models and optimizers are loaded in place. Other entries are replaced."""
        if _shapecheck.is_known(state) and isinstance(state, dict):
            for key, value in list(state.items()):
                if _shapecheck.is_known(value) and not isinstance(value, torch.nn.Module):
                    state[key] = _shapecheck.unknown()
        return _shapecheck.unknown()
