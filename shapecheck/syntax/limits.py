"""Limits on what is parsed. They lie well above real code and keep time and memory bounded."""

from __future__ import annotations

import re
from itertools import islice

from shapecheck.findings.codes import OVER_LIMIT
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.text import bare_code

MAX_SOURCE_SIZE = 4 * 2**20
MAX_NOTEBOOK_SIZE = 128 * 2**20  # with its outputs
MAX_LINES = 100_000
MAX_TOKENS = 300_000  # operators, brackets, commas and line ends
MAX_BRACKETS = 200  # Python's own limit
MAX_CHAIN = 2_000  # operators in one expression, or branches of one `if`

_TOKEN = re.compile(r"[][(){},;\n+%@&|^~.-]|[*/<>=!]+|\\\n|\b(?:or|and|not|if|lambda|await)\b")
_BRANCH = re.compile(r"^([ \t]*)(el)?if\b", re.MULTILINE)


def check_size(size: int, limit: int = MAX_SOURCE_SIZE) -> None:
    if size > limit:
        raise _refusal(f"{limit >> 20} MiB")


def check_cells(cells: list[str]) -> None:
    """The limits on a whole file hold for a notebook's cells together."""
    _tokenized("\n".join(cells))


def check_limits(text: str) -> None:
    code, tokens = _tokenized(text)
    if excess := _first_too_deep(tokens):
        index, what = excess
        raise _refusal(what, next(islice(_TOKEN.finditer(code), index, None)))
    if code.count("elif") > MAX_CHAIN:
        branches: dict[str, int] = {}
        for match in _BRANCH.finditer(code):
            branches[match[1]] = branches.get(match[1], 0) + 1 if match[2] else 0
            if branches[match[1]] > MAX_CHAIN:
                raise _refusal(f"{MAX_CHAIN:,} branches in one `if`", match)


def _tokenized(text: str) -> tuple[str, list[str]]:
    check_size(len(text))
    if text.count("\n") > MAX_LINES:
        raise _refusal(f"{MAX_LINES:,} lines")
    code = bare_code(text)
    tokens = _TOKEN.findall(code)
    if len(tokens) > MAX_TOKENS:
        raise _refusal(f"{MAX_TOKENS:,} operators, brackets, commas and line ends")
    return code, tokens


def _first_too_deep(tokens: list[str]) -> tuple[int, str] | None:
    enclosing: list[int] = []
    chain = 0
    for index, token in enumerate(tokens):
        if token in "([{":
            enclosing.append(chain)
            chain = 0
            if len(enclosing) > MAX_BRACKETS:
                return index, f"{MAX_BRACKETS} nested brackets"
        elif token in ")]}":
            chain = enclosing.pop() + 1 if enclosing else 0
        elif token in ",;" or (token == "\n" and not enclosing):
            chain = 0
        elif token[-1] != "\n":
            chain += 1
        if chain > MAX_CHAIN:
            return index, f"{MAX_CHAIN:,} operators in one expression"
    return None


def _refusal(limit: str, where: re.Match[str] | None = None) -> SourceError:
    line = where.string.count("\n", 0, where.start()) + 1 if where else 1
    return SourceError(OVER_LIMIT, f"not checked: over the limit of {limit}", line)
