"""The names of columns, and the distinct values of one."""

from typing import Any

import _shapecheck
import numpy as np

from .shared import is_a


class _Listed:
    def __init__(self, items: Any, count: Any) -> None:
        self._items = items  # a list, or an unknown
        self._count = count

    def __iter__(self) -> Any:
        return iter(self._items)

    def __len__(self) -> Any:
        return self._count

    def __contains__(self, item: Any) -> Any:
        return item in self._items

    def __eq__(self, other: Any) -> Any:
        return _shapecheck.unknown()

    __ne__ = __eq__

    def __getitem__(self, key: Any) -> Any:
        if not _shapecheck.is_known(self._items) and is_a(key, slice):
            return type(self)(self._items, _shapecheck.unknown_size())
        if not _shapecheck.is_known(self._items) or not is_a(key, (int, slice)):
            return _shapecheck.unknown()
        found = self._items[key]
        return type(self)(found, len(found)) if isinstance(key, slice) else found

    def __setitem__(self, key: Any, value: Any) -> None:
        self._items = _shapecheck.unknown()

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    @property
    def size(self) -> Any:
        return self._count

    @property
    def shape(self) -> Any:
        return (self._count,)

    def tolist(self) -> Any:
        return list(self._items)


class Index(_Listed):
    def __init__(self, data: Any = None, count: Any = None, **options: Any) -> None:
        is_listed = is_a(data, list)
        count = len(data) if is_listed else count if count is not None else len(data)
        super().__init__(data if is_listed else _shapecheck.unknown(), count)

    def to_list(self) -> Any:
        return self.tolist()

    def drop(self, labels: Any, errors: Any = None) -> Any:
        dropped = list(labels) if is_a(labels, (list, tuple, Index)) else [labels]
        return Index([name for name in self._items if name not in dropped])

    def difference(self, other: Any) -> Any:
        return Index(sorted(self.drop(other)))

    def get_loc(self, key: Any) -> Any:
        return self._items.index(key)

    @property
    def values(self) -> Any:
        return self


class Distinct(_Listed):
    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return np.asarray(_shapecheck.unknown_array(self._count))

    def sort(self) -> None:
        self._items = sorted(self._items)
