"""What frames and series have in common. Each holds the description of a table."""

from typing import Any

import _shapecheck

# These change their object, always or with `inplace=True`.
_CHANGING = (
    "backfill clip drop drop_duplicates dropna eval insert isetitem mask pad pipe pop query rename "
    "rename_axis replace set_axis set_index update where"
).split()


def is_a(value: Any, classes: Any) -> Any:
    return _shapecheck.is_known(value) and isinstance(value, classes)


def _arithmetic(operator: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        return self._computed(operator, other)

    return method


def _in_place(operator: str) -> Any:
    def method(self: Any, other: Any) -> Any:
        self._become(getattr(self._computed(operator, other), "_table", None))
        return self

    return method


class Tabular:
    _table: Any
    _is_series = False

    @classmethod
    def _of(cls, table: Any) -> Any:
        made = object.__new__(cls)
        object.__setattr__(made, "_table", table)
        return made

    def _like(self, table: Any) -> Any:
        return self._of(table)

    def _become(self, table: Any) -> None:
        object.__setattr__(self, "_table", table)

    def _result(self, table: Any, inplace: Any) -> Any:
        if inplace:
            self._become(table)
            return None
        return self._like(table)

    def _unmodelled(self, name: str) -> Any:
        cause = _shapecheck.lost("unfollowed-call", f"`{name}` of pandas is not followed")

        def method(*args: Any, **options: Any) -> Any:
            if name in ("insert", "isetitem", "pipe", "pop", "update") or options.get("inplace"):
                self._become(cause)
            return cause

        return method if name in _CHANGING else cause

    def _computed(self, operator: str, other: Any) -> Any:
        if is_a(other, Tabular) and other._is_series != self._is_series:
            return _shapecheck.unknown()
        if is_a(other, Summary):
            return self._like(_shapecheck.table_standardized(self, other._source))
        if not _shapecheck.is_known(other) and not _shapecheck.is_number(other):
            return _shapecheck.unknown()
        return self._like(_shapecheck.table_computed(self, operator, other, self._is_series))

    __add__ = __radd__ = _arithmetic("+")
    __sub__ = _arithmetic("-")
    __truediv__ = __rtruediv__ = _arithmetic("/")
    __mul__ = __rmul__ = __rsub__ = _arithmetic("*")
    __pow__ = __floordiv__ = __mod__ = __and__ = __or__ = _arithmetic("other")
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _arithmetic("compare")
    __iadd__ = _in_place("+")
    __isub__ = _in_place("-")
    __imul__ = _in_place("*")
    __itruediv__ = _in_place("/")
    __ipow__ = __ifloordiv__ = __imod__ = _in_place("other")

    def __len__(self) -> Any:
        return _shapecheck.table_rows(self)

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown() if _shapecheck.table_may_nest(self) else self.to_numpy()

    @property
    def values(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None, copy: Any = False, **options: Any) -> Any:
        table = _shapecheck.table_blurred(self) if options else self
        return _shapecheck.table_array(table, self._is_series, dtype)

    def copy(self, deep: Any = True) -> Any:
        return self._like(self._table)

    def astype(self, dtype: Any, copy: Any = None) -> Any:
        return self._like(_shapecheck.table_cast(self, dtype))

    def head(self, n: Any = 5) -> Any:
        return self._like(_shapecheck.table_rows_at(self, slice(None, n)))

    def sample(self, n: Any = None, frac: Any = None, random_state: Any = None, **more: Any) -> Any:
        if more.keys() - {"ignore_index", "replace"}:
            return _shapecheck.unknown()
        return self._like(_shapecheck.table_shuffled(self, n, frac))

    def fillna(self, value: Any = None, *, inplace: Any = False, **options: Any) -> Any:
        is_mean = is_a(value, Summary)
        return self._result(_shapecheck.table_filled(self, None if is_mean else value), inplace)

    def ffill(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        return self.fillna(inplace=inplace)

    bfill = interpolate = ffill

    def sort_values(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        is_plain = options.get("axis", 0) == 0
        return self._result(_shapecheck.table_reordered(self) if is_plain else None, inplace)

    sort_index = sort_values

    def replace(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        return self._result(_shapecheck.table_blurred(self), inplace)

    clip = round = abs = shift = diff = pct_change = cumsum = replace

    def drop_duplicates(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        return self._result(_shapecheck.table_some_rows(self), inplace)

    query = tail = drop_duplicates

    def dropna(self, *, subset: Any = None, inplace: Any = False, **options: Any) -> Any:
        if options.get("axis", 0) != 0:
            return self._result(_shapecheck.table_named(self, None), inplace)
        if options.keys() - {"axis"}:
            return self.drop_duplicates(inplace=inplace)
        return self._result(_shapecheck.table_complete_rows(self, subset), inplace)

    def reset_index(self, *args: Any, drop: Any = False, inplace: Any = False, **more: Any) -> Any:
        if drop and not args and not more:
            return self._result(_shapecheck.table_renumbered(self), inplace)
        if inplace:
            self._become(None)
        return _shapecheck.unknown()

    def to_csv(self, path_or_buf: Any = None, *args: Any, **options: Any) -> Any:
        _shapecheck.note_written(path_or_buf)
        return _shapecheck.unknown()

    def _rows(self, key: Any, by_label: bool) -> Any:
        """The table of several rows."""
        if not by_label or (is_a(key, slice) and key.start is key.stop is key.step is None):
            return _shapecheck.table_rows_at(self, key)
        if _shapecheck.table_is_numbered(self) and _shapecheck.is_array(key):
            return _shapecheck.table_rows_at(self, key)
        return _shapecheck.table_some_rows(self)


class Summary:
    """One number for each column of a frame."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __add__(self, other: Any) -> Any:
        is_alike = is_a(other, Summary) and other._source is self._source
        return self if is_alike or _shapecheck.is_number(other) else _shapecheck.unknown()

    __sub__ = __mul__ = __truediv__ = __add__
