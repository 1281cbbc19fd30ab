"""Ask real torch about findings: rebuild each one's operands, and make that one call."""

from __future__ import annotations

import importlib
import operator
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from enum import Enum

import numpy
import torch

from shapecheck.findings import codes

# Only these are about an argument's type. For other codes a TypeError means a faulty rebuild.
_ABOUT_TYPES = {
    code.number
    for code in (
        codes.INVALID_ARGUMENT,
        codes.INVALID_PERMUTATION,
        codes.INDEX_DTYPE,
        codes.DTYPE_CAST,
        codes.DTYPE_UNSUPPORTED,
    )
}


class Answer(Enum):
    CONFIRMED = "torch agrees"
    DISPUTED = "torch disagrees"
    UNTESTED = "not tested"


@dataclass(frozen=True)
class Confirmation:
    answer: Answer
    explanation: str


def confirm_all(replays: Sequence[tuple[str, str | None]], device: str) -> Iterator[Confirmation]:
    """For each code and expression. A call that crashes torch costs only its own answer."""
    pool = ProcessPoolExecutor(1)
    try:
        for code, expression in replays:
            try:
                yield pool.submit(confirm, code, expression, device).result()
            except BrokenProcessPool:
                yield Confirmation(Answer.CONFIRMED, "the call crashes the process")
                pool.shutdown()
                pool = ProcessPoolExecutor(1)
    finally:
        pool.shutdown(cancel_futures=True)


def confirm(code: str, expression: str | None, device: str = "cpu") -> Confirmation:
    """`expression` must come from `shapecheck.rules.replay`, in this run."""
    if expression is None:
        return Confirmation(Answer.UNTESTED, "it is not about one call that can be rebuilt")
    names = {"torch": torch, "numpy": numpy, "operator": operator}
    names |= {"einops": importlib.import_module("einops")}
    try:
        with warnings.catch_warnings(action="ignore"), torch.device(device):
            eval(expression, names)
    except Exception as error:
        message = f"{type(error).__name__}: {error}".partition("\n")[0]
        is_misspelt = isinstance(error, NameError | AttributeError | SyntaxError) or (
            isinstance(error, TypeError) and code not in _ABOUT_TYPES
        )
        return Confirmation(Answer.UNTESTED if is_misspelt else Answer.CONFIRMED, message)
    return Confirmation(Answer.DISPUTED, f"this runs: {expression}")
