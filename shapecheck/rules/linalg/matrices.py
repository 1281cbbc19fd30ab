"""Batches of matrices, as operands and as results."""

from __future__ import annotations

from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.require import require, require_kind, require_min_rank
from shapecheck.tensors.dtypes import INT32, DType, Kind, to_real
from shapecheck.tensors.facts import agree, minimum
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Dims, Tensor


class Matrices(NamedTuple):
    batch: Dims
    rows: Size
    columns: Size
    dtype: DType

    @property
    def shorter(self) -> Size:
        return minimum(self.rows, self.columns)

    def each(self, *sizes: Size, dtype: DType | None = None) -> Tensor:
        """A result for each matrix. Whether it is column-major depends on the backend."""
        return Tensor((*self.batch, *sizes), dtype or self.dtype, OPAQUE)

    def alike(self) -> Tensor:
        return self.each(self.rows, self.columns)

    def reals(self, *sizes: Size) -> Tensor:
        return self.each(*sizes, dtype=to_real(self.dtype))

    def statuses(self) -> Tensor:
        return self.each(dtype=INT32)


def matrices(tensor: Tensor, *, any_dtype: bool = False) -> Matrices:
    require_min_rank(tensor, 2, codes.MATRIX_SHAPE)
    if not any_dtype and 0 not in tensor.known_tail:
        require_inexact(tensor)
    rows, columns = tensor.known_tail[-2:]
    return Matrices(tensor.dims[:-2], rows, columns, tensor.dtype)


def square_matrices(tensor: Tensor, *, any_dtype: bool = False) -> Matrices:
    found = matrices(tensor, any_dtype=any_dtype)
    require(
        agree(found.rows, found.columns),
        codes.MATRIX_SHAPE,
        lambda: f"{tensor} must be a square matrix, or a batch of them",
    )
    return found


def require_inexact(tensor: Tensor) -> None:
    require_kind(tensor, Kind.FLOAT, Kind.COMPLEX)
