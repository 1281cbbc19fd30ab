from typing import Any

import _shapecheck


class Dataset:
    def __init__(self, array: Any) -> None:
        self._array = array
        self.shape = array.shape
        self.ndim = array.ndim
        self.size = array.size
        self.dtype = array.dtype

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __len__(self) -> Any:
        return len(self._array)

    def __getitem__(self, key: Any) -> Any:
        return self._array[key]

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return self._array


class Group:
    def __init__(self, index: Any, name: Any) -> None:
        self._index = index
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __getitem__(self, name: Any) -> Any:
        if not _shapecheck.is_known(name) or not isinstance(name, str):
            return _shapecheck.unknown_like(self._index)
        path = name if name.startswith("/") else f"{self._name}/{name}"
        member = _shapecheck.hdf5_member(self._index, path)
        if not _shapecheck.is_known(member):
            return member
        return Group(self._index, path) if member is None else Dataset(member)

    def __iter__(self) -> Any:
        return iter(_shapecheck.unknown())

    def get(self, name: Any, *args: Any, **options: Any) -> Any:
        return self[name]


class File(Group):
    def __init__(self, name: Any, mode: Any = "r", *args: Any, **options: Any) -> None:
        if not _shapecheck.is_known(mode) or mode != "r":
            _shapecheck.note_written(name)
        super().__init__(_shapecheck.hdf5_index(name), "")

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass
