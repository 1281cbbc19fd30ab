"""Jupyter notebooks: their code cells, and those cells as plain Python."""

from __future__ import annotations

import json
import re
from typing import Literal

import msgspec

from shapecheck.findings.codes import UNREADABLE_FILE
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.native import parse_natively
from shapecheck.syntax.text import Content, bare_code, decode

# These run the rest of their cell in the notebook's own namespace.
_PYTHON_CELL_MAGICS = {"time", "capture", "prun", "debug"}
_AUTOMAGICS = "cat|cd|conda|cp|env|load_ext|ls|matplotlib|mkdir|mv|pip|pwd|rm|run|time|timeit"

_CELL_MAGIC = re.compile(r"\s*%%(\w*)")
_TIMED = re.compile(r"(\s*)%time (?=[\w(\[])(?!(?:for|while|if|with)\b)")
_CAPTURED = re.compile(r"(\s*+[\w.,()\[\] ]++=\s*+)[%!]")
_ESCAPED = re.compile(r"(\s*+)(?:[%!?/,;]|[\w.*]++\?\??\s*$)")
_AUTOMAGIC = re.compile(rf"(\s*+)(?:{_AUTOMAGICS}) ++(?:[\w~$./]|-[\w-])")


class _Cell(msgspec.Struct):
    cell_type: Literal["code", "markdown", "raw"]
    source: str | list[str] = ""


class _Kernel(msgspec.Struct):
    language: str = "python"


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def texts(path: str, content: Content) -> dict[int | None, str]:
    """A notebook's Python cells by number, or any other file's text under None."""
    if not is_notebook(path):
        return {None: decode(content)}
    try:  # Jupyter reads with `json` too, which takes the NaN that some outputs hold
        notebook = msgspec.convert(json.loads(content), _Notebook)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise SourceError(UNREADABLE_FILE, f"not a notebook of format 4: {error}") from error
    if not notebook.metadata.kernelspec.language.lower().startswith("python"):
        return {}
    return {
        number: decode("".join(cell.source))
        for number, cell in enumerate(notebook.cells, 1)
        if cell.cell_type == "code"
    }


def as_python(cell: str) -> tuple[str, int]:
    """The cell without IPython's additions, on the same lines, and the indentation taken off."""
    magic = _CELL_MAGIC.match(cell)
    if magic and magic[1] not in _PYTHON_CELL_MAGICS:
        return "", 0
    first = cell.lstrip("\n")
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    lines = [line.removeprefix(margin) for line in cell.split("\n")]
    depth, continued, in_magic = 0, False, False
    for index, code in enumerate(bare_code(cell).split("\n")):
        line = lines[index]
        if in_magic or (depth <= 0 and not continued and (python := _stand_in(line))):
            lines[index] = "" if in_magic else python
            if in_magic or not _TIMED.match(line):
                in_magic = line.endswith("\\")
                continue
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        continued = code.endswith("\\")
    return "\n".join(lines), len(margin)


def _stand_in(line: str) -> str:
    """What takes the place of a line that is a magic or a shell command, or else nothing."""
    if match := _TIMED.match(line):
        return f"{match[1]}pass; {line[match.end() :]}"
    if match := _CAPTURED.match(line):
        return f"{match[1]}get_ipython()"
    if match := _ESCAPED.match(line):
        return f"{match[1]}pass"
    if (match := _AUTOMAGIC.match(line)) and isinstance(parse_natively(line.strip()), SyntaxError):
        return f"{match[1]}pass"
    return ""
