"""Making tables, and giving them other columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from shapecheck.rules.numpy.arrays import converted
from shapecheck.rules.numpy.dtypes import as_dtype, promote
from shapecheck.rules.tables.selection import listed_names
from shapecheck.rules.tables.table import Column, Table, numbered, operation, unknown
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.pools import Stock
from shapecheck.tensors.sizes import opaque, total
from shapecheck.tensors.tensor import Tensor

MAX_MADE_COLUMNS = 4096


def _as_column(table: Table, name: object, value: object) -> Column:
    """A series, an array, a list or a number, as a column of this table."""
    known = name if isinstance(name, str | int) else None
    if isinstance(value, Table):
        if value.is_open or len(value.columns) != 1:
            return Column(known)
        column = replace(value.columns[0], name=known, cells=value.cells(value.columns[0]))
        if value.labels != table.labels:
            return column.with_gaps()
        return column if value.is_whole and table.is_whole else replace(column, cells=None)
    if isinstance(value, str):
        return Column(known, is_text=True)
    array = converted(value)
    is_flat = array.rank in (0, 1) or (isinstance(value, Tensor) and array.dims[1:] == (1,))
    if not is_flat or array.dtype is ANY_DTYPE:
        return Column(known, may_nest=True)
    pool = value.pool if isinstance(value, Tensor) else None
    span = pool.spans[0] if pool and pool.span and not pool.stock.is_reordered else None
    cells = span.cells if span and table.is_whole else None
    return Column(known, array.dtype, tuple(cells) if cells and len(cells) == table.rows else None)


@operation
def assigned(table: Table, key: object, value: object) -> Table:
    """As `table[key] = value`."""
    if not table.columns and not table.is_open:
        return _made_of({key: value}) if isinstance(key, str) else unknown()
    names = listed_names(key)
    if names is None or isinstance(key, tuple):
        return unknown(table.loss) if isinstance(key, slice) else blurred(table).opened()
    if isinstance(key, list):
        is_matrix = isinstance(value, Tensor) and value.is_numpy
        is_aligned = isinstance(value, Table) and value.labels == table.labels
        if isinstance(value, Table) and is_aligned and len(value.columns) == len(names):
            parts: list[object] = [value.having([column]) for column in value.columns]
            parts = parts if not value.is_open else [None] * len(names)
        else:
            parts = [value.new((table.rows,)) if isinstance(value, Tensor) and is_matrix else None]
            parts *= len(names)
    else:
        parts = [value]
    added = {name: _as_column(table, name, part) for name, part in zip(names, parts, strict=True)}
    present = {column.name for column in table.columns}
    columns = [c if c.name is None else added.get(c.name, c) for c in table.columns]
    columns += [column for name, column in added.items() if name not in present]
    if table.is_named or added.keys() <= present:
        return table.having(columns, table.width)
    return table.opened(column for column in columns if column.name is not None)


@operation
def blurred(table: Table, key: object = None) -> Table:
    """After values were changed in some or all of the columns."""
    names = None if key is None else listed_names(key)
    return table.changed(lambda c: c.blurred() if names is None or c.name in (None, *names) else c)


@operation
def renamed(table: Table, names: object) -> Table:
    """With a list of all names, or a dict of some."""
    if isinstance(names, dict) and listed_names([*names, *names.values()]) is not None:
        result = table.changed(lambda c: replace(c, name=names.get(c.name, c.name)))
        listed = [column.name for column in result.columns]
        return result if len(set(listed)) == len(listed) else unknown(table.loss)
    given = listed_names(names) if isinstance(names, list | tuple | range) else None
    if given is None:
        return table.changed(lambda column: replace(column, name=None))
    if len(set(given)) < len(given):
        return unknown(table.loss)
    if table.is_open or len(given) != len(table.columns):
        return table.having(map(Column, given))
    return table.having(replace(c, name=name) for c, name in zip(table.columns, given, strict=True))


@operation
def cast(table: Table, spelling: object) -> Table:
    if isinstance(spelling, dict):
        return blurred(table, list(spelling))
    dtype = as_dtype(spelling)

    def change(column: Column) -> Column:
        if spelling == "category":
            return column
        is_wide = (dtype.bits or 0) >= 32 and column.dtype.kind in (Kind.INTEGER, dtype.kind)
        cells = table.cells(column) if is_wide else None
        return Column(column.name, dtype, cells, may_nest=column.may_nest and dtype is ANY_DTYPE)

    return replace(table.changed(change), stock=Stock())


@operation
def filled(table: Table, value: object) -> Table:
    """As `fillna` and `interpolate`."""

    def change(column: Column) -> Column:
        cells = table.cells(column)
        if column.dtype.kind in (Kind.BOOL, Kind.INTEGER) or (cells and None not in cells):
            return column
        is_number = value is None or converted(value).dtype.kind in (Kind.INTEGER, Kind.FLOAT)
        return column.with_gaps() if is_number and not column.is_text else column.blurred()

    return table.changed(change)


@operation
def made(data: object, names: object = None) -> Table:
    """As `DataFrame(data, columns=names)`."""
    if isinstance(data, dict):
        return _made_of(data) if names is None else unknown()
    if not isinstance(data, Tensor) or not data.is_numpy or data.rank not in (1, 2):
        table = unknown()
        return table if names is None else renamed(table, names)
    rows, count = data.shape[0], resolve(data.shape[1]) if data.rank == 2 else 1
    table = Table((), rows, labels=numbered(rows))
    if data.pool:
        data.pool.stock.is_spoiled = True  # a write to the table may reach the array
    if isinstance(count, int) and count <= MAX_MADE_COLUMNS and data.dtype is not ANY_DTYPE:
        table = table.having(Column(place, data.dtype) for place in range(count))
    else:
        table = table.having((), count) if data.rank == 2 else table.opened()
    return table if names is None else renamed(table, names)


def _made_of(data: dict[object, object]) -> Table:
    if not data:
        return Table((), 0)
    series = [value for value in data.values() if isinstance(value, Table)]
    arrays = [converted(value) for value in data.values() if not isinstance(value, Table)]
    counts = [array.shape[0] for array in arrays if array.rank]
    if series and all(other.labels == series[0].labels for other in series):
        table = Table((), series[0].rows, labels=series[0].labels)
    elif counts and not series and all(array.rank is not None for array in arrays):
        table = Table((), counts[0], labels=numbered(counts[0]))
    else:
        table = Table((), opaque(least=0))
    return table.having(_as_column(table, name, value) for name, value in data.items())


@operation
def series(data: object) -> Table:
    return _made_of({0: data})


@operation
def concatenated(tables: object, axis: object) -> Table:
    if not isinstance(tables, list | tuple) or not tables:
        return unknown()
    if not all(isinstance(table, Table) for table in tables) or axis not in (0, 1):
        return unknown()
    loss = next((table.loss for table in tables if table.loss), None)
    if not all(table.is_named for table in tables):
        return unknown(loss)
    return _side_by_side(tables) if axis == 1 else _stacked(tables)


def _side_by_side(tables: Sequence[Table]) -> Table:
    first = tables[0]
    is_aligned = all(table.labels == first.labels for table in tables)
    result = Table((), first.rows, labels=first.labels) if is_aligned else Table((), opaque(0))
    columns = [
        _as_column(result, column.name, table.having([column]))
        for table in tables
        for column in table.columns
    ]
    if len({column.name for column in columns}) < len(columns):
        return result.having((), len(columns))
    return result.having(columns)


def _stacked(tables: Sequence[Table]) -> Table:
    by_name = [{column.name: column for column in table.columns} for table in tables]
    columns = []
    for name in dict.fromkeys(name for known in by_name for name in known):
        parts = [known.get(name, Column(name)) for known in by_name]
        dtypes = {part.dtype for part in parts}
        dtype = ANY_DTYPE if BOOL in dtypes and len(dtypes) > 1 else reduce(promote, dtypes)
        is_text = all(part.is_text for part in parts)
        listed = [t.cells(p) if t.is_whole else None for t, p in zip(tables, parts, strict=True)]
        is_known = all(listed) and (is_text or dtype is not ANY_DTYPE)
        cells = tuple(cell for part in listed for cell in part or ()) if is_known else None
        columns.append(Column(name, dtype, cells, is_text, any(p.may_nest for p in parts)))
    return Table(tuple(columns), total(table.rows for table in tables))
