"""What analysing one entry file returns: plain data, placed by node number and not yet by line."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from shapecheck.findings.coverage import Coverage, Lost
from shapecheck.findings.summary import ModelSummary

GUESSED = "?"  # after a `rename`: the call would then run, but may not do what was meant

Severity = Literal["error", "warning"]
Site = tuple[str, int]  # a file's absolute path, and the number of a node in its tree


class Place(Struct, frozen=True):
    """A stretch of one line in a file that is not Python: a script, a config or a data file."""

    path: str
    line: int = 1
    column: int = 1
    length: int = 1
    node: int | None = None  # instead of those, in a Python file; the worker looks it up


class Failure(Struct, frozen=True):
    """One operation that fails, or looks wrong, in one calling context."""

    code: str
    message: str
    stack: tuple[Site, ...]  # the calls that lead here, outermost first, then the operation
    severity: Severity = "warning"  # until it is judged
    notes: tuple[tuple[Site, str], ...] = ()
    givens: tuple[tuple[Place, str], ...] = ()  # notes on what gave the deciding sizes
    details: tuple[str, ...] = ()  # remarks that have no place of their own
    help: str | None = None
    presumed: bool = False  # it rests on what callers pass, so a real one that works withdraws it
    rename: str | None = None  # the function or method that the failing call should use instead
    replay: str | None = None  # an expression that rebuilds the operands and repeats the operation


class ShapeInfo(Struct, frozen=True):
    """None always means unknown. `strides` is given only where the tensor is not contiguous."""

    shape: tuple[int | str | None, ...] | None
    dtype: str | None
    contiguous: bool | None
    strides: tuple[int | str | None, ...] | None = None
    tail: tuple[int | str | None, ...] = ()  # the last sizes, where the rank is unknown


class Binding(Struct, frozen=True):
    """The distinct tensors that one occurrence of a name was seen to hold."""

    name: str
    site: Site  # the Name or Parameter node
    statement: int | None  # the statement that binds it; None for a read or a parameter
    shapes: tuple[ShapeInfo, ...]
    is_real: bool = True  # or else it is from a call with symbolic arguments
    function: int | None = None  # the one around it
    lost: Lost | None = None  # why a shape is not known


class Statistics(Struct):
    """Counts of places in the entry file."""

    checked: int = 0  # tensor operations whose operands all had a known rank
    unknown: int = 0  # tensor operations that never had
    unknown_calls: dict[str, int] = field(default_factory=dict)  # callee: tensors lost to it
    out_of_budget: int = 0  # entry points that were cut short
    causes: dict[str, int] = field(default_factory=dict)  # of the operations that are unknown


class Analysis(Struct):
    failures: list[Failure] = field(default_factory=list)
    succeeded: list[Site] = field(
        default_factory=list
    )  # seen to work on real sizes, with their calls
    bindings: list[Binding] = field(default_factory=list)
    statistics: Statistics = field(default_factory=Statistics)
    coverage: Coverage = field(default_factory=Coverage)
    models: list[ModelSummary] = field(default_factory=list)
