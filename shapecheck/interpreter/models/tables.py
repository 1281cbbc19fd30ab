"""The operations on tables, and reading one as pandas does."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.plain import placed, plain, read_data, size_from
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value, is_constant
from shapecheck.interpreter.values.table import native
from shapecheck.readers.delimited import MISSING_VALUES, Dialect, Scan, read_rows, typed
from shapecheck.readers.errors import ReadError
from shapecheck.rules.tables import changes, selection
from shapecheck.rules.tables.table import OPERATIONS, Column, Name, Table, numbered, unknown
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, FLOAT64, INT64
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_DTYPES = {"integer": INT64, "float": FLOAT64, "bool": BOOL}
_CSV_OPTIONS: dict[str, Any] = {
    **dict.fromkeys("delimiter names index_col usecols nrows comment encoding dtype".split()),
    **dict.fromkeys("parse_dates na_values engine low_memory memory_map".split()),
    "sep": ",",
    "header": "infer",
    "skiprows": 0,
    "decimal": ".",
    "quotechar": '"',
    "quoting": 0,
    "skipinitialspace": False,
    "delim_whitespace": False,
    "keep_default_na": True,
}
_QUOTE_NONE = 3


def _register(name: str, function: Callable[..., Any]) -> None:
    @native(f"_shapecheck.table_{name}")
    def call(frame: Frame, *args: Value) -> Value:
        given = [plain(frame, arg) for arg in args]
        for kind, value in zip(function.__annotations__.values(), given, strict=False):
            if kind in ("Table", Table) and not isinstance(value, Table):
                return value if type(value) is Unknown else Unknown()
        result = function(*given)
        if isinstance(result, Table):
            frame.run.budget.spend(len(result.columns) >> 3)
        if isinstance(result, list):
            return frame.run.heap.new_list(tuple(result))
        return placed(frame, result) if isinstance(result, Tensor) else result


for _name, _function in OPERATIONS.items():
    _register(_name, _function)


def dialect_of(delimiter: object, encoding: object, **others: Any) -> Dialect | None:
    if not (delimiter is None or (isinstance(delimiter, str) and len(delimiter) == 1)):
        return None
    if not isinstance(encoding, str | None) or not all(map(is_constant, others.values())):
        return None
    try:
        "".encode(encoding or "utf-8")  # refuses what is no text encoding
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(encoding or "utf-8").name
    return Dialect(delimiter, encoding="utf-8-sig" if codec == "utf-8" else codec, **others)


@native("_shapecheck.read_table")
def _read_table(frame: Frame, file: Value, given: Value) -> Table:
    named = plain(frame, given)
    options = _CSV_OPTIONS | named if isinstance(named, dict) else {}
    dialect = _pandas_dialect(options) if options.keys() == _CSV_OPTIONS.keys() else None
    if dialect is None:
        detail = "a table is read with options that are not known"
        return unknown(locations.lost(frame, Cause.UNKNOWN_VALUE, detail).loss)
    table = read_data(frame, file, lambda stream: _table(read_rows(stream, dialect), options))
    if isinstance(table, Unknown):
        table = _without_file(unknown(table.loss), options)
    elif not isinstance(size_from(frame, file, "columns", len(table.columns)), int):
        table = unknown()
    if options["parse_dates"] not in (None, False):
        table = changes.blurred(table, options["parse_dates"])
    return table if options["dtype"] is None else changes.cast(table, options["dtype"])


def _pandas_dialect(options: dict[str, Any]) -> Dialect | None:
    delimiter = options["delimiter"] or options["sep"]
    counts = (options["skiprows"], options["nrows"], options["quoting"])
    lists = (options[name] for name in ("names", "usecols", "index_col", "na_values"))
    if (
        delimiter is None
        or not all(count is None or (type(count) is int and count >= 0) for count in counts)
        or not all(v is None or v is False or selection.listed_names(v) is not None for v in lists)
        or options["header"] not in ("infer", None, 0, 1, 2)
        or options["quoting"] not in (0, _QUOTE_NONE)
        or options["decimal"] not in (".", ",")
        or not isinstance(options["comment"], str | None)
        or {type(options[name]) for name in ("keep_default_na", "delim_whitespace")} != {bool}
    ):
        return None
    return dialect_of(
        None if options["delim_whitespace"] or delimiter == r"\s+" else delimiter,
        options["encoding"],
        quote=None if options["quoting"] == _QUOTE_NONE else options["quotechar"],
        comment=options["comment"] or None,
        skips_spaces=options["skipinitialspace"],
    )


def _without_file(table: Table, options: dict[str, Any]) -> Table:
    """The columns that the code itself names."""
    listed = options["names"] if options["usecols"] is None else options["usecols"]
    if options["index_col"] is not None or not isinstance(listed, list | tuple | range):
        return table
    if options["usecols"] is None:
        return changes.renamed(table, listed)
    return table.having((), len(set(listed)))


def _table(scan: Scan, options: dict[str, Any]) -> Table:
    rows = [row for row in scan.rows[options["skiprows"] :] if len(row) > 1 or any(row)]
    if any(len(row) == 1 and row[0].isspace() for row in rows) or [""] in scan.rows:
        raise ReadError("has a line that may be a row or may be blank")
    header, names = options["header"], options["names"]
    header = (0 if names is None else None) if header == "infer" else header
    if len(rows) <= (0 if header is None else header + 1):
        raise ReadError("has no rows")
    first, body = rows[header or 0], rows[0 if header is None else header + 1 :]
    if names is None:
        names = range(len(first)) if header is None else _header_names(first)
    is_complete = scan.is_complete or (options["nrows"] or len(body) + 1) <= len(body)
    body = body[: options["nrows"]]
    width = len(first)
    if not body or len(set(names)) != width or max(map(len, body)) > width:
        raise ReadError("has rows that do not fit the names of its columns")
    if width * len(body) > 2 * sum(map(len, body)):
        raise ReadError("has rows of very different lengths")
    texts = zip(*([*row, *[""] * (width - len(row))] for row in body), strict=True)
    read = partial(_column if is_complete else _start_of_column, options)
    count = len(body) if is_complete else opaque()
    table = Table(tuple(map(read, names, texts)), count, labels=numbered(count))
    return _indexed(_used(table, options["usecols"]), options["index_col"])


def _header_names(row: Sequence[str]) -> list[Name]:
    return [name or f"Unnamed: {place}" for place, name in enumerate(row)]


def _column(options: dict[str, Any], name: Name, texts: Sequence[str]) -> Column:
    own = selection.listed_names(options["na_values"] or [])
    if not options["keep_default_na"] or any(str(text)[-1:].isdigit() for text in own or ()):
        return Column(name)
    kind, cells = typed(texts, MISSING_VALUES | set(map(str, own or ())), options["decimal"])
    return Column(name, _DTYPES.get(kind, ANY_DTYPE), cells or None, is_text=kind == "text")


def _start_of_column(options: dict[str, Any], name: Name, texts: Sequence[str]) -> Column:
    kind = _column(options, name, texts).dtype.kind
    return Column(name, starts_numeric=kind is not None)


def _chosen(table: Table, key: object) -> list[Name | None]:
    """The names of the columns that are given by name or by place."""
    items = selection.listed_names(key) or []
    names = [column.name for column in table.columns]
    if not all(item in (names if type(item) is str else range(len(names))) for item in items):
        raise ReadError("lacks a column that the code names")
    return [names[item] if isinstance(item, int) else item for item in items]


def _used(table: Table, key: object) -> Table:
    if key is None:
        return table
    chosen = set(_chosen(table, key))
    return table.having(column for column in table.columns if column.name in chosen)


def _indexed(table: Table, key: object) -> Table:
    if key is None or key is False:
        return table
    return replace(selection.without(table, _chosen(table, key)), labels=object())
