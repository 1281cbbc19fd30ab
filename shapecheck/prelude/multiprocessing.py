"""Processes. A child is followed where it is started."""

import multiprocessing
from contextlib import nullcontext
from typing import Any

import _shapecheck


class Process:
    def __init__(
        self,
        group: Any = None,
        target: Any = None,
        name: Any = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: Any = None,
    ) -> None:
        self._target, self._args, self._kwargs = target, args, kwargs or {}

    def run(self) -> None:
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def start(self) -> None:
        _shapecheck.in_other_process(self.run)

    def _unknown(self, *args: Any) -> Any:
        return _shapecheck.unknown()

    def join(self, timeout: Any = None) -> None:
        pass

    is_alive = terminate = kill = close = _unknown
    name: Any = _shapecheck.unknown()
    daemon = pid = ident = exitcode = sentinel = authkey = name


def get_context(method: Any = None) -> Any:
    return multiprocessing


class Value:
    """Other processes change it at any time."""

    def __init__(self, kind: Any, *args: Any, **options: Any) -> None:
        pass

    @property
    def value(self) -> Any:
        return _shapecheck.measured()

    @value.setter
    def value(self, number: Any) -> None:
        pass

    def get_lock(self) -> Any:
        return nullcontext()

    def acquire(self, *args: Any, **options: Any) -> Any:
        return True

    release = acquire
