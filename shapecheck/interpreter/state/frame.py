"""The call stack, and the undecided conditions over each call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from shapecheck.findings.analysis import Site
from shapecheck.interpreter.values import (
    Cells,
    ClassValue,
    Condition,
    FunctionValue,
    ListValue,
    ModuleValue,
    Value,
)

if TYPE_CHECKING:
    from shapecheck.interpreter.state.run import Run
    from shapecheck.syntax import nodes

Writes = dict[tuple[int, Any], tuple[Cells, Any, Value]]


class RaisedError(Exception):
    """The checked code raises on the current path."""

    def __init__(self, value: Value) -> None:
        self.value = value


class Guard(NamedTuple):
    """An undecided condition that the current path has taken to hold."""

    condition: Condition
    trusted: bool  # whether a failure under it is still worth reporting
    is_assumed: bool = False  # and whether that takes the assumption that it ever holds
    may_leave: bool = False  # whether a failure after a jump that it guards is worth reporting


@dataclass(slots=True)
class Path:
    writes: Writes
    value: Value = None
    guard: Guard | None = None


class Meeting(Protocol):
    """Where paths that leave a function or a loop wait for the others."""

    arrivals: list[Path]
    depth: int
    mark: int | None

    def arrive(self, value: Value) -> None: ...


class Frame:
    """A running function, class body, comprehension or module."""

    __slots__ = (
        "arguments", "caller", "cells", "declared", "depth", "function", "guards", "is_entry",
        "junctions", "module", "names", "node", "operands", "outer", "owner", "rounds", "run",
        "worked", "yields",
    )  # fmt: skip

    def __init__(
        self, run: Run, module: ModuleValue, cells: Cells, outer: Frame | None, caller: Frame | None
    ) -> None:
        self.run = run
        self.module = module
        self.cells = cells
        self.outer = outer
        self.caller = caller
        self.depth: int = caller.depth + 1 if caller else 0
        self.node: nodes.Node | None = None  # the operation in progress
        self.operands: Any = ()
        self.function: FunctionValue | None = None
        self.arguments: Iterable[Value] = ()
        self.owner: ClassValue | None = None  # the class whose body this is
        self.declared: dict[str, Cells] | None = None  # where `global` and `nonlocal` names live
        self.guards: list[Guard] = []
        self.junctions: list[Meeting] = []
        self.rounds = 0  # loops being unrolled
        self.is_entry = False
        self.worked: nodes.Node | None = None  # the last call here that was seen to work
        self.yields: ListValue | None = None
        self.names: dict[str, object] | None = None  # axes bound by shape annotations

    @property
    def visible(self) -> Frame | None:
        """The nearest frame that is not the prelude's."""
        frame: Frame | None = self
        while frame is not None and frame.module.source.is_prelude:
            frame = frame.caller
        return frame

    @property
    def site(self) -> Site | None:
        frame = self.visible
        return (frame.module.source.path, frame.node.id) if frame and frame.node else None

    def chain(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.caller
