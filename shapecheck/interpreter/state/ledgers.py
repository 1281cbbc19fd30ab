"""What a run keeps track of besides the heap, by subject."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shapecheck.findings.analysis import Failure, Place, Site
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Cells,
    Derived,
    DictValue,
    ListValue,
    ModuleValue,
    Value,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.syntax.imports import AddedFolders
from shapecheck.syntax.outline import Outline
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

MAX_DERIVATION = 200


@dataclass(slots=True)
class Visit:
    """When a file was imported, in the heap's history, and when each of its own imports ended."""

    outline: Outline | None
    start: int
    after: dict[tuple[int, str], int] = field(default_factory=dict)


@dataclass(slots=True)
class Imports:
    modules: dict[SourceModule, ModuleValue] = field(default_factory=dict)
    library: dict[str, Value] = field(default_factory=dict)
    replaced_methods: set[str] = field(default_factory=set)  # of all tensors
    registries: dict[DictValue, SourceModule] = field(default_factory=dict)  # with their homes
    asked: set[tuple[DictValue, str]] = field(default_factory=set)  # of registries
    registering: bool = False
    is_script: bool | None = None  # then its imports are visited in order
    visits: dict[str, Visit] = field(default_factory=dict)  # by path
    outlined: int = 0  # their characters
    time: int = 0  # of the entry file's last import
    path: ListValue | None = None  # `sys.path`
    searched: dict[str, AddedFolders] = field(default_factory=dict)  # at each name's first import
    decorated: Value = MISSING  # what a decorator is being applied to


@dataclass(slots=True)
class Tensors:
    replaced: Cells  # each tensor that was changed in place, and what it is now
    ranged: list[Tensor] = field(default_factory=list)  # whose range of values is claimed
    listed: list[Tensor] = field(default_factory=list)  # arrays whose elements are claimed
    aliases: dict[Tensor, list[Tensor]] = field(default_factory=dict)  # that may be one object
    # Each stands for any tensor of a layer, and says what giving it new data does to that.
    stand_ins: dict[Tensor, Callable[[Frame, Tensor, Tensor], None]] = field(default_factory=dict)
    operations: int = 0
    trainings: int = 0  # calls of functions that take a training step

    def forget_elements(self) -> None:
        """Some array was written to, and any other may share its memory."""
        while self.listed:
            self.listed.pop().elements = None


@dataclass(slots=True)
class Unknowns:
    derived: dict[tuple[Any, ...], Derived] = field(default_factory=dict)
    inspections: set[Unknown] = field(default_factory=set)  # what unknown code made of objects
    tested: set[Unknown] = field(default_factory=set)
    versions: dict[Unknown, int] = field(default_factory=dict)
    log: list[Derived] | None = None  # while a call is recorded

    def derive(self, operator: str, *operands: Value, name: str | None = None) -> Unknown:
        key = (operator, *map(_identity, operands))
        found = self.derived.get(key)
        if found is None:
            found = self.derived[key] = Derived(operator, operands, name)
            if found.weight > MAX_DERIVATION:
                operator = "number" if found.is_number else "long"
                found.operator, found.operands, found.weight = operator, (), 1
        if self.log is not None:
            self.log.append(found)
        return found


class Suspect(NamedTuple):
    """A failure that has not been judged yet."""

    failure: Failure
    guards: int  # how many undecided conditions lie over it
    may_run: bool  # the line may well run, and is wrong all the same
    assumed: int = 0  # how many of those conditions are only taken to hold sometimes
    untrusted: int = 0  # and how many may rule these very values out
    mistake: object = None  # the same for failures that one change would mend
    steps_left: int = 0  # when it was met

    @property
    def identity(self) -> tuple[str, tuple[Site, ...]]:
        return self.failure.code, self.failure.stack


@dataclass(slots=True)
class Verdicts:
    failures: list[Suspect] = field(default_factory=list)
    reports: int = 0  # of failures, muted ones too
    hazards: int = 0  # counts the places where an exception may have been raised
    handlers: list[tuple[Frame, frozenset[str]]] = field(default_factory=list)
    # By id, each float that came of dividing integers, which is kept alive, and that division.
    divisions: dict[int, tuple[Value, Site]] = field(default_factory=dict)
    unread_managers: int = 0  # of the `with` statements in progress
    is_muted: bool = False
    awaited: set[Any] | None = None  # in a rerun, the failures that have not been repeated yet

    @contextmanager
    def muted(self, condition: bool = True) -> Iterator[None]:
        was_muted = self.is_muted
        self.is_muted = was_muted or condition
        try:
            yield
        finally:
            self.is_muted = was_muted


class Given(NamedTuple):
    """A value that a command, a config or a data file supplied."""

    name: str
    text: str  # its value, for a note
    place: Place


@dataclass(slots=True)
class Givens:
    read: dict[Given, None] = field(default_factory=dict)
    changed: Mapping[Given, Value] = field(default_factory=dict)  # to try another option
    withheld: frozenset[Given] = frozenset()  # to learn whether a failure needs them


@dataclass(slots=True)
class Files:
    cells: Cells  # "folder" is where the program has moved to, or None
    written: set[str] = field(default_factory=set)  # on any path
    texts: dict[str, str] = field(default_factory=dict)  # each that was read, and its file


@dataclass(slots=True)
class Exploration:
    """What is needed to call the code that nobody calls."""

    definitions: dict[nodes.Node, Value] = field(default_factory=dict)  # before decoration
    visited: set[nodes.Function] = field(default_factory=set)
    layer_depth: int | None = None  # how many more levels of layers may be built
    entry_point: nodes.Function | None = None  # about to be called by nobody
    defaults: list[str] = field(default_factory=list)  # those that the scenario has taken
    has_begun: bool = False  # the top level is done
    loops: set[tuple[object, ...]] = field(default_factory=set)  # whose first rounds were seen
    is_looping: bool = False  # a loop is in progress, and no layer that it has called
    is_widening: bool = False  # the round in progress stands for all later ones of some loop


@dataclass(slots=True)
class Excursion:
    """A call into an installed library that has nothing to do with torch."""

    last_fork: int | None = None  # that the one in progress may reach
    abandoned: set[nodes.Function] = field(default_factory=set)


def _identity(value: Value) -> Any:
    """A hashable stand-in that tells 1 from 1.0 and True."""
    if isinstance(value, tuple):
        return tuple(map(_identity, value))
    if isinstance(value, slice):
        return slice, _identity((value.start, value.stop, value.step))
    if isinstance(value, ListValue | DictValue):
        return object()  # mutable, so never the same twice
    return value if isinstance(value, Unknown | Poly | str) else (type(value), value)
