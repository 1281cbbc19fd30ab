"""Parsing and interpreting recurse far more deeply than Python's defaults allow."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

Outcome = TypeVar("Outcome")

STACK_BYTES = 256 * 2**20
RECURSION_LIMIT = 20_000


def start_on_deep_stack(function: Callable[[], object]) -> threading.Thread:
    sys.setrecursionlimit(max(RECURSION_LIMIT, sys.getrecursionlimit()))
    usual = threading.stack_size(STACK_BYTES)
    try:
        thread = threading.Thread(target=function, daemon=True)
        thread.start()
    finally:
        threading.stack_size(usual)
    return thread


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
