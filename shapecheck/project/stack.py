"""Parsing and interpreting recurse far more deeply than Python's defaults allow."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

Outcome = TypeVar("Outcome")

STACK_BYTES = 255 * 2**20  # CPython on Windows refuses 256 MiB
LEAST_STACK_BYTES = 15 * 2**20
RECURSION_LIMIT = 20_000


def _with_room_for_frames(function: Callable[[], object]) -> None:
    function()


# CPython maps memory for frames in small blocks and unmaps each as soon as it is left, which costs
# a fifth of the time of code that recurses up and down. A frame just over a power of two in size
# gets a block of twice that, whose other half then holds the frames of all that it calls.
_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=2**19 + 1)


def start_on_deep_stack(function: Callable[[], object]) -> threading.Thread:
    sys.setrecursionlimit(max(RECURSION_LIMIT, sys.getrecursionlimit()))
    size, usual = STACK_BYTES, threading.stack_size()
    try:
        while True:
            thread = threading.Thread(target=_with_room_for_frames, args=(function,), daemon=True)
            try:
                threading.stack_size(size)
                thread.start()
                return thread
            except (ValueError, RuntimeError):  # as under `ulimit -v`, or with little to commit
                size = size >> 21 << 20  # half, in whole pages
                if size < LEAST_STACK_BYTES:
                    raise
    finally:
        threading.stack_size(usual)


def on_deep_stack(function: Callable[[], Outcome]) -> Outcome:
    """Call `function` with room to recurse, and return or raise what it does."""
    results: list[Outcome] = []
    errors: list[BaseException] = []

    def call() -> None:
        try:
            results.append(function())
        except BaseException as error:
            errors.append(error)

    usual = sys.getrecursionlimit()
    start_on_deep_stack(call).join()
    sys.setrecursionlimit(usual)
    if errors:
        raise errors[0]
    return results[0]
