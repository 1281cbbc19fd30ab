"""`# shapecheck: ignore[...]` and `# noqa` comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from shapecheck.findings.codes import CODES
from shapecheck.findings.finding import Span
from shapecheck.project.files import Sources
from shapecheck.project.selection import matching
from shapecheck.syntax.text import comments

_OURS = re.compile(
    r"#\s*+shapecheck\s*+:\s*+ignore(?:\s*+\[(?P<codes>[^\]#]*+)\]|(?!\s*+\[|[\w-]))"
)
_NOQA = re.compile(
    r"#\s*+noqa\b(?::\s*+(?P<codes>[a-z]++[0-9]*+(?:[,\s]++[a-z]++[0-9]++)*+))?", re.IGNORECASE
)


@dataclass
class Suppression:
    span: Span
    selectors: list[str] | None  # None hides every code
    is_noqa: bool
    used: set[str] = field(default_factory=set)  # the codes that it has hidden

    def covers(self, number: str) -> bool:
        code = CODES[number]
        return self.selectors is None or any(code in matching(each) for each in self.selectors)


def parse_suppressions(text: str, cell: int | None = None) -> Iterator[Suppression]:
    for line, column, comment in comments(text):
        for match in (*_OURS.finditer(comment), *_NOQA.finditer(comment)):
            span = Span(cell, line, column + match.start(), line, column + match.end())
            listed = match["codes"]
            selectors = None if listed is None else listed.replace(",", " ").split()
            yield Suppression(span, selectors, match.re is _NOQA)


class Suppressions:
    def __init__(self, sources: Sources, noqa: bool) -> None:
        self._sources = sources
        self._noqa = noqa
        self._by_file: dict[str, list[Suppression]] = {}

    def in_file(self, path: str) -> list[Suppression]:
        if path not in self._by_file:
            self._by_file[path] = [
                suppression
                for cell, text in self._sources.texts(path).items()
                for suppression in parse_suppressions(text, cell)
                if self._noqa or not suppression.is_noqa
            ]
        return self._by_file[path]

    def hide(self, number: str, path: str, span: Span, with_noqa: bool = True) -> bool:
        """Whether a comment on one of the span's lines covers the code. That uses the comment."""
        hiding = [
            each
            for each in self.in_file(path)
            if each.span.cell == span.cell
            and span.line <= each.span.line <= span.end_line
            and (with_noqa or not each.is_noqa)
            and each.covers(number)
        ]
        for suppression in hiding:
            suppression.used.add(number)
        return bool(hiding)
