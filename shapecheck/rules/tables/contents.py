"""What depends on the values in a table's columns."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from shapecheck.rules.numpy.arrays import converted
from shapecheck.rules.numpy.dtypes import as_dtype, averaged, result_dtype
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.tables.changes import MAX_MADE_COLUMNS
from shapecheck.rules.tables.selection import listed_names
from shapecheck.rules.tables.table import Column, Table, operation, ranks, unknown
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_INTEGER, BOOL, FLOAT64, INT64, DType, Kind
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.pools import Stock
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.tensor import Tensor

_WORD = re.compile(r"\b\w\w+\b")  # scikit-learn's default


def _values(series: Table) -> tuple[Any, ...] | None:
    """Exactly the values of a series, if none is missing."""
    is_one = series.is_whole and not series.is_open and len(series.columns) == 1
    cells = series.cells(series.columns[0]) if is_one else None
    if cells is None or None in cells:
        return None
    return tuple(map(float, cells)) if series.columns[0].dtype.kind is Kind.FLOAT else cells


@operation
def listed(series: Table) -> list[Any] | None:
    """Only integers, which may be labels. Other values would cost steps and decide no shape."""
    cells = _values(series)
    is_short = cells is not None and len(cells) <= MAX_MADE_COLUMNS
    return list(cells) if cells and is_short and type(cells[0]) is int else None


@operation
def distinct(series: Table) -> list[Any] | None:
    cells = _values(series)
    found = None if cells is None else list(dict.fromkeys(cells))
    return found if found is not None and len(found) <= MAX_MADE_COLUMNS else None


@operation
def distinct_count(series: Table) -> int | None:
    cells = _values(series)
    return None if cells is None else len(set(cells))


def _holding(series: Table, dtype: DType, cells: tuple[Any, ...] | None) -> Table:
    name = series.columns[0].name if series.columns else None
    return replace(series.having([Column(name, dtype, cells)]), stock=Stock())


@operation
def coded(series: Table, is_sorted: bool) -> Table:
    """As `cat.codes` if sorted, and else as `factorize`."""
    cells = _values(series)
    if cells is not None and not is_sorted:
        places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
        return _holding(series, INT64, tuple(places[cell] for cell in cells))
    return _holding(series, ANY_INTEGER if is_sorted else INT64, cells and ranks(cells))


@operation
def mapped(series: Table, mapping: object) -> Table:
    cells = series.cells(series.columns[0]) if len(series.columns) == 1 else None
    if not isinstance(mapping, dict) or not all(type(v) is int for v in mapping.values()):
        return series.having([Column(None, may_nest=True)])
    if cells is None or not all(cell in mapping for cell in cells):
        return _holding(series, ANY_DTYPE, None)
    return _holding(series, INT64, tuple(mapping[cell] for cell in cells))


@operation
def dummies(
    table: Table, chosen: object, drops_first: object, is_series: bool, dtype: object
) -> Table:
    """As `get_dummies`. The default dtype depends on the version of pandas."""
    names = None if chosen is None else listed_names(chosen)
    is_listed = table.is_named or (is_series and not table.is_open)
    if not is_listed or type(drops_first) is not bool or (chosen is not None and not names):
        return table.opened()
    kept: list[Column] = []
    added: list[Column] = []
    for column in table.columns:
        if not is_series and names is None and not column.is_text and column.dtype is ANY_DTYPE:
            return table.opened()
        if is_series or (column.is_text if names is None else column.name in names):
            cells = table.cells(column) if table.is_whole else None
            values = sorted(set(cells or ()) - {None})
            if cells is None or len(values) + len(added) > MAX_MADE_COLUMNS:
                return table.opened()
            is_spelt = column.is_text or column.dtype.kind is Kind.INTEGER
            for value in values[drops_first:]:
                name = value if is_series else f"{column.name}_{value}"
                added.append(Column(name if is_spelt else None, as_dtype(dtype, ANY_DTYPE)))
        else:
            kept.append(column)
    return table.having([*kept, *added])


@operation
def computed(table: Table, operator: str, other: object, is_series: bool) -> Table:
    """Arithmetic or a comparison with a number, an array, or a table of the same kind."""
    if isinstance(other, Table):
        names = [[column.name for column in side.columns] for side in (table, other)]
        if not is_series and not (table.is_named and other.is_named and names[0] == names[1]):
            return unknown(table.loss or other.loss)
        if other.labels != table.labels:
            return table.filtered(opaque(least=0)).changed(Column.blurred)
        operands: list[object] = [Tensor((1,), column.dtype) for column in other.columns]
        operands = operands if len(operands) == len(table.columns) else [None] * len(table.columns)
    else:
        operands = [converted(other) if isinstance(other, list) else other] * len(table.columns)
    pairs = zip(table.columns, operands, strict=True)
    columns = [_computed(table, column, operator, operand) for column, operand in pairs]
    return replace(table.having(columns, table.width), stock=Stock())


def _computed(table: Table, column: Column, operator: str, other: object) -> Column:
    if operator == "compare":
        return Column(column.name, BOOL)
    if column.dtype in (ANY_DTYPE, BOOL) or not isinstance(other, Tensor | Scalar):
        return column.blurred()
    dtype = result_dtype([Tensor((1,), column.dtype), other])
    if operator == "other" and dtype.kind is not Kind.FLOAT:
        return column.blurred()
    offset = other.value if isinstance(other, NumpyScalar) else other
    cells = table.cells(column)
    if operator in "+-" and type(offset) is int and cells and (dtype.bits or 0) >= 32:
        offset = offset if operator == "+" else -offset
        return Column(column.name, dtype, tuple(None if c is None else c + offset for c in cells))
    return Column(column.name, averaged(dtype) if operator == "/" else dtype)


@operation
def standardized(table: Table, summarized: Table) -> Table:
    """Arithmetic with one number for each column of `summarized`, such as its mean."""
    names = [[column.name for column in side.columns] for side in (table, summarized)]
    is_same = table.width == summarized.width and names[0] == names[1]
    if not is_same or (table.width is None and None in names[0] and table is not summarized):
        return table.opened()
    is_double = all(column.dtype is FLOAT64 for column in (*table.columns, *summarized.columns))
    return table.changed(lambda c: Column(c.name, FLOAT64) if is_double else c.blurred())


@operation
def word_count(series: Table, least: object, most: object) -> int | None:
    """The size of the vocabulary that a `CountVectorizer` finds."""
    cells = _values(series)
    if not cells or type(cells[0]) is not str or type(least) is not int:
        return None
    counts = Counter(word for text in cells for word in set(_WORD.findall(text.lower())))
    count = sum(seen >= least for seen in counts.values())
    return min(count, most) if type(most) is int else count if most is None else None
