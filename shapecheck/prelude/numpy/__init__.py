"""The objects of NumPy. Its functions are rules."""

from typing import Any

import _shapecheck
import numpy as np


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


class _Columns:
    def __getitem__(self, parts: Any) -> Any:
        if not _are_arrays(parts) or not _shapecheck.surely(max(map(np.ndim, parts)) <= 2):
            return _shapecheck.unknown()
        return np.column_stack(parts)


class _Rows:
    def __getitem__(self, parts: Any) -> Any:
        if not _are_arrays(parts):
            return _shapecheck.unknown()
        return np.concatenate([np.atleast_1d(p) for p in parts])


def _are_arrays(parts: Any) -> Any:
    """Slices and strings mean other things here."""
    if not (_shapecheck.is_known(parts) and isinstance(parts, tuple)):
        return False
    return _shapecheck.surely(
        all(_shapecheck.is_array(p) or _shapecheck.is_listed(p) for p in parts)
    )


c_ = _Columns()
r_ = _Rows()
