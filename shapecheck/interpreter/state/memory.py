"""The calls that one scenario remembers, and what is noted while one is being recorded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import ClassValue, Value
from shapecheck.syntax import nodes

Reader = Callable[[Frame, Any, Any], Value]
Reads = dict[tuple[int, Any], tuple[Reader, Any, Any]]


@dataclass(slots=True)
class Habit:
    """How the calls of one function have gone."""

    steps: int  # of the longest
    credit: int  # the steps that remembering has saved, less what it has cost
    calls: dict[tuple[Any, ...], list[Any]] = field(default_factory=dict)


@dataclass(slots=True)
class Memory:
    habits: dict[nodes.Function, Habit] = field(default_factory=dict)
    classes: dict[ClassValue, tuple[tuple[Value, ...], object, list[Value]]] = field(
        default_factory=dict
    )
    earlier: dict[tuple[Any, ...], list[Any]] = field(default_factory=dict)  # calls in loops
    reads: Reads | None = None  # of what lies outside the arguments, with how to read it again
    epoch: int = 0  # at which the innermost recording began
    spoiled: int = 0  # counts the events that a recording cannot repeat

    def note_read(self, reader: Reader, owner: Any, name: object) -> None:
        if self.reads is not None:
            self.reads[id(owner), name] = reader, owner, name
