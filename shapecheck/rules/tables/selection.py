"""Taking some of a table's columns or rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from shapecheck.rules.indexing.items import sliced
from shapecheck.rules.pooled import is_fixed, reaches_all
from shapecheck.rules.tables.table import Column, Name, Table, operation
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, Kind
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many

# Members of a frame that the prelude lacks, and that a column may well be named after.
_MEMBERS = frozenset(
    "T all any count cov dtypes filter first index info items keys last mode prod rank size style "
    "sum var".split()
)


def listed_names(key: object) -> list[Name] | None:
    items: Sequence[Any] = key if isinstance(key, list | tuple | range) else [key]
    return list(items) if all(type(item) in (str, int) for item in items) else None


def _column(table: Table, name: Name) -> Column:
    return next((column for column in table.columns if column.name == name), Column(name))


@operation
def has_column(table: Table, name: object) -> bool | None:
    if any(column.name == name for column in table.columns):
        return True
    return False if table.is_named and type(name) in (str, int) else None


@operation
def is_attribute(table: Table, name: str) -> bool:
    """Whether `table.name` is a column."""
    return name not in _MEMBERS and has_column(table, name) is True


@operation
def may_be_mask(key: list[object]) -> bool:
    items = (item.element() if isinstance(item, Many) else item for item in key)
    return not any(type(item) in (str, int) for item in items)


@operation
def named(table: Table, key: object) -> Table:
    """The columns with this name, these names, or those from one name to another."""
    if isinstance(key, slice):
        return _between(table, key)
    names = listed_names(key)
    if names is not None:
        known = {column.name: column for column in table.columns}
        return table.having(known.get(name, Column(name)) for name in names)
    if isinstance(key, list) and str in map(type, key) and Many not in map(type, key):
        return table.having(_column(table, n) if type(n) is str else Column(None) for n in key)
    return table.opened()


def _between(table: Table, key: slice) -> Table:
    if key == slice(None):
        return table
    names = [column.name for column in table.columns]
    ends = (key.start, key.stop)
    if table.is_open or key.step is not None or any(e not in (None, *names) for e in ends):
        return table.opened()
    start, stop = (None if end is None else names.index(end) for end in ends)
    return table.having(table.columns[start : None if stop is None else stop + 1])


@operation
def placed(table: Table, key: object) -> Table:
    """The columns at these places."""
    if isinstance(key, slice):
        if key == slice(None):
            return table
        is_known = is_fixed(key) and not table.is_open
        return table.having(table.columns[key]) if is_known else table.opened()
    places: Sequence[Any] = key if isinstance(key, list | tuple | range) else [key]
    if not all(type(place) is int for place in places):
        return table.opened()
    count = 0 if table.is_open else len(table.columns)
    return table.having(table.columns[n] if -count <= n < count else Column(None) for n in places)


@operation
def without(table: Table, key: object) -> Table:
    names = listed_names(key)
    if names is None:
        return table.opened()
    kept = [column for column in table.columns if column.name not in names]
    return table.having(kept) if table.is_named else table.opened(kept)


@operation
def numeric(table: Table) -> Table:
    if table.is_open or any(c.dtype is ANY_DTYPE and not c.is_text for c in table.columns):
        return table.opened()
    return table.having(c for c in table.columns if not c.is_text and c.dtype is not BOOL)


@operation
def rows_at(table: Table, key: object) -> Table:
    """The rows at a slice or a list of places, or under a mask."""
    if isinstance(key, slice):
        return _sliced(table, key)
    if isinstance(key, Tensor) and key.rank == 1 and key.dtype.kind is Kind.INTEGER:
        if reaches_all(key, table.rows):
            return replace(table, rows=key.shape[0], labels=(table.labels, key), is_whole=False)
        return table.filtered(key.shape[0])
    return table.filtered()


def _sliced(table: Table, key: slice) -> Table:
    if key == slice(None):
        return table
    if any(isinstance(end, str | float) for end in (key.start, key.stop)) or key.step is not None:
        return table.filtered()
    rows = sliced(Tensor((table.rows,), ANY_DTYPE, is_numpy=True), table.rows, key)[0]
    if not is_fixed(key):
        return table.filtered(rows)
    if table.is_whole:
        table = table.changed(lambda column: replace(column, cells=_part(column, key)))
    return replace(table, rows=rows, labels=(table.labels, key.start, key.stop))


def _part(column: Column, key: slice) -> tuple[object, ...] | None:
    return None if column.cells is None else column.cells[key]


@operation
def some_rows(table: Table) -> Table:
    return table.filtered()


@operation
def shuffled(table: Table, count: object = None, share: object = None) -> Table:
    """As `sample`, and with a share of 1 as any other change of the order."""
    rows: Size = count if type(count) is int else table.rows if share == 1 else opaque(least=0)
    if isinstance(share, float) and isinstance(table.rows, int) and 0 <= share <= 1:
        rows = round(share * table.rows)
    return replace(table, rows=rows, labels=object(), is_whole=False)


@operation
def reordered(table: Table) -> Table:
    return table.filtered(table.rows)


@operation
def complete_rows(table: Table, subset: object = None) -> Table:
    """As `dropna`."""
    asked = table if subset is None else named(table, subset)
    columns = [asked.cells(column) for column in asked.columns]
    known = [cells for cells in columns if cells is not None]
    if asked.is_open or not known or len(known) < len(columns):
        return table.filtered()
    kept = [place for place, row in enumerate(zip(*known, strict=True)) if None not in row]
    if len(kept) == len(known[0]):
        return table
    if not table.is_whole:
        return table.filtered()

    def shortened(column: Column) -> Column:
        cells = column.cells
        return replace(column, cells=cells and tuple(cells[place] for place in kept))

    return replace(table.changed(shortened), rows=len(kept), labels=object())
