"""How far each run was checked, and which scenarios were not tried in full."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Reach = Literal["checked", "unchecked", "none"]


class Lost(Struct, frozen=True, kw_only=True):
    """A first cause of unknown shapes. The analysis gives its node, and the worker its line."""

    path: str
    cause: str
    detail: str  # completes "shapes are lost here, as"
    advice: str
    node: int | None = None
    line: int = 1
    column: int = 1
    cell: int | None = None


class RunRecord(Struct, frozen=True, kw_only=True):
    """A command, or a script or notebook run bare."""

    path: str
    command: str | None
    loss: Reach
    lost: tuple[Lost, ...] = ()


class Omission(Struct, frozen=True, kw_only=True):
    """A scenario that a budget cut short, or left no steps for."""

    path: str
    scenario: str
    is_skipped: bool


class Coverage(Struct, frozen=True):
    runs: tuple[RunRecord, ...] = ()
    omissions: tuple[Omission, ...] = ()
