"""Accelerate, as its first process sees it."""

from contextlib import nullcontext
from typing import Any

import _shapecheck
import _training
import torch
from _training import is_among, is_set


class PartialState:
    is_main_process = is_local_main_process = True
    process_index = local_process_index = 0

    def __init__(self, cpu: Any = False, **options: Any) -> None:
        chosen = "cpu" if is_among(cpu, True) else "auto"
        self.device = _training.chosen_device(chosen if _shapecheck.is_known(cpu) else cpu)
        self.num_processes = _shapecheck.unknown_size()

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("accelerate.Accelerator")

    def _scope(self, *args: Any, **kwargs: Any) -> Any:
        return nullcontext()

    main_process_first = local_main_process_first = _scope

    def on_main_process(self, function: Any) -> Any:
        return function

    on_local_main_process = on_main_process


class Accelerator(PartialState):
    def __init__(
        self,
        device_placement: Any = True,
        split_batches: Any = False,
        mixed_precision: Any = None,
        gradient_accumulation_steps: Any = 1,
        cpu: Any = False,
        dataloader_config: Any = None,
        deepspeed_plugin: Any = None,
        fsdp_plugin: Any = None,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(cpu)
        is_launched = _shapecheck.launcher_sets_precision()
        if is_among(mixed_precision, None):
            is_old = is_set(options.get("fp16"))
            mixed_precision = _shapecheck.unknown() if is_launched or is_old else "no"
        self.mixed_precision, self.device_placement = mixed_precision, device_placement
        self.gradient_accumulation_steps = gradient_accumulation_steps
        self.sync_gradients = is_among(gradient_accumulation_steps, 1) or _shapecheck.unknown()
        self.split_batches = split_batches or (
            dataloader_config and dataloader_config.split_batches
        )
        has_plugin = is_set(deepspeed_plugin) or is_set(fsdp_plugin)
        self._precision = _training.Precision(
            _shapecheck.unknown() if has_plugin else mixed_precision
        )

    def prepare(self, *args: Any, device_placement: Any = None) -> Any:
        placements = device_placement or [None for _ in args]
        if not _shapecheck.is_known(len(args)):
            return tuple(self._prepare(each, None) for each in args)
        prepared = tuple(self._prepare(each, placements[at]) for at, each in enumerate(args))
        return prepared[0] if len(prepared) == 1 else prepared

    def _prepare(self, item: Any, placement: Any) -> Any:
        return _shapecheck.across(item, lambda each: self._prepare_known(each, placement))

    def _prepare_known(self, item: Any, placement: Any) -> Any:
        if not _shapecheck.is_known(item):
            return item
        is_placed = self.device_placement if placement is None else placement
        device = self.device if is_set(is_placed) else None
        if isinstance(item, torch.nn.Module):
            _training.prepare_model(item, device, self._precision)
        elif isinstance(item, torch.utils.data.DataLoader):
            if is_set(self.split_batches):
                return _shapecheck.lost("unknown-value", "the processes may split each batch")
            return _training.PlacedLoader(item, device)
        return item

    def prepare_model(self, model: Any, device_placement: Any = None, *args: Any, **_: Any) -> Any:
        return self._prepare(model, device_placement)

    prepare_data_loader = prepare_optimizer = prepare_scheduler = prepare_model

    def unwrap_model(self, model: Any, *args: Any, **kwargs: Any) -> Any:
        is_wrapped = _shapecheck.is_known(model) and isinstance(model, torch.nn.DataParallel)
        return model.module if is_wrapped else model

    def skip_first_batches(self, dataloader: Any, num_batches: int = 0) -> Any:
        return dataloader

    def backward(self, loss: Any, **kwargs: Any) -> None:
        loss.backward(**kwargs)

    def autocast(self, autocast_handler: Any = None) -> Any:
        return self._precision.scope()

    accumulate = no_sync = join_uneven_inputs = PartialState._scope

    def gather(self, tensor: Any) -> Any:
        return _shapecheck.map_tensors(tensor, _training.gathered)

    def gather_for_metrics(self, input_data: Any, use_gather_object: bool = False) -> Any:
        """A list is joined with those of the other processes, unless it holds only tensors."""
        if is_set(use_gather_object) or isinstance(input_data, list):
            return _shapecheck.unknown()
        return self.gather(input_data)

    def reduce(self, tensor: Any, *args: Any, **kwargs: Any) -> Any:
        return tensor

    def pad_across_processes(self, tensor: Any, dim: int = 0, *args: Any, **kwargs: Any) -> Any:
        def padded(each: Any) -> Any:
            sizes = list(each.shape)
            if -len(sizes) <= dim < len(sizes):
                sizes[dim] = _shapecheck.unknown_size()
            return each.new_empty(sizes)

        return _shapecheck.map_tensors(tensor, padded)


class DataLoaderConfiguration:
    def __init__(self, split_batches: bool = False, *args: Any, **kwargs: Any) -> None:
        self.split_batches = split_batches

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


def skip_first_batches(dataloader: Any, num_batches: int = 0) -> Any:
    return dataloader


def notebook_launcher(function: Any, args: Any = (), *others: Any, **options: Any) -> None:
    function(*args)
