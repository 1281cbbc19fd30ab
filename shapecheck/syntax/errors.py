"""Why a file, or one cell of a notebook, cannot be checked."""

from __future__ import annotations

from msgspec import Struct

from shapecheck.findings.codes import Code


class Problem(Struct, frozen=True, array_like=True):
    code: str
    message: str
    line: int = 1
    column: int = 1
    cell: int | None = None


class SourceError(Exception):
    def __init__(self, code: Code, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.problem = Problem(code.number, message, line, column)
