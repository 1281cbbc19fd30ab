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
