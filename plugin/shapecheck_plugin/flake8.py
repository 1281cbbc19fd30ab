"""The flake8 plugin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapecheck.project import checker
from shapecheck.project.files import absolute
from shapecheck.reporting.hosted import check_file
from shapecheck.reporting.terminal import printable


class Checker:
    # flake8 goes by these parameters' names, and runs only a checker that asks for `tree`.
    def __init__(self, tree: object, lines: Sequence[str], filename: str) -> None:
        self._text = "".join(lines)  # on standard input, the file may differ or not exist
        self._path = absolute(filename)

    def run(self) -> Iterator[tuple[int, int, str, type[Checker]]]:
        result = check_file(checker.Checker(), self._path, {self._path: self._text})
        for finding in result.findings:
            message = f"{finding.code} {printable(finding.message)}"
            yield finding.line, finding.column - 1, message, type(self)
