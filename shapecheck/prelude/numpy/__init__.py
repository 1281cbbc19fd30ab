"""The objects of NumPy. Its functions are rules."""

from typing import Any

import _shapecheck


class NpzFile:
    def __init__(self, arrays: Any) -> None:
        self._arrays = arrays
        self.files = list(arrays)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __getitem__(self, name: Any) -> Any:
        """Each use reads the array anew."""
        if not _shapecheck.is_known(name) or name not in self._arrays:
            return _shapecheck.unknown()
        array = self._arrays[name]
        return array.astype(array.dtype)

    def __contains__(self, name: Any) -> Any:
        return name in self._arrays

    def __iter__(self) -> Any:
        return iter(self.files)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass
