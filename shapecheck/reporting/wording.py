"""The words for places, counts and findings that all formats and front ends share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from shapecheck.findings.finding import Finding, Note

Lines = Callable[[str, int | None], Sequence[str]]  # the lines of a file, or of one of its cells


def shown_path(path: str) -> str:
    """The path from the working directory if it lies below that, and otherwise whole."""
    try:
        return Path(path).relative_to(Path.cwd()).as_posix()
    except ValueError:
        return path


def shown_file(path: str, cell: int | None) -> str:
    name = shown_path(path)
    if name.lstrip().startswith(("::", "##")):  # CI runners take such a line for a command
        name = f"./{name}"
    return name if cell is None else f"{name}:cell {cell}"


def shown_place(place: Finding | Note) -> str:
    return f"{shown_file(place.path, place.cell)}:{place.line}:{place.column}"


def cell_prefix(place: Finding | Note) -> str:
    """For formats that know only the lines of files, a notebook's place goes in the message."""
    return "" if place.cell is None else f"cell {place.cell}, line {place.line}: "


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def remarks(finding: Finding) -> list[str]:
    return [*finding.details, *([f"help: {finding.help}"] if finding.help else [])]
