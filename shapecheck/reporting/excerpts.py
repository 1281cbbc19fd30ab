"""Numbered source lines with stretches of them underlined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecheck.findings.finding import Finding, Note
from shapecheck.reporting.terminal import BLUE, paint, printable, shown_source, width

_MOST_LINES = 6  # of one marked stretch
_MOST_CHARACTERS = 200  # of one line
_LEAD_IN = 40  # characters kept before a mark when a long line is cut


class Mark(NamedTuple):
    place: Finding | Note
    symbol: str
    style: str
    label: str = ""


class _Underline(NamedTuple):
    start: int
    end: int
    mark: Mark
    is_last: bool


def excerpt(source: Sequence[str], marks: Sequence[Mark], gutter: int, color: bool) -> list[str]:
    """The lines that the marks lie on. Every mark must start on a line of `source`."""
    underlines: dict[int, list[_Underline]] = {}
    for mark in marks:
        for number, underline in _underlines(source, mark):
            underlines.setdefault(number, []).append(underline)

    rows = [margin("", gutter, color)]
    previous = min(underlines) - 1
    for number in sorted(underlines):
        if number == previous + 2:
            rows += _rows(number - 1, source[number - 2], [], gutter, color)
        elif number > previous + 2:
            rows.append(paint("...", BLUE, color))
        rows += _rows(number, source[number - 1], underlines[number], gutter, color)
        previous = number
    return rows


def margin(number: int | str, gutter: int, color: bool) -> str:
    return paint(f"{number:>{gutter}} |", BLUE, color)


def _underlines(source: Sequence[str], mark: Mark) -> Iterator[tuple[int, _Underline]]:
    place = mark.place
    numbers = list(range(place.line, max(place.line, min(place.end_line, len(source))) + 1))
    if len(numbers) > _MOST_LINES:
        del numbers[_MOST_LINES - 2 : -1]
    for number in numbers:
        text = source[number - 1]
        if text.strip() or number == place.line:
            start = place.column - 1 if number == place.line else len(text) - len(text.lstrip())
            end = place.end_column - 1 if number == place.end_line else len(text.rstrip())
            yield number, _Underline(start, end, mark, number == numbers[-1])


def _rows(
    number: int, text: str, underlines: Sequence[_Underline], gutter: int, color: bool
) -> Iterator[str]:
    first = 0
    if len(text) > _MOST_CHARACTERS and underlines:
        first = max(0, underlines[0].start - _LEAD_IN)
    last = first + _MOST_CHARACTERS
    before, after = "..." if first else "", "..." if last < len(text) else ""
    shown = shown_source(text[first:last])
    yield f"{margin(number, gutter, color)} {before}{shown}{after}".rstrip()
    for start, end, mark, is_last in underlines:
        start, end = (min(max(index, first), last) for index in (start, end))
        indent = " " * (len(before) + width(shown_source(text[first:start])))
        line = mark.symbol * max(1, width(shown_source(text[start:end])))
        if is_last and mark.label:
            line += f" {printable(mark.label)}"
        yield f"{margin('', gutter, color)} {indent}{paint(line, mark.style, color)}"
