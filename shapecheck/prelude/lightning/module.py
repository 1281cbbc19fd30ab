from contextlib import nullcontext
from typing import Any

import _shapecheck
import _training
import torch

from .data import DataHooks
from .hyperparameters import HyperparametersMixin


def _of_trainer(name: str) -> Any:
    return property(lambda module: getattr(module.trainer, name))


class LightningModule(DataHooks, HyperparametersMixin, torch.nn.Module):
    automatic_optimization = strict_loading = True
    example_input_array: Any = None
    global_rank = local_rank = 0

    current_epoch = _of_trainer("current_epoch")
    global_step = _of_trainer("global_step")
    logger = _of_trainer("logger")
    loggers = _of_trainer("loggers")
    precision = _of_trainer("precision")
    fabric = device_mesh = on_gpu = use_amp = use_ddp = use_dp = _of_trainer("_unmodelled")

    @property
    def device(self) -> Any:
        if self._is_running():
            return self._trainer._device
        return torch.device(_shapecheck.unknown())

    @property
    def dtype(self) -> Any:
        return _shapecheck.some_parameter(self).dtype

    def _is_running(self) -> Any:
        trainer = self._trainer
        is_attached = _shapecheck.is_known(trainer) and trainer is not None
        return is_attached and _training.is_among(getattr(trainer, "_is_running", False), True)

    def log(self, name: str, value: Any, *args: Any, **kwargs: Any) -> None:
        if _shapecheck.is_known(value) and torch.is_tensor(value) and self._is_running():
            count = value.numel()
            if _shapecheck.is_known(count) and count != 1:
                _shapecheck.fail(
                    "SHP201",
                    f"`log` takes a tensor of one element, and this one has {count}",
                    "reduce it first, as with `.mean()`",
                )

    def log_dict(self, dictionary: Any, *args: Any, **kwargs: Any) -> None:
        if _shapecheck.is_known(dictionary) and isinstance(dictionary, dict):
            for name, value in dictionary.items():
                self.log(name, value)

    def predict_step(self, batch: Any, *args: Any, **kwargs: Any) -> Any:
        return self(batch)

    def backward(self, loss: Any, *args: Any, **kwargs: Any) -> None:
        loss.backward(*args, **kwargs)

    def manual_backward(self, loss: Any, *args: Any, **kwargs: Any) -> None:
        if args and not torch.is_tensor(args[0]):  # version 1 took the optimizer here
            args = ()
        loss.backward(*args, **kwargs)

    def optimizers(self, use_pl_optimizer: bool = True) -> Any:
        return _shapecheck.inert("torch.optim.Optimizer")

    lr_schedulers = optimizers

    def toggled_optimizer(self, optimizer: Any) -> Any:
        return nullcontext()

    def all_gather(self, data: Any, group: Any = None, sync_grads: bool = False) -> Any:
        return _shapecheck.map_tensors(data, _training.stacked)

    def freeze(self) -> Any:
        return self.requires_grad_(False).eval()

    def on_validation_model_eval(self) -> Any:
        return self.eval()

    def unfreeze(self) -> Any:
        return self.train()

    def _restore(self, device: Any) -> None:
        """Without a `map_location`, the model goes where the checkpoint was made."""
        _shapecheck.call_hook(self, "configure_model")
        _shapecheck.call_hook(self, "on_load_checkpoint", _shapecheck.unknown())
        _shapecheck.load_state(self)
        is_named = _shapecheck.is_known(device) and isinstance(device, str)
        self.to(device=device if is_named else _shapecheck.unknown())

    def _export(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    to_onnx = to_torchscript = to_tensorrt = summarize = get_progress_bar_dict = _export
    on_test_model_eval = on_predict_model_eval = on_validation_model_eval

    _nothing = DataHooks._nothing
    training_step = validation_step = test_step = print = _nothing
    configure_optimizers = configure_callbacks = configure_model = _nothing
    configure_sharded_model = configure_gradient_clipping = clip_gradients = _nothing
    optimizer_step = optimizer_zero_grad = lr_scheduler_step = _nothing
    toggle_optimizer = untoggle_optimizer = on_load_checkpoint = on_save_checkpoint = _nothing
    on_before_backward = on_after_backward = on_before_zero_grad = _nothing
    on_before_optimizer_step = on_fit_start = on_fit_end = _nothing
    on_train_start = on_train_epoch_start = on_train_batch_start = _nothing
    on_train_end = on_train_epoch_end = on_train_batch_end = _nothing
    on_validation_start = on_validation_epoch_start = on_validation_batch_start = _nothing
    on_validation_end = on_validation_epoch_end = on_validation_batch_end = _nothing
    on_test_start = on_test_epoch_start = on_test_batch_start = _nothing
    on_test_end = on_test_epoch_end = on_test_batch_end = _nothing
    on_predict_start = on_predict_epoch_start = on_predict_batch_start = _nothing
    on_predict_end = on_predict_epoch_end = on_predict_batch_end = _nothing
    on_validation_model_train = on_validation_model_zero_grad = on_test_model_train = _nothing
    training_epoch_end = validation_epoch_end = test_epoch_end = _nothing
    on_epoch_start = on_epoch_end = _nothing
