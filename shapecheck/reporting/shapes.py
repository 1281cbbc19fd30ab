"""Inferred shapes, beside the source or as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from shapecheck.findings.analysis import ShapeInfo
from shapecheck.findings.finding import NamedShapes
from shapecheck.reporting.excerpts import margin
from shapecheck.reporting.records import Record, file_fields, json_array
from shapecheck.reporting.terminal import BOLD, CYAN, paint, printable, shown_source, width
from shapecheck.reporting.wording import Lines, joined, shown_file

_MOST_SHOWN = 3  # of the distinct results of one name
_WIDEST_SOURCE = 88  # longer lines do not push the column of shapes further right


def render_shapes(shapes: Sequence[NamedShapes], format: str, lines: Lines, color: bool) -> str:
    if format == "json":
        return json_array(map(_record, shapes))
    if format == "concise":
        return joined(
            printable(f"{shown_file(named.path, named.cell)}:{named.line}: {_labelled(named)}")
            for named in shapes
        )
    by_file: dict[tuple[str, int | None], dict[int, list[NamedShapes]]] = {}
    for named in shapes:
        by_file.setdefault((named.path, named.cell), {}).setdefault(named.line, []).append(named)
    return "\n".join(
        joined(_listing(shown_file(*file), lines(*file), by_line, color))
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
    return f"{named.name}: {alternatives([_described(info) for info in named.shapes])}"


def _listing(
    title: str, source: Sequence[str], by_line: dict[int, list[NamedShapes]], color: bool
) -> Iterator[str]:
    yield paint(printable(title), BOLD, color)
    texts = [shown_source(line.rstrip()) for line in source]
    widths = [width(text) for number, text in enumerate(texts, 1) if number in by_line]
    column = min(max(widths, default=0), _WIDEST_SOURCE)
    gutter = len(str(len(texts)))
    for number, text in enumerate(texts, 1):
        label = str(number)
        for comment in _comments(by_line.get(number, ())) or [""]:
            padded = text + " " * (column - width(text))
            yield f"{margin(label, gutter, color)} {padded}  {paint(comment, CYAN, color)}".rstrip()
            label, text = "", ""


def _comments(on_one_line: Sequence[NamedShapes]) -> list[str]:
    """A row for each distinct result. Names with the same results share their rows."""
    names: dict[tuple[str, ...], list[str]] = {}
    for named in on_one_line:
        names.setdefault(tuple(_few(map(_described, named.shapes))), []).append(named.name)
    rows = []
    for (first, *others), sharing in names.items():
        label = f"{', '.join(sharing)}:"
        rows += [f"# {label} {first}", *(f"# {'or':>{len(label)}} {other}" for other in others)]
    return [printable(row) for row in rows]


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
    }
