"""Hugging Face's trainers, as the first process sees them, with one device for each process."""

from typing import Any

import _shapecheck
import _training
import torch
from _shapecheck import call_hook
from _training import is_among, is_set
from accelerate import Accelerator
from torch.utils.data import DataLoader

from .collators import DataCollatorWithPadding, closed, default_data_collator
from .training_args import TrainingArguments


class TrainerCallback:
    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    on_init_end = on_train_begin = on_train_end = on_epoch_begin = on_epoch_end = _nothing
    on_step_begin = on_step_end = on_substep_end = on_evaluate = on_predict = _nothing
    on_pre_optimizer_step = on_optimizer_step = on_save = on_log = on_prediction_step = _nothing


class Trainer:
    def __init__(
        self,
        model: Any = None,
        args: Any = None,
        data_collator: Any = None,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        processing_class: Any = None,
        model_init: Any = None,
        *others: Any,
        tokenizer: Any = None,
        compute_loss_func: Any = None,
        compute_metrics: Any = None,
        callbacks: Any = None,
        **options: Any,
    ) -> None:
        self.args = args = TrainingArguments() if is_among(args, None) else args
        self.model = self.model_wrapped = model if is_among(model_init, None) else model_init()
        self.train_dataset, self.eval_dataset = train_dataset, eval_dataset
        tokenizer = processing_class if is_among(tokenizer, None) else tokenizer
        self.processing_class = self.tokenizer = tokenizer
        if is_among(data_collator, None):
            pads = not is_among(tokenizer, None)
            data_collator = DataCollatorWithPadding(tokenizer) if pads else default_data_collator
        self.data_collator, self.compute_metrics = data_collator, compute_metrics
        self.compute_loss_func = compute_loss_func
        self.label_smoother = _smoothed if is_set(args.label_smoothing_factor) else None
        self.accelerator = Accelerator(mixed_precision=_precision_in(args), cpu=args.use_cpu)
        self._callbacks: list[Any] = []
        for callback in () if is_among(callbacks, None) else callbacks:
            self.add_callback(callback)
        self.model.to(device=args.device)
        self._notify("on_init_end")

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("transformers.trainer")

    def add_callback(self, callback: Any) -> None:
        if _shapecheck.is_known(callback):
            self._callbacks.append(callback() if isinstance(callback, type) else callback)
        elif not (
            _shapecheck.comes_from(callback, "transformers")
            or _shapecheck.assume("watching-callback")
        ):
            _shapecheck.forget(self.model)

    def _notify(self, event: str) -> None:
        for callback in self._callbacks:
            call_hook(callback, event, self.args, self.state, self.control, model=self.model)

    def is_world_process_zero(self) -> bool:
        return True

    is_local_process_zero = is_world_process_zero

    def get_train_dataloader(self) -> Any:
        return self._loader(self.train_dataset, self.args.per_device_train_batch_size)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        dataset = self.eval_dataset if is_among(eval_dataset, None) else eval_dataset
        return self._loader(dataset, self.args.per_device_eval_batch_size)

    def get_test_dataloader(self, test_dataset: Any) -> Any:
        return self._loader(test_dataset, self.args.per_device_eval_batch_size)

    def _loader(self, dataset: Any, size: Any) -> Any:
        args = self.args
        size = _shapecheck.unknown_size() if is_set(args.auto_find_batch_size) else size
        drops = args.dataloader_drop_last
        return DataLoader(dataset, size, shuffle=True, collate_fn=self._collate, drop_last=drops)

    def _collate(self, features: Any) -> Any:
        """The columns that `forward` does not name are dropped."""
        features = closed(features) if is_set(self.args.remove_unused_columns) else features
        names, first = _shapecheck.parameter_names(self.model, "forward"), features[0]
        is_table = _shapecheck.is_known(first) and isinstance(first, dict)
        if names is not None and is_table and self.args.remove_unused_columns:
            kept = (*names, "label", "label_ids", *(self.args.label_names or ()))
            features = [{k: v for k, v in each.items() if k in kept} for each in features]
        return self.data_collator(features)

    def _prepare_inputs(self, inputs: Any) -> Any:
        return _training.moved(inputs, self.args.device)

    _prepare_input = _prepare_inputs

    def compute_loss_context_manager(self) -> Any:
        return self.accelerator.autocast()

    autocast_smart_context_manager = compute_loss_context_manager

    def train(self, *args: Any, **kwargs: Any) -> Any:
        options, model = self.args, self.model
        loader = self.get_train_dataloader()
        self.accelerator._precision.convert(model)
        self._notify("on_train_begin")
        is_counted = not is_among(options.max_steps, -1, 0)
        is_one_step = is_among(options.max_steps * options.gradient_accumulation_steps, 1)
        is_whole = not is_counted and is_among(options.num_train_epochs >= 1, True)
        limit = None if is_whole else 1 if is_one_step else _shapecheck.unknown()

        def step(inputs: Any, index: Any) -> None:
            self._notify("on_step_begin")
            call_hook(self, "training_step", model, inputs, _shapecheck.unknown_number())
            self._notify("on_step_end")

        for _ in _training.rounds(options.num_train_epochs if is_whole else 1):
            self._notify("on_epoch_begin")
            _training.each_batch(loader, limit, step)
            self._notify("on_epoch_end")
            if not is_among(options.eval_strategy, "no") and not is_among(self.eval_dataset, None):
                self.evaluate()
        self._notify("on_train_end")
        return _shapecheck.inert("transformers.trainer")

    def training_step(self, model: Any, inputs: Any, num_items_in_batch: Any = None) -> Any:
        model.train()
        inputs = self._prepare_inputs(inputs)
        with self.compute_loss_context_manager():
            count = num_items_in_batch
            loss = call_hook(self, "compute_loss", model, inputs, num_items_in_batch=count)
        loss.mean().backward()  # with several devices the trainer takes the mean
        return loss.detach()

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        criterion = (
            self.label_smoother if self.compute_loss_func is None else self.compute_loss_func
        )
        if criterion is not None:
            labels = inputs.pop("labels", None)
            outputs = model(**inputs)
            loss = criterion(outputs, labels, num_items_in_batch=num_items_in_batch)
        else:
            outputs = model(**inputs)
            loss = _shapecheck.across(outputs, _loss_in)
        return (loss, outputs) if return_outputs else loss

    def prediction_step(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        inputs = self._prepare_inputs(inputs)
        names = self.args.label_names or [
            name
            for name in _shapecheck.parameter_names(model, "forward") or ["labels"]
            if "label" in name or name in ("start_positions", "end_positions")
        ]
        with torch.no_grad(), self.compute_loss_context_manager():
            if names and all(name in inputs for name in names):
                call_hook(self, "compute_loss", model, inputs, return_outputs=True)
            elif not (self._generates and is_set(self.args.predict_with_generate)):
                model(**inputs)
        return _shapecheck.unknown(), _shapecheck.unknown(), _shapecheck.unknown()

    _generates = False

    def evaluate(self, eval_dataset: Any = None, *args: Any, **kwargs: Any) -> Any:
        dataset = self.eval_dataset if is_among(eval_dataset, None) else eval_dataset
        is_table = _shapecheck.is_known(dataset) and isinstance(dataset, dict)
        for each in dataset.values() if is_table else [dataset]:
            self.evaluation_loop(self.get_eval_dataloader(each))
        self._notify("on_evaluate")
        return _shapecheck.unknown()

    def predict(self, test_dataset: Any, *args: Any, **kwargs: Any) -> Any:
        return self.evaluation_loop(self.get_test_dataloader(test_dataset))

    def evaluation_loop(self, dataloader: Any, description: str = "", **options: Any) -> Any:
        model = self.model
        if is_set(self.args.fp16_full_eval) or is_set(self.args.bf16_full_eval):
            call_hook(model, "_lose_dtype")
        model.eval()
        for inputs in dataloader:
            call_hook(self, "prediction_step", model, inputs, _shapecheck.unknown())
        _shapecheck.call_later(self.compute_metrics)
        return _shapecheck.lost("unfollowed-call", "the trainer's predictions are not followed")

    def _unfollowed(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    log = save_model = create_optimizer = create_scheduler = _unfollowed


class Seq2SeqTrainer(Trainer):
    _generates = True


def _precision_in(args: Any) -> Any:
    if is_set(args.deepspeed) or is_set(args.fsdp):
        return _shapecheck.unknown()
    return "bf16" if is_set(args.bf16) or is_set(args.fp16) else None


def _loss_in(outputs: Any) -> Any:
    if not _shapecheck.is_known(outputs):
        return outputs
    if hasattr(outputs, "loss"):
        return outputs.loss
    return outputs["loss"] if isinstance(outputs, dict) else outputs[0]


def _smoothed(outputs: Any, labels: Any, **options: Any) -> Any:
    return _shapecheck.lost("unfollowed-call", "the trainer's label smoothing is not followed")
