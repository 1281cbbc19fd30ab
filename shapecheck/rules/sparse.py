"""Sparse tensors, which have shapes like any other and no strides."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.products import require_inner
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require_rank, require_same_dtype
from shapecheck.tensors.dtypes import ANY_DTYPE, DType
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor


@rule("torch.sparse_coo_tensor")
def sparse_coo_tensor(
    indices: object, values: object, size: Sequence[Size], *, dtype: DType | None = None
) -> Tensor:
    own = values.dtype if isinstance(values, Tensor) and not values.is_numpy else ANY_DTYPE
    return Tensor(size, dtype or own, OPAQUE)


@rule("Tensor.to_sparse Tensor.to_dense Tensor.coalesce")
def stored_otherwise(input: Tensor) -> Tensor:
    return input.new(layout=OPAQUE)


@rule("torch.sparse.mm torch.spmm")
def sparse_mm(input: Tensor, mat2: Tensor) -> Tensor:
    require_rank(input, 2, codes.PRODUCT_RANK)
    require_rank(mat2, 2, codes.PRODUCT_RANK)
    require_inner(input, input.shape[1], mat2, mat2.shape[0])
    # Torch compares the dtypes only if some entry is stored, as one is in any matrix of use.
    dtype = ANY_DTYPE if 0 in input.shape else require_same_dtype(input, mat2)
    return Tensor((input.shape[0], mat2.shape[1]), dtype, OPAQUE)
