"""Calls that run, but almost surely compute the wrong thing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

WATCHED: frozenset[str] = frozenset()


def watch(name: str, args: Sequence[Any], result: Any) -> None:
    return
