"""Of the processes that `spawn` starts, the first is followed."""

from multiprocessing import Process, Value, get_context
from typing import Any

import _shapecheck

__all__ = ["Process", "Value", "get_context", "spawn", "start_processes"]


def start_processes(fn: Any, args: Any = (), nprocs: int = 1, *others: Any, **options: Any) -> Any:
    _shapecheck.in_other_process(lambda: fn(0, *args))
    return _shapecheck.unknown()


spawn = start_processes
