"""Inferred shapes, beside the source or as JSON."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from shapecheck.findings.analysis import ShapeInfo
from shapecheck.findings.coverage import Lost
from shapecheck.findings.finding import NamedShapes
from shapecheck.reporting.excerpts import margin
from shapecheck.reporting.records import Record, file_fields, json_array
from shapecheck.reporting.terminal import BOLD, CYAN, paint, printable, shown_source, width
from shapecheck.reporting.wording import Lines, joined, shown_file

_MOST_SHOWN = 3  # of the distinct results of one name
_WIDEST_SOURCE = 88  # longer lines do not push the column of shapes further right
_HEADER = re.compile(
    r"\s*(async|case|class|def|elif|else|except|finally|for|if|match|try|while|with)\b"
)

ByLine = dict[int, list[NamedShapes]]


def render_shapes(
    shapes: Sequence[NamedShapes], format: str, lines: Lines, color: bool, whole: Container[str]
) -> str:
    """Of a file that is not in `whole`, only the followed parts are listed."""
    if format == "json":
        return json_array(map(_record, shapes))
    if format == "concise":
        return joined(
            printable(f"{shown_file(named.path, named.cell)}:{named.line}: {_labelled(named)}")
            for named in shapes
        )
    by_file: dict[tuple[str, int | None], ByLine] = {}
    for named in shapes:
        by_file.setdefault((named.path, named.cell), {}).setdefault(named.line, []).append(named)
    return "\n".join(
        joined(_listing(shown_file(*file), lines(*file), by_line, color, file[0] in whole))
        for file, by_line in by_file.items()
    )


def shown_sizes(sizes: Sequence[int | str | None]) -> str:
    texts = ["?" if size is None else str(size) for size in sizes]
    return f"({texts[0]},)" if len(texts) == 1 and texts != ["..."] else f"({', '.join(texts)})"


def shown_shape(info: ShapeInfo) -> str:
    return shown_sizes(("...", *info.tail) if info.shape is None else info.shape)


def shown_layout(info: ShapeInfo) -> str | None:
    if info.contiguous is None:
        return None
    if info.contiguous:
        return "contiguous"
    return f"strides {shown_sizes(info.strides)}" if info.strides else "not contiguous"


def alternatives(texts: Iterable[str]) -> str:
    return " | ".join(_few(texts))


def _few(texts: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(texts))
    more = len(distinct) - _MOST_SHOWN
    return distinct[:_MOST_SHOWN] + ([f"{more} more"] if more > 0 else [])


def _described(info: ShapeInfo) -> str:
    layout = None if info.contiguous else shown_layout(info)
    return " ".join(filter(None, (shown_shape(info), info.dtype, layout)))


def _labelled(named: NamedShapes) -> str:
    why = f"; {_why(named, named.lost)}" if named.lost else ""
    return f"{named.name}: {alternatives(map(_described, named.shapes))}{why}"


def _listing(
    title: str, source: Sequence[str], by_line: ByLine, color: bool, is_whole: bool
) -> Iterator[str]:
    yield paint(printable(title), BOLD, color)
    texts = [shown_source(line.rstrip()) for line in source]
    widths = [width(text) for number, text in enumerate(texts, 1) if number in by_line]
    column = min(max(widths, default=0), _WIDEST_SOURCE)
    gutter, previous = len(str(len(texts))), 0
    explained: set[Lost] = set()
    for number in range(1, len(texts) + 1) if is_whole else _followed(texts, by_line):
        if previous and number > previous + 1:
            yield f"{margin('', gutter, color)} ..."
        text, previous = texts[number - 1], number
        comment = paint(_comment(by_line.get(number, ()), explained), CYAN, color)
        padded = text + " " * (column - width(text))
        yield f"{margin(str(number), gutter, color)} {padded}  {comment}".rstrip()


def _followed(texts: list[str], by_line: ByLine) -> list[int]:
    """The statements that have shapes, and the first lines of the blocks around them."""
    numbers: set[int] = set()
    for line, on_it in by_line.items():
        numbers.update(range(line, max(line, *(named.last_line for named in on_it)) + 1))
        depth = _indent(texts[line - 1])
        for number in range(line - 1, 0, -1):
            if not depth:
                break
            if _indent(texts[number - 1]) < depth and _HEADER.match(texts[number - 1]):
                numbers.add(number)
                depth = _indent(texts[number - 1])
    return sorted(number for number in numbers if number <= len(texts))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _comment(on_one_line: Sequence[NamedShapes], explained: set[Lost]) -> str:
    """Names with the same results share them. A cause is spelled out once in a listing."""
    names: dict[str, list[str]] = {}
    for named in on_one_line:
        names.setdefault(alternatives(map(_described, named.shapes)), []).append(named.name)
    parts = [f"{', '.join(sharing)}: {results}" for results, sharing in names.items()]
    for named in [named for named in on_one_line if named.lost][:1]:
        assert named.lost is not None
        parts.append(_why(named, named.lost, named.lost not in explained))
        explained.add(named.lost)
    return printable(f"# {'; '.join(parts)}") if parts else ""


def _why(named: NamedShapes, lost: Lost, in_full: bool = True) -> str:
    place = f"at {shown_file(lost.path, lost.cell)}:{lost.line}"
    if (lost.path, lost.cell) == (named.path, named.cell):
        is_here = named.line <= lost.line <= max(named.line, named.last_line)
        place = "here" if is_here else f"at line {lost.line}"
    return f"lost {place}, as {lost.detail}" if in_full else f"lost {place}"


def _record(named: NamedShapes) -> Record:
    return {
        **file_fields(named.path, named.cell),
        "line": named.line,
        "name": named.name,
        "shapes": [
            {"shape": info.shape, "dtype": info.dtype, "contiguous": info.contiguous}
            | ({"strides": info.strides} if info.strides else {})
            | ({"tail": info.tail} if info.tail else {})
            for info in named.shapes
        ],
    } | ({"lost": lost_fields(named.lost)} if named.lost else {})


def lost_fields(lost: Lost) -> Record:
    place = {**file_fields(lost.path, lost.cell), "line": lost.line}
    return place | {"cause": lost.cause, "message": lost.detail}
