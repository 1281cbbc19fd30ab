from typing import Any

import _shapecheck

from .labels import Index
from .series import Series, is_one_index, is_several
from .shared import Summary, Tabular, is_a


def _is_names(key: Any) -> Any:
    return is_a(key, Index) or (is_a(key, list) and not _shapecheck.table_may_be_mask(key))


def _is_columns(axis: Any) -> Any:
    return axis in (1, "columns")


class DataFrame(Tabular):
    ndim = 2

    def __init__(
        self, data: Any = None, index: Any = None, columns: Any = None, **options: Any
    ) -> None:
        is_plain = index is None and not options
        self._become(_shapecheck.table_made(data if is_plain else None, columns))

    def __getattr__(self, name: str) -> Any:
        has_column = not name.startswith("_") and _shapecheck.table_is_attribute(self, name)
        return self[name] if has_column else self._unmodelled(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "columns":
            self._become(_shapecheck.table_renamed(self, value))
        elif name == "index":
            self._become(_shapecheck.table_reordered(self))
        elif _shapecheck.table_has_column(self, name):
            self[name] = value
        else:
            self._become(_shapecheck.table_blurred(self, name))

    def __getitem__(self, key: Any) -> Any:
        if is_a(key, (str, int)):
            column = Series._of(_shapecheck.table_named(self, key))
            column._frame, column._name = self, key
            return column
        if _is_names(key):
            return self._like(_shapecheck.table_named(self, key))
        if is_a(key, slice) or (is_a(key, Series) and _shapecheck.table_is_mask(key)):
            return self._like(_shapecheck.table_rows_at(self, key))
        return _shapecheck.lost("unknown-value", "it is not known what this takes from a table")

    def __setitem__(self, key: Any, value: Any) -> None:
        self._become(_shapecheck.table_assigned(self, key, value))

    def __delitem__(self, key: Any) -> None:
        self._become(_shapecheck.table_without(self, key))

    def __iter__(self) -> Any:
        return iter(self.columns)

    def __contains__(self, key: Any) -> Any:
        return key in self.columns

    @property
    def columns(self) -> Any:
        return Index(_shapecheck.table_names(self), _shapecheck.table_width(self))

    @property
    def shape(self) -> Any:
        return len(self), _shapecheck.table_width(self)

    @property
    def iloc(self) -> Any:
        return _Indexer(self, False)

    @property
    def loc(self) -> Any:
        return _Indexer(self, True)

    iat = iloc
    at = loc

    def pop(self, item: Any) -> Any:
        column = Series._of(_shapecheck.table_named(self, item))
        del self[item]
        return column

    def drop(
        self,
        labels: Any = None,
        axis: Any = 0,
        index: Any = None,
        columns: Any = None,
        inplace: Any = False,
        errors: Any = "raise",
    ) -> Any:
        if labels is not None:
            index, columns = (None, labels) if _is_columns(axis) else (labels, None)
        table = self._table if index is None else _shapecheck.table_some_rows(self)
        if columns is not None:
            table = _shapecheck.table_without(self._like(table), columns)
        return self._result(table, inplace)

    def rename(self, *args: Any, columns: Any = None, inplace: Any = False, **more: Any) -> Any:
        if args or more:
            return self._result(None, inplace)
        return self._result(_shapecheck.table_renamed(self, columns), inplace)

    def set_index(self, keys: Any, *, inplace: Any = False, **options: Any) -> Any:
        table = _shapecheck.table_without(_shapecheck.table_reordered(self), keys)
        return self._result(None if options else table, inplace)

    def assign(self, **columns: Any) -> Any:
        result = self.copy()
        for name, value in columns.items():
            result[name] = value
        return result

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Any:
        is_numbers = exclude is None and include in ("number", ["number"])
        is_known = _shapecheck.is_known(is_numbers) and is_numbers
        return self._like(_shapecheck.table_numeric(self) if is_known else None)

    def mean(self, axis: Any = 0, **options: Any) -> Any:
        return Summary(self._table) if axis == 0 and not options else _shapecheck.unknown()

    std = min = max = median = mean

    def iterrows(self) -> Any:
        for _ in _shapecheck.several():
            yield _shapecheck.unknown(), _Row(self, _shapecheck.any_index())


class _Row:
    """The series of one row's values."""

    def __init__(self, frame: Any, place: Any) -> None:
        self._frame = frame.copy()
        self._place = place

    def __getattr__(self, name: str) -> Any:
        if _shapecheck.table_has_column(self._frame, name) and name != "name":
            return self[name]
        return _shapecheck.unknown()

    def __getitem__(self, key: Any) -> Any:
        frame = self._frame
        if is_a(key, slice) and not is_a(key.start, str) and not is_a(key.stop, str):
            return _Row(frame.iloc[:, key], self._place)
        if _is_names(key) and _shapecheck.table_has_text(frame):
            return _shapecheck.unknown()
        if not is_a(key, str):
            return _shapecheck.unknown()
        # Without a column of text, all values are given the dtype that they share.
        if _shapecheck.table_has_text(frame):
            return frame[key].iloc[self._place]
        if _shapecheck.table_is_numeric(frame):
            return frame[key].to_numpy(frame.values.dtype)[self._place]
        return _shapecheck.unknown()

    def __setitem__(self, key: Any, value: Any) -> None:
        self._frame = DataFrame()

    def __len__(self) -> Any:
        return self._frame.shape[1]

    def __iter__(self) -> Any:
        return iter(_shapecheck.unknown())

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown() if _shapecheck.table_may_nest(self._frame) else self.values

    @property
    def values(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None) -> Any:
        return self._frame.to_numpy(dtype)[self._place]

    def astype(self, dtype: Any) -> Any:
        return _Row(self._frame.astype(dtype), self._place)


class _Indexer:
    def __init__(self, frame: Any, by_label: bool) -> None:
        self._frame = frame
        self._by_label = by_label

    def __getitem__(self, key: Any) -> Any:
        rows, columns = key if is_a(key, tuple) else (key, slice(None))
        choose = _shapecheck.table_named if self._by_label else _shapecheck.table_placed
        table = choose(self._frame, columns)
        if is_one_index(columns):
            series = Series._of(table)
            return (series.loc if self._by_label else series.iloc)[rows]
        frame = DataFrame._of(table)
        if not is_several(columns):
            return _shapecheck.unknown()
        if is_several(rows):
            return frame._like(frame._rows(rows, self._by_label))
        is_placed = not self._by_label or _shapecheck.table_is_numbered(frame)
        if is_placed and _shapecheck.is_number(rows):
            return _Row(frame, rows)
        return _shapecheck.unknown()

    def __setitem__(self, key: Any, value: Any) -> None:
        """By label, this may add a row or a column."""
        frame = self._frame
        rows, columns = key if is_a(key, tuple) else (key, None)
        if not self._by_label:
            frame._become(_shapecheck.table_blurred(frame))
            return
        if columns is None or is_a(columns, slice):
            frame._become(_shapecheck.table_blurred(frame))
        else:
            frame[columns] = _shapecheck.unknown()
        if not is_a(rows, (slice, Series)):
            frame._become(_shapecheck.table_blurred(_shapecheck.table_some_rows(frame)))
