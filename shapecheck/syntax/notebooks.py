"""Jupyter notebooks: their code cells, and those cells as plain Python."""

from __future__ import annotations

import json
from typing import Literal, NamedTuple

import msgspec

from shapecheck.findings.codes import UNREADABLE_FILE
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.ipython import Kernel
from shapecheck.syntax.text import Content, decode


class _CellMetadata(msgspec.Struct):
    tags: object = None


class _Cell(msgspec.Struct):
    cell_type: Literal["code", "markdown", "raw"]
    source: str | list[str] = ""
    metadata: _CellMetadata | None = None

    @property
    def may_fail(self) -> bool:
        tags = self.metadata and self.metadata.tags
        return isinstance(tags, list) and "raises-exception" in tags


class _KernelSpec(msgspec.Struct):
    language: str | None = None


class _LanguageInfo(msgspec.Struct):
    name: str | None = None


class _Metadata(msgspec.Struct):
    kernelspec: _KernelSpec | None = None
    language_info: _LanguageInfo | None = None

    @property
    def is_python(self) -> bool:
        spec, info = self.kernelspec or _KernelSpec(), self.language_info or _LanguageInfo()
        language = (spec.language or info.name or "python").lower()
        return "python" in language or language == "pyspark"


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata | None = None


class Cell(NamedTuple):
    text: str
    may_fail: bool  # its author expects an exception, and Jupyter's tools go on after one


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def texts(path: str, content: Content) -> dict[int | None, str]:
    """A notebook's Python cells by number, or any other file's text under None."""
    if not is_notebook(path):
        return {None: decode(content)}
    return {number: cell.text for number, cell in cells(content).items()}


def cells(content: Content) -> dict[int, Cell]:
    try:  # Jupyter reads with `json` too, which takes the NaN that some outputs hold
        notebook = msgspec.convert(json.loads(content), _Notebook)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise SourceError(UNREADABLE_FILE, f"not a notebook of format 4: {error}") from error
    if notebook.metadata and not notebook.metadata.is_python:
        return {}
    return {
        number: Cell(decode("".join(cell.source)), cell.may_fail)
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    }


def as_python(cell: str) -> tuple[str, int]:
    """The cell without IPython's additions, on the same lines, and the indentation taken off."""
    return Kernel().python_of(cell)[:2]
