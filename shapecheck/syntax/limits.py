"""Limits on what is parsed. They lie well above real code and keep time and memory bounded."""

from __future__ import annotations

import re
from itertools import islice

from shapecheck.findings.codes import OVER_LIMIT
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.text import bare_code

MAX_SOURCE_SIZE = 4 * 2**20
MAX_NOTEBOOK_SIZE = 128 * 2**20  # with its outputs
MAX_STATEMENTS = 100_000
MAX_TOKENS = 500_000  # operators, brackets, commas and strings
MAX_BRACKETS = 200  # Python's own limit
MAX_CHAIN = 2_000  # operators in one expression, or branches of one `if`

_TOKEN = re.compile(
    r"""[-+*/%@&|^~.<>=!]+|[][(){},;"]|\\\n|\n\s*| (?:or|and|not|if|in|is|lambda|await)\b"""
)
_BRANCH = re.compile(r"^([ \t]*)(el)?if\b", re.MULTILINE)


def check_size(size: int, limit: int = MAX_SOURCE_SIZE) -> None:
    if size > limit:
        raise SourceError(OVER_LIMIT, f"not checked: larger than the limit of {limit >> 20} MiB")


def check_cells(cells: list[str]) -> None:
    """The limits on a whole file hold for a notebook's cells together."""
    check_size(sum(map(len, cells)))
    tokens = [token for cell in cells for token in _TOKEN.findall(bare_code(f"{cell}\n"))]
    if (excess := _first_excess(tokens)) and excess[0] == 0:
        raise SourceError(OVER_LIMIT, f"not checked: more than {excess[1]}")


def check_limits(text: str) -> None:
    check_size(len(text))
    code = bare_code(text)
    if excess := _first_excess(_TOKEN.findall(code)):
        index, what = excess
        raise _refusal(code, next(islice(_TOKEN.finditer(code), index, None)), what)
    if code.count("elif") > MAX_CHAIN:
        branches: dict[str, int] = {}
        for match in _BRANCH.finditer(code):
            branches[match[1]] = branches.get(match[1], 0) + 1 if match[2] else 0
            if branches[match[1]] > MAX_CHAIN:
                raise _refusal(code, match, f"{MAX_CHAIN:,} branches in one `if`")


def _first_excess(tokens: list[str]) -> tuple[int, str] | None:
    if len(tokens) > MAX_TOKENS:
        return 0, f"{MAX_TOKENS:,} operators, brackets, commas and strings in one file"
    enclosing: list[float] = []
    chain, statements = 0.0, 0
    for index, token in enumerate(tokens):
        first = token[0]
        if first in "([{":
            enclosing.append(chain)
            chain = 0
            if len(enclosing) > MAX_BRACKETS:
                return index, f"{MAX_BRACKETS} nested brackets"
        elif first in ")]}":
            chain = enclosing.pop() + 1 if enclosing else 0
        elif first == ",":
            chain = 0
        elif first in "\n;":
            if not enclosing:
                chain = 0
                statements += 1
                if statements > MAX_STATEMENTS:
                    return 0, f"{MAX_STATEMENTS:,} statements in one file"
        elif first == '"':
            chain += 0.25  # generated files join thousands, and these nest more cheaply
        elif first != "\\":
            chain += 1
        if chain > MAX_CHAIN:
            return index, f"{MAX_CHAIN:,} operators in one expression"
    return None


def _refusal(code: str, where: re.Match[str], what: str) -> SourceError:
    line = code.count("\n", 0, where.start()) + 1
    return SourceError(OVER_LIMIT, f"not checked: more than {what}", line)
