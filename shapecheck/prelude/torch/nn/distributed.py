"""Each process runs the wrapped model on a batch of its own."""

from contextlib import nullcontext
from typing import Any

from .containers import DataParallel


class DistributedDataParallel(DataParallel):
    def no_sync(self) -> Any:
        return nullcontext()

    def join(self, *args: Any, **kwargs: Any) -> Any:
        return nullcontext()

    def register_comm_hook(self, state: Any, hook: Any) -> None:
        pass


def data_parallel(
    module: Any,
    inputs: Any,
    device_ids: Any = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: Any = None,
) -> Any:
    arguments = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return DataParallel(module)(*arguments, **(module_kwargs or {}))
