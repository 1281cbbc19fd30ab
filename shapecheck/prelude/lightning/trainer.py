"""The trainer's options and entry points. `loops` calls the hooks."""

from typing import Any

import _shapecheck
import _training
import torch
from _training import is_among, is_set

from .data import LightningDataModule
from .loops import Loops

_PLAIN_STRATEGIES = ("auto", "ddp", "single")


class Trainer:
    global_rank = local_rank = node_rank = current_epoch = global_step = 0
    is_global_zero = True
    training = validating = testing = predicting = sanity_checking = _is_running = False
    datamodule: Any = None
    lightning_module: Any = None

    def __init__(
        self,
        *,
        accelerator: Any = "auto",
        strategy: Any = "auto",
        devices: Any = "auto",
        precision: Any = None,
        callbacks: Any = None,
        plugins: Any = None,
        fast_dev_run: Any = False,
        max_epochs: Any = None,
        max_steps: Any = -1,
        limit_train_batches: Any = None,
        limit_val_batches: Any = None,
        limit_test_batches: Any = None,
        limit_predict_batches: Any = None,
        num_sanity_val_steps: Any = 2,
        check_val_every_n_epoch: Any = 1,
        accumulate_grad_batches: Any = 1,
        **others: Any,
    ) -> None:
        self.fast_dev_run, self.max_epochs, self.max_steps = fast_dev_run, max_epochs, max_steps
        self.limit_train_batches, self.limit_val_batches = limit_train_batches, limit_val_batches
        self.limit_test_batches = limit_test_batches
        self.limit_predict_batches = limit_predict_batches
        self.num_sanity_val_steps = 2 if num_sanity_val_steps is None else num_sanity_val_steps
        self.check_val_every_n_epoch = check_val_every_n_epoch
        self.accumulate_grad_batches = accumulate_grad_batches
        self.callbacks = listed(callbacks)
        is_old = is_set(others.get("gpus")) or is_among(accelerator, "ddp", "dp")
        self._device = _training.chosen_device("gpu" if is_old else accelerator)
        self._splits_batches = is_among(strategy, "dp") or is_among(accelerator, "dp")
        self._is_sharded = not is_among(devices, "auto", 1, "1", None) or is_old
        self._is_cut_short = is_set(others.get("overfit_batches"))
        self._precision = precision_of(precision, strategy, plugins)
        if is_among(devices, 1, "1") and is_among(others.get("num_nodes", 1), 1):
            self.world_size = self.num_devices = 1

    @classmethod
    def from_argparse_args(cls, args: Any, **kwargs: Any) -> Any:
        return cls(**{**vars(args), **kwargs})

    @classmethod
    def add_argparse_args(cls, parser: Any, **kwargs: Any) -> Any:
        """Version 1 added an option for each of the trainer's, and they differ by release."""
        parser.parse_args = lambda args=None: _with_trainer_options(parser.parse_known_args(args))
        return parser

    def __getattr__(self, name: str) -> Any:
        if name in ("world_size", "num_devices", "num_nodes", "estimated_stepping_batches"):
            return _shapecheck.unknown_size()
        return _shapecheck.inert("lightning.Trainer")

    @property
    def model(self) -> Any:
        return self.lightning_module

    def init_module(self, empty_init: Any = None) -> Any:
        return self._precision.scope()

    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        ckpt_path: Any = None,
        **others: Any,
    ) -> None:
        train = others.get("train_dataloader", train_dataloaders)
        loops = self._begin("fit", model, train, datamodule, ckpt_path)
        loops.fit(None if _is_data_module(train) else train, val_dataloaders)
        self._end("fit", loops)

    def validate(self, *args: Any, **kwargs: Any) -> Any:
        self._evaluate("validate", *args, **kwargs)
        return _shapecheck.unknown()

    def test(self, *args: Any, **kwargs: Any) -> Any:
        self._evaluate("test", *args, **kwargs)
        return _shapecheck.unknown()

    def predict(
        self,
        model: Any = None,
        dataloaders: Any = None,
        datamodule: Any = None,
        return_predictions: Any = None,
        ckpt_path: Any = None,
        **others: Any,
    ) -> Any:
        outputs = self._evaluate("predict", model, dataloaders, ckpt_path, datamodule=datamodule)
        return _training.moved(outputs, "cpu")

    def _evaluate(
        self,
        stage: str,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: Any = None,
        verbose: bool = True,
        datamodule: Any = None,
        **others: Any,
    ) -> Any:
        model = self.lightning_module if is_among(model, None) else model
        given = others.get("test_dataloaders", others.get("val_dataloaders", dataloaders))
        loops = self._begin(stage, model, given, datamodule, ckpt_path)
        outputs = loops.evaluate(stage, None if _is_data_module(given) else given)
        self._end(stage, loops)
        return outputs

    def _begin(self, stage: str, model: Any, loaders: Any, data: Any, checkpoint: Any) -> Loops:
        data = loaders if _is_data_module(loaders) else data
        self.lightning_module, self.datamodule, self._is_running = model, data, True
        model.trainer = self
        if not is_among(data, None):
            data.trainer = self
        added = _shapecheck.call_hook(model, "configure_callbacks")
        loops = Loops(
            self, [*self.callbacks, *listed(added if _shapecheck.is_known(model) else ())]
        )
        _shapecheck.call_hook(data, "prepare_data")
        _shapecheck.call_hook(model, "prepare_data")
        _shapecheck.call_hook(data, "setup", stage)
        loops.notify("setup", stage)
        with self._precision.scope():
            _shapecheck.call_hook(model, "configure_sharded_model")
            _shapecheck.call_hook(model, "configure_model")
        if is_set(checkpoint):
            _shapecheck.call_hook(model, "on_load_checkpoint", _shapecheck.unknown())
            _shapecheck.load_state(model)
        model.to(device=self._device)
        self._precision.convert(model)
        return loops

    def _end(self, stage: str, loops: Loops) -> None:
        self._is_running = False
        self.lightning_module.to(device=torch.device("cpu"))
        _shapecheck.call_hook(self.datamodule, "teardown", stage)
        loops.notify("teardown", stage)


def precision_of(name: Any, strategy: Any, plugins: Any) -> Any:
    """DeepSpeed, FSDP and plugins convert weights and inputs in ways of their own."""
    if _shapecheck.is_known(strategy) and isinstance(strategy, str):
        is_plain = strategy.startswith(_PLAIN_STRATEGIES)
    else:
        is_plain = is_among(strategy, None) or is_among(name, None, 32, "32", "32-true")
    return _training.Precision(name if is_plain and not is_set(plugins) else _shapecheck.unknown())


def listed(callbacks: Any) -> Any:
    """One callback, or any sequence of them, such as Hydra's."""
    if is_among(callbacks, None):
        return []
    if not _shapecheck.is_known(callbacks):
        return [callbacks]
    is_sequence = isinstance(callbacks, list | tuple) or _shapecheck.surely(
        hasattr(callbacks, "pop")
    )
    return list(callbacks) if is_sequence else [callbacks]


def _is_data_module(value: Any) -> Any:
    return _shapecheck.is_known(value) and isinstance(value, LightningDataModule)


def _with_trainer_options(parsed: Any) -> Any:
    namespace = parsed[0]
    _shapecheck.open_up(namespace)
    return namespace
