from typing import Any

import _shapecheck
import numpy as np

from .labels import Distinct
from .shared import Tabular, is_a


def is_one_index(key: Any) -> Any:
    return _shapecheck.is_number(key) or is_a(key, str)


def is_several(key: Any) -> Any:
    return not is_one_index(key) and _shapecheck.is_selection(key)


class Series(Tabular):
    _is_series = True
    _frame: Any = None  # that it was taken from, which older versions of pandas change with it
    _name: Any = None
    ndim = 1

    def __init__(self, data: Any = None, *args: Any, name: Any = None, **options: Any) -> None:
        is_plain = not args and not options and not is_a(data, dict)
        table = _shapecheck.table_series(data if is_plain else None)
        self._table = _shapecheck.table_renamed(table, None if name is None else [name])

    def _become(self, table: Any) -> None:
        self._table = table
        if self._frame is not None:
            self._frame._become(_shapecheck.table_blurred(self._frame, self._name))

    def __getattr__(self, name: str) -> Any:
        return self._unmodelled(name)

    def __getitem__(self, key: Any) -> Any:
        return _Indexer(self, not is_a(key, slice))[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._become(_shapecheck.table_blurred(_shapecheck.table_some_rows(self)))

    def __iter__(self) -> Any:
        return iter(self.tolist())

    def __invert__(self) -> Any:
        return self._like(_shapecheck.table_blurred(self))

    __neg__ = __invert__

    @property
    def shape(self) -> Any:
        return (len(self),)

    @property
    def size(self) -> Any:
        return len(self)

    @property
    def iloc(self) -> Any:
        return _Indexer(self, False)

    @property
    def loc(self) -> Any:
        return _Indexer(self, True)

    iat = iloc
    at = loc

    @property
    def cat(self) -> Any:
        return _Categories(self)

    def tolist(self) -> Any:
        items = _shapecheck.table_listed(self)
        if items is None and _shapecheck.table_is_numeric(self):
            return [self.values.item(0) for _ in _shapecheck.several()]
        return [_shapecheck.unknown() for _ in _shapecheck.several()] if items is None else items

    to_list = tolist

    def nunique(self, dropna: Any = True) -> Any:
        count = _shapecheck.table_distinct_count(self)
        return _shapecheck.unknown_size() if count is None else count

    def unique(self) -> Any:
        items = _shapecheck.table_distinct(self)
        return Distinct(_shapecheck.unknown() if items is None else items, self.nunique())

    def factorize(self, **options: Any) -> Any:
        if options:
            return _shapecheck.unknown()
        return self._like(_shapecheck.table_coded(self, False)).values, self.unique()

    def map(self, arg: Any, *args: Any, **options: Any) -> Any:
        if callable(arg):
            _shapecheck.call_later(arg)
        return self._like(_shapecheck.table_mapped(self, arg))

    def apply(self, func: Any, *args: Any, **options: Any) -> Any:
        """A function that returns a series makes a frame."""
        if not _shapecheck.is_known(func) or isinstance(func, type):
            return _shapecheck.unknown()
        if is_a(func(_shapecheck.unknown()), Tabular):
            return _shapecheck.unknown()
        return self.map(func)

    def isin(self, values: Any) -> Any:
        return self == 0

    def _numbers(self) -> Any:
        return self.values if _shapecheck.table_is_numeric(self) else _shapecheck.unknown()

    def max(self, *args: Any, **options: Any) -> Any:
        return self._numbers().max()

    def min(self, *args: Any, **options: Any) -> Any:
        return self._numbers().min()

    def mean(self, *args: Any, **options: Any) -> Any:
        return np.mean(self._numbers())

    std = median = var = mean


class _Categories:
    def __init__(self, series: Any) -> None:
        self._series = series

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    @property
    def codes(self) -> Any:
        return self._series._like(_shapecheck.table_coded(self._series, True))


class _Indexer:
    def __init__(self, series: Any, by_label: bool) -> None:
        self._series = series
        self._by_label = by_label

    def __getitem__(self, key: Any) -> Any:
        series = self._series
        if is_several(key):
            return series._like(series._rows(key, self._by_label))
        if _shapecheck.is_number(key) and _shapecheck.table_is_numeric(series):
            is_placed = not self._by_label or _shapecheck.table_is_numbered(series)
            return series.values[key if is_placed else _shapecheck.as_index(None)]
        if _shapecheck.is_number(key) and _shapecheck.table_starts_numeric(series):
            return _shapecheck.unknown_number()
        return _shapecheck.unknown_like(series._table)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._series[key] = value
