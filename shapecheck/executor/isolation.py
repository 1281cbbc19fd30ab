"""Run trials in a child process, since some invalid calls crash torch instead of raising."""

from __future__ import annotations

import ctypes
import faulthandler
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import torch

from shapecheck.executor.trials import Settings, Tally, verify

BATCH = 250

_progress: Any = None  # in the child: where it tells the parent which sample it is running


def verify_all(names: Sequence[str], settings: Settings) -> Iterator[Tally]:
    progress = multiprocessing.RawValue(ctypes.c_int)
    pool = _pool(progress)
    try:
        for name in names:
            tally = Tally(name)
            for start in range(0, settings.samples, BATCH):
                numbers = list(range(start, min(start + BATCH, settings.samples)))
                while numbers:
                    progress.value = numbers[0]
                    try:
                        tally.add(pool.submit(_verify, name, settings, numbers).result())
                        break
                    except BrokenProcessPool:
                        tally.crashes += 1
                        numbers.remove(progress.value)
                        pool.shutdown()
                        pool = _pool(progress)
            yield tally
    finally:
        pool.shutdown(cancel_futures=True)


def _pool(progress: Any) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, initializer=_start, initargs=(progress,))


def _start(progress: Any) -> None:
    global _progress
    _progress = progress
    faulthandler.disable()
    torch.set_num_threads(1)


def _verify(name: str, settings: Settings, numbers: list[int]) -> Tally:
    return verify(name, settings, numbers, lambda number: setattr(_progress, "value", number))
