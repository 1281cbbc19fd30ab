"""What a check returns. Paths are absolute; lines and columns count from 1, in characters.

An end column is the one after the last character. In a notebook, `cell` counts every cell from 1,
and lines count within that cell.
"""

from __future__ import annotations

from msgspec import Struct

from shapecheck.findings.analysis import Severity, ShapeInfo
from shapecheck.findings.coverage import Lost


class Span(Struct, frozen=True, array_like=True, order=True):
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int


Spot = tuple[str, Span]  # a path, and a stretch of that file


class Note(Struct, frozen=True, kw_only=True):
    """Another place that explains a finding: a call on the way to it, or the origin of a size."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    cell: int | None = None


class Edit(Struct, frozen=True, kw_only=True):
    """Text that replaces a stretch of the finding's own file or cell."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Fix(Struct, frozen=True, kw_only=True):
    """A change that mends a finding. Only a safe one is applied without being asked for."""

    message: str
    edits: tuple[Edit, ...]
    safe: bool = True


class Finding(Struct, frozen=True, kw_only=True):
    """One fault at one place. `rename`, `replay` and `routes` are internal."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    code: str
    name: str
    severity: Severity
    message: str
    notes: tuple[Note, ...] = ()
    fix: Fix | None = None
    cell: int | None = None
    details: tuple[str, ...] = ()
    help: str | None = None
    rename: str | None = None  # set only where the finding lies on the failing call itself
    replay: str | None = None
    routes: tuple[tuple[Spot, ...], ...] = ()  # the call chain of each failure, outermost first


class NamedShapes(Struct, frozen=True, kw_only=True):
    """The distinct tensors that one occurrence of a name holds."""

    path: str
    line: int  # the first line of the statement that binds the name, or else the name's own
    name: str
    shapes: tuple[ShapeInfo, ...]
    span: Span  # of the name itself
    assigned: bool = True  # False for a parameter or a read
    cell: int | None = None
    last_line: int = 0  # of the statement
    is_real: bool = True  # or else it is from a call with symbolic arguments
    function: int | None = None  # the node of the one around it
    lost: Lost | None = None  # why a shape is not known
