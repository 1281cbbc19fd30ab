"""The description of a data frame. A series is one with a single column."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from shapecheck.certainty.causes import Loss
from shapecheck.rules.numpy.dtypes import as_dtype, promote
from shapecheck.tensors.dtypes import ANY_DTYPE, BOOL, DType, Kind
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.pools import MAX_MAGNITUDE, Pool, Span, Stock, span_of
from shapecheck.tensors.sizes import Size, Source, opaque, symbol
from shapecheck.tensors.tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., Any])
Name = str | int

MAX_FOLLOWED_COLUMNS = 64  # in a wider array, only the first and the last keep their values

OPERATIONS: dict[str, Callable[..., Any]] = {}


def operation(function: Function) -> Function:
    """Offer a function to the prelude, as `_shapecheck.table_NAME`."""
    OPERATIONS[function.__name__] = function
    return function


@dataclass(frozen=True, slots=True)
class Column:
    name: Name | None  # None if it is not known
    dtype: DType = ANY_DTYPE
    cells: tuple[Any, ...] | None = None  # None among them is a missing value
    is_text: bool = False
    may_nest: bool = False  # its values may be lists or arrays
    starts_numeric: bool = False  # so were all the rows that were read of a long file

    def blurred(self) -> Column:
        """After changes to some values: floats may have become anything but still be numbers."""
        return Column(self.name, may_nest=self.may_nest)

    def with_gaps(self) -> Column:
        """After some values may have gone missing, which only floats and texts can bear."""
        keeps = self.is_text or self.dtype.kind is Kind.FLOAT
        return replace(self, cells=None) if keeps else self.blurred()


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: Size
    width: Size | None = None  # if it has other columns too, at unknown places
    labels: object = field(default_factory=object)  # tables with equal ones have the same index
    is_whole: bool = True  # else its rows are a fair sample of the cells
    stock: Stock = field(default_factory=Stock)
    loss: Loss | None = None

    @property
    def is_open(self) -> bool:
        return self.width is not None

    @property
    def is_named(self) -> bool:
        """Whether the name of every column is known."""
        return not self.is_open and all(column.name is not None for column in self.columns)

    def cells(self, column: Column) -> tuple[Any, ...] | None:
        """The values, unless an array that shares them was written to."""
        return None if self.stock.is_spoiled or self.stock.is_reordered else column.cells

    def having(self, columns: Iterable[Column], width: Size | None = None) -> Table:
        return replace(self, columns=tuple(columns), width=width)

    def changed(self, change: Callable[[Column], Column]) -> Table:
        return self.having(map(change, self.columns), self.width)

    def opened(self, columns: Iterable[Column] = ()) -> Table:
        return self.having(columns, symbol(None, Source.OPAQUE, loss=self.loss))

    def filtered(self, rows: Size | None = None) -> Table:
        """Some of the rows, chosen in a way that may depend on their values."""
        table = self.changed(lambda column: replace(column, cells=None))
        return replace(table, rows=opaque(least=0) if rows is None else rows, labels=object())


def numbered(rows: Size) -> object:
    """The labels of a table whose index counts its rows."""
    return "range", rows


@operation
def unknown(loss: Loss | None = None) -> Table:
    return Table((), opaque(), loss=loss).opened()


@operation
def rows(table: Table) -> Size:
    return table.rows


@operation
def width(table: Table) -> Size:
    return len(table.columns) if table.width is None else table.width


@operation
def names(table: Table) -> list[Name | None] | None:
    return [column.name for column in table.columns] if table.is_named else None


@operation
def is_numbered(table: Table) -> bool:
    return table.labels == numbered(table.rows)


@operation
def renumbered(table: Table) -> Table:
    return replace(table, labels=numbered(table.rows))


@operation
def may_nest(table: Table) -> bool:
    return any(column.may_nest for column in table.columns)


@operation
def is_numeric(table: Table) -> bool:
    return not table.is_open and all(column.dtype is not ANY_DTYPE for column in table.columns)


@operation
def starts_numeric(series: Table) -> bool:
    return len(series.columns) == 1 and series.columns[0].starts_numeric


@operation
def is_mask(series: Table) -> bool:
    return [column.dtype for column in series.columns] == [BOOL]


@operation
def has_text(table: Table) -> bool:
    return any(column.is_text for column in table.columns)


@operation
def array(table: Table, is_series: bool, dtype: object = None) -> Tensor:
    """As `to_numpy`."""
    own = _shared_dtype(table)
    dims = (table.rows,) if is_series else (table.rows, width(table))
    result = Tensor(dims, as_dtype(dtype, own), OPAQUE, is_numpy=True)
    if not table.is_open and (dtype is None or (result.dtype.bits or 0) >= 32):
        count = len(table.columns)
        followed = range(count) if count <= MAX_FOLLOWED_COLUMNS else (0, count - 1)
        spans = tuple(
            _span(table, column) if place in followed else None
            for place, column in enumerate(table.columns)
        )
        is_copy = len({column.dtype for column in table.columns}) > 1
        pool = Pool(spans, not is_series, is_whole=True, stock=table.stock)
        pool = pool.copied() if is_copy else pool
        result.pool = pool if table.is_whole else pool.sampled()
    else:
        result.pool = Pool((None,), stock=table.stock)
    return result


def _shared_dtype(table: Table) -> DType:
    dtypes = {column.dtype for column in table.columns}
    if table.is_open or not dtypes or (BOOL in dtypes and len(dtypes) > 1):
        return ANY_DTYPE
    return promote(*dtypes)


def _span(table: Table, column: Column) -> Span | None:
    cells = table.cells(column)
    if not cells or None in cells or column.dtype is BOOL:
        return None
    if column.is_text:
        span = span_of(ranks(cells))
        return span and span._replace(is_text=True)
    if all(abs(cell) < MAX_MAGNITUDE and cell % 1 == 0 for cell in cells):
        return span_of(tuple(map(int, cells)))
    return None


def ranks(cells: Sequence[Any]) -> tuple[int, ...]:
    """The place of each value among the distinct ones, in sorted order."""
    places = {value: place for place, value in enumerate(sorted(set(cells)))}
    return tuple(places[cell] for cell in cells)
