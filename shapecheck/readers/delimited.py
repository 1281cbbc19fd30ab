"""The rows of a CSV file or its like, and the kind of value in each column."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import BinaryIO, Literal, NamedTuple

from shapecheck.readers.errors import ReadError

MAX_SCANNED_BYTES = 2_000_000
MAX_COLUMNS = 100_000

Cell = int | float | str | None
CellKind = Literal["integer", "float", "bool", "text", "unclear"]

# What pandas reads as a missing value.
MISSING_VALUES = frozenset(
    "|#N/A|#N/A N/A|#NA|-1.#IND|-1.#QNAN|-NaN|-nan|1.#IND|1.#QNAN|<NA>|N/A|NA|NULL|NaN|None|n/a"
    "|nan|null".split("|")
)
_INTEGER = re.compile(r" *[+-]?[0-9]{1,15} *")
_FLOAT = re.compile(r" *[+-]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})? *")
_TRUTHS = {"True": 1, "TRUE": 1, "true": 1, "False": 0, "FALSE": 0, "false": 0}


class Dialect(NamedTuple):
    delimiter: str | None = ","  # None for any run of blanks
    quote: str | None = '"'
    comment: str | None = None
    skips_spaces: bool = False
    encoding: str = "utf-8-sig"


class Scan(NamedTuple):
    rows: Sequence[Sequence[str]]  # a blank line or a comment gives an empty one
    is_complete: bool


def read_rows(stream: BinaryIO, dialect: Dialect) -> Scan:
    return _scanned(stream.read(MAX_SCANNED_BYTES + 1), dialect)


@lru_cache(maxsize=4)
def _scanned(data: bytes, dialect: Dialect) -> Scan:
    is_complete = len(data) <= MAX_SCANNED_BYTES
    try:
        text = codecs.getincrementaldecoder(dialect.encoding)().decode(data, is_complete)
    except (UnicodeError, LookupError) as error:
        raise ReadError(f"is not {dialect.encoding.removesuffix('-sig')} text") from error
    if "\0" in text:
        raise ReadError("is not a text file")
    lines = [_uncommented(line, dialect) for line in io.StringIO(text, newline=None)]
    rows = _split(lines, dialect, is_complete)
    if not is_complete:
        rows = rows[:-1]
    if not any(rows):
        raise ReadError(f"has no whole row in its first {MAX_SCANNED_BYTES:,} bytes")
    if max(map(len, rows)) > MAX_COLUMNS:
        raise ReadError(f"has more than {MAX_COLUMNS:,} columns")
    return Scan(rows, is_complete)


def _uncommented(line: str, dialect: Dialect) -> str:
    if dialect.comment is None or dialect.comment not in line:
        return line
    kept = line.partition(dialect.comment)[0]
    if dialect.quote and (dialect.quote in kept or kept.isspace()):
        raise ReadError("has a comment that may be part of a value")
    return kept + "\n"


def _split(lines: list[str], dialect: Dialect, is_complete: bool) -> list[list[str]]:
    if dialect.delimiter is None:
        if dialect.quote and any(dialect.quote in line for line in lines):
            raise ReadError("has quoted values with blanks between them")
        return [line.split() for line in lines]
    rows: list[list[str]] = []
    try:
        reader = csv.reader(
            lines,
            delimiter=dialect.delimiter,
            quotechar=dialect.quote,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            skipinitialspace=dialect.skips_spaces,
            strict=is_complete,
        )
        rows.extend(reader)
    except (csv.Error, TypeError, ValueError) as error:
        raise ReadError("is not well-formed CSV", len(rows) + 1) from error
    return rows


def typed(
    texts: Sequence[str], missing: frozenset[str] = MISSING_VALUES, decimal: str = "."
) -> tuple[CellKind, tuple[Cell, ...]]:
    """One column's values. Those that libraries may read differently make it "unclear"."""
    present = set(texts) - missing
    spelt = {text: text.replace(decimal, ".") for text in present}
    values: dict[str, Cell]
    kind: CellKind
    if all(map(_INTEGER.fullmatch, present)):
        is_whole = missing.isdisjoint(texts)
        kind, values = "integer" if is_whole else "float", {text: int(text) for text in present}
    elif all(map(_FLOAT.fullmatch, spelt.values())):
        if decimal != "." and any("." in text for text in present):
            return "unclear", ()
        kind, values = "float", {text: float(spelling) for text, spelling in spelt.items()}
    elif present <= _TRUTHS.keys() and missing.isdisjoint(texts):
        kind, values = "bool", {text: bool(_TRUTHS[text]) for text in present}
    elif any(map(_is_surely_text, spelt.values())):
        kind, values = "text", {text: text for text in present}
    else:
        return "unclear", ()
    return kind, tuple(map(values.get, texts))


def _is_surely_text(text: str) -> bool:
    bare = text.strip().lower()
    if bare in ("true", "false") or not re.search(r"[^\s\d.e+-]|\d[-+]|^e", bare):
        return False
    try:
        float(bare)
    except ValueError:
        return True
    return False
