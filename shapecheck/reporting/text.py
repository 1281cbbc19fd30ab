"""The two formats that people read: `full` and `concise`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from shapecheck.findings.finding import Finding
from shapecheck.reporting.excerpts import Mark, excerpt
from shapecheck.reporting.terminal import BLUE, BOLD, RED, YELLOW, paint, printable
from shapecheck.reporting.wording import Lines, joined, remarks, shown_place

_STYLES = {"error": RED, "warning": YELLOW}


def render_concise(findings: Sequence[Finding], color: bool) -> str:
    return joined(
        f"{paint(printable(shown_place(finding)), BOLD, color)}: "
        f"{paint(finding.code, _STYLES[finding.severity], color)} {printable(finding.message)}"
        for finding in findings
    )


def render_full(findings: Sequence[Finding], lines: Lines, color: bool) -> str:
    read_once = cache(lines)
    return "\n".join(joined(_rows(finding, read_once, color)) for finding in findings)


def _rows(finding: Finding, lines: Lines, color: bool) -> Iterator[str]:
    style = _STYLES[finding.severity]
    title = paint(f"{finding.severity}[{finding.code}]", style, color)
    yield f"{title} {paint(f'{finding.name}: {printable(finding.message)}', BOLD, color)}"

    by_file = {(finding.path, finding.cell): [Mark(finding, "^", style)]}
    for note in finding.notes:
        by_file.setdefault((note.path, note.cell), []).append(Mark(note, "-", BLUE, note.message))
    gutter = len(str(max(mark.place.end_line for marks in by_file.values() for mark in marks)))
    indent = " " * gutter
    without_source = []
    for index, (file, marks) in enumerate(by_file.items()):
        source = lines(*file)
        visible = [mark for mark in marks if 1 <= mark.place.line <= len(source)]
        without_source += [mark for mark in marks if mark.label and mark not in visible]
        if visible or index == 0:
            arrow = paint(":::" if index else "-->", BLUE, color)
            yield f"{indent}{arrow} {printable(shown_place(marks[0].place))}"
        if visible:
            yield from excerpt(source, visible, gutter, color)

    placed = [f"{shown_place(mark.place)}: {mark.label}" for mark in without_source]
    for remark in (*placed, *remarks(finding)):
        yield f"{indent} {paint('=', BLUE, color)} {printable(remark)}"
