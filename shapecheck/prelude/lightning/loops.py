"""The order in which a trainer calls hooks. Callbacks come before the module."""

from typing import Any

import _shapecheck
import _training
import torch
from _shapecheck import call_hook, overrides
from _training import is_among, is_set

# For each stage: how its hooks, its loader and the trainer's flag are named.
_STAGES = {
    "validate": ("validation", "val", "validating"),
    "test": ("test", "test", "testing"),
    "predict": ("predict", "predict", "predicting"),
}
_UNFOLLOWED_HOOKS = ("optimizer_step", "on_save_checkpoint", "on_epoch_start", "on_epoch_end")


class Loops:
    def __init__(self, trainer: Any, callbacks: Any) -> None:
        self.trainer, self.module, self.data = trainer, trainer.lightning_module, trainer.datamodule
        self.callbacks = []
        for callback in callbacks:
            if _shapecheck.is_known(callback):
                self.callbacks.append(callback)
            elif not (
                _shapecheck.comes_from(callback, "lightning")
                or _shapecheck.assume("watching-callback")
            ):
                _shapecheck.forget(self.module)

    def notify(self, hook: str, *args: Any) -> None:
        for callback in self.callbacks:
            call_hook(callback, hook, self.trainer, self.module, *args)
        call_hook(self.module, hook, *args)

    def fit(self, train: Any, validation: Any) -> None:
        trainer, module = self.trainer, self.module
        optimizers = call_hook(module, "configure_optimizers")
        self.notify("on_fit_start")
        validates = overrides(module, "validation_step") and self._has_loader("val", validation)
        validates = validates and not is_among(trainer.limit_val_batches, 0)
        if validates and is_set(trainer.num_sanity_val_steps) and not is_set(trainer.fast_dev_run):
            trainer.sanity_checking = True
            self.notify("on_sanity_check_start")
            validation = self._loader("val", validation)
            self.evaluate("validate", validation, trainer.num_sanity_val_steps)
            self.notify("on_sanity_check_end")
            trainer.sanity_checking = False
        trainer.train_dataloader = train = self._loader("train", train)
        trainer.training = True
        self.notify("on_train_start")
        for hook in _UNFOLLOWED_HOOKS:
            if overrides(module, hook):
                _shapecheck.call_later(getattr(module, hook))
        for epoch in _training.rounds(
            1 if is_among(trainer.fast_dev_run, 1) else trainer.max_epochs
        ):
            trainer.current_epoch = epoch
            self.notify("on_train_epoch_start")
            outputs = self._train_epoch(train, optimizers)
            if validates:
                trainer.training = False
                call_hook(module, "on_validation_model_zero_grad")
                self.evaluate("validate", validation)
                trainer.training = True
            call_hook(module, "training_epoch_end", outputs)
            self.notify("on_train_epoch_end")
        self.notify("on_train_end")
        trainer.training = False
        self.notify("on_fit_end")

    def _train_epoch(self, loader: Any, optimizers: Any) -> Any:
        trainer, module = self.trainer, self.module
        outputs: list[Any] = []
        keeps_outputs = overrides(module, "training_epoch_end")
        takes_optimizer = "optimizer_idx" in (
            _shapecheck.parameter_names(module, "training_step") or ()
        )

        def step(batch: Any, index: Any) -> None:
            trainer.global_step = _shapecheck.unknown_size()
            batch = self._transfer(_combined(batch) if is_combined else batch, 0)
            self.notify("on_train_batch_start", batch, index)
            if takes_optimizer:  # as in version 1
                output = _shapecheck.unknown()
                for number in _optimizer_numbers(optimizers):
                    self._optimize(batch, index, number)
            else:
                output = self._optimize(batch, index)
            self.notify("on_train_batch_end", output, batch, index)
            if keeps_outputs:
                outputs.append(output)

        is_combined = _is_collection(loader)
        limit = self._limit(trainer.limit_train_batches)
        if limit is None and (is_combined or not is_among(trainer.max_steps, -1, None)):
            limit = 1 if is_among(trainer.max_steps, 1) else _shapecheck.unknown()
        _training.each_batch([loader] if is_combined else loader, limit, step)
        return outputs

    def _optimize(self, *args: Any) -> Any:
        module = self.module
        output = self._step("training_step", *args)
        if is_among(module.automatic_optimization, False) or is_among(output, None):
            return output
        if not _shapecheck.is_known(output):
            loss = _shapecheck.loss_in(output)
        elif isinstance(output, dict):
            loss = output["loss"]
        else:
            loss, output = output, {"loss": output}
        optimizer = _shapecheck.inert("torch.optim.Optimizer")
        self.notify("on_before_zero_grad", optimizer)
        self.notify("on_before_backward", loss)
        if _shapecheck.is_known(module) and overrides(module, "backward"):
            call_hook(module, "backward", loss)
        else:
            loss.backward()
        self.notify("on_after_backward")
        self.notify("on_before_optimizer_step", optimizer)
        return output

    def _step(self, hook: str, *args: Any) -> Any:
        with self.trainer._precision.scope():
            output = call_hook(self.module, hook, *args)
        if _shapecheck.is_known(self.module) and overrides(self.module, f"{hook}_end"):
            return call_hook(self.module, f"{hook}_end", _shapecheck.unknown())  # as in version 1
        return output

    def evaluate(self, stage: str, given: Any, limit: Any = None) -> Any:
        with torch.no_grad():
            return self._evaluate(stage, given, limit)

    def _evaluate(self, stage: str, given: Any, limit: Any) -> Any:
        trainer, module = self.trainer, self.module
        name, short, flag = _STAGES[stage]
        if not self._has_loader(short, given):
            return _shapecheck.unknown()
        loaders = self._loader(short, given)
        setattr(trainer, f"{short}_dataloaders", loaders)
        if limit is None:
            limit = self._limit(getattr(trainer, f"limit_{short}_batches"))
        setattr(trainer, flag, not trainer.sanity_checking)
        restore_modes = _shapecheck.saved_modes(module)
        call_hook(module, f"on_{name}_model_eval")
        self.notify(f"on_{name}_start")
        self.notify(f"on_{name}_epoch_start")
        if _shapecheck.is_known(loaders) and isinstance(loaders, dict):
            loaders = list(loaders.values())
        if not _is_collection(loaders):
            outputs = self._evaluate_on(name, loaders, limit)
        elif is_among(len(loaders), 1):
            outputs = self._evaluate_on(name, loaders[0], limit)
        else:
            outputs = [self._evaluate_on(name, each, limit, n) for n, each in enumerate(loaders)]
        call_hook(module, f"{name}_epoch_end", outputs)
        self.notify(f"on_{name}_epoch_end")
        self.notify(f"on_{name}_end")
        restore_modes()
        call_hook(module, f"on_{name}_model_train")
        setattr(trainer, flag, False)
        return outputs

    def _evaluate_on(self, name: str, loader: Any, limit: Any, *number: Any) -> Any:
        outputs = []
        keeps_outputs = name == "predict" or overrides(self.module, f"{name}_epoch_end")

        def step(batch: Any, index: Any) -> None:
            batch = self._transfer(batch, number[0] if number else 0)
            self.notify(f"on_{name}_batch_start", batch, index, *number)
            output = self._step(f"{name}_step", batch, index, *number)
            self.notify(f"on_{name}_batch_end", output, batch, index, *number)
            if keeps_outputs:
                outputs.append(output)

        _training.each_batch(loader, limit, step)
        return outputs

    def _limit(self, option: Any) -> Any:
        """The number of batches, or None for all of them. A float is a share."""
        trainer = self.trainer
        if is_set(trainer.fast_dev_run):
            return trainer.fast_dev_run
        if _shapecheck.is_known(option) and isinstance(option, int):
            return option
        is_whole = is_among(option, None, 1.0) and not (
            trainer._is_sharded or trainer._is_cut_short
        )
        return None if is_whole else _shapecheck.unknown()

    def _has_loader(self, stage: str, given: Any) -> Any:
        hook = f"{stage}_dataloader"
        return (
            not is_among(given, None) or overrides(self.data, hook) or overrides(self.module, hook)
        )

    def _loader(self, stage: str, given: Any) -> Any:
        hook = f"{stage}_dataloader"
        return call_hook(self._owner_of(hook), hook) if is_among(given, None) else given

    def _owner_of(self, hook: str) -> Any:
        return self.data if overrides(self.data, hook) else self.module

    def _transfer(self, batch: Any, number: Any) -> Any:
        trainer = self.trainer
        if trainer._splits_batches:
            return _shapecheck.lost("unfollowed-call", "the `dp` strategy splits each batch")
        batch = trainer._precision.inputs(batch)
        if not _shapecheck.is_known(self.module):
            return batch
        for hook in ("on_before_batch_transfer", "transfer_batch_to_device"):
            where = (trainer._device,) if hook == "transfer_batch_to_device" else ()
            batch = call_hook(self._owner_of(hook), hook, batch, *where, number)
        hook = "on_after_batch_transfer"
        return call_hook(self._owner_of(hook), hook, batch, number)


def _is_collection(loaders: Any) -> Any:
    return _shapecheck.is_known(loaders) and isinstance(loaders, list | tuple | dict)


def _combined(loaders: Any) -> Any:
    """Several loaders give a batch each, in their own arrangement."""
    if not _is_collection(loaders):
        return next(iter(loaders))
    if isinstance(loaders, dict):
        return {key: _combined(loader) for key, loader in loaders.items()}
    return [_combined(loader) for loader in loaders]


def _optimizer_numbers(configured: Any) -> Any:
    if not _shapecheck.is_known(configured) or not isinstance(configured, list | tuple):
        return [0]
    is_paired = _shapecheck.is_known(configured[0]) and isinstance(configured[0], list)
    return range(len(configured[0] if is_paired else configured))
