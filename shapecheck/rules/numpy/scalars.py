"""NumPy's scalars, such as the result of `a.mean()`."""

from __future__ import annotations

from shapecheck.tensors.dtypes import BOOL, INT64, DType
from shapecheck.tensors.unknowns import Number


class NumpyScalar(Number):
    """A number to torch's arithmetic, although a tensor made from it keeps its dtype.

    So it admits to a kind only if a Python number of that kind would give the same dtype.
    """

    __slots__ = ("dtype", "value")

    def __init__(self, dtype: DType, value: float | None = None) -> None:
        super().__init__(dtype.kind if dtype in (BOOL, INT64) else None)
        self.dtype = dtype
        self.value = value
        if value is not None and value % 1 == 0:
            self._size = int(value)

    def copy(self) -> NumpyScalar:
        """Another scalar of the same dtype."""
        return NumpyScalar(self.dtype)
