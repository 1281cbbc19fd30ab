"""Matrix and vector products."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    require,
    require_min_rank,
    require_rank,
    require_same_dtype,
)
from shapecheck.tensors.facts import agree
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size


def require_inner(left: Tensor, columns: Size, right: Tensor, rows: Size) -> None:
    require(
        agree(columns, rows),
        codes.INNER_SIZE,
        lambda: (
            f"cannot multiply {left} by {right}: "
            f"the inner sizes {show_size(columns)} and {show_size(rows)} differ"
        ),
        "the last size of the left operand must equal the second-last of the right one",
    )


@rule("mm", out="exact")
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    require_rank(input, 2, codes.PRODUCT_RANK)
    require_rank(mat2, 2, codes.PRODUCT_RANK)
    require_inner(input, input.shape[1], mat2, mat2.shape[0])
    return Tensor((input.shape[0], mat2.shape[1]), require_same_dtype(input, mat2))


@rule("matmul __matmul__ torch.linalg.matmul", out="exact")
def matmul(input: Tensor, other: Tensor) -> Tensor:
    require_min_rank(input, 1, codes.PRODUCT_RANK)
    require_min_rank(other, 1, codes.PRODUCT_RANK)
    dtype = require_same_dtype(input, other)
    if other.rank == 1:
        require_inner(input, input.known_tail[-1], other, other.shape[0])
        return Tensor(input.dims[:-1], dtype)
    *_, rows, columns = other.known_tail if len(other.known_tail) > 1 else other.shape
    require_inner(input, input.known_tail[-1], other, rows)
    if other.rank == 2:
        return Tensor((*input.dims[:-1], columns), dtype)
    if len(input.known_tail) < 2 and input.ndim == 1:
        return Tensor((*other.dims[:-2], columns), dtype)
    batch = broadcast_dims(
        input.dims[:-2],
        other.dims[:-2],
        lambda: f"the batch axes of {input} and {other}",
        codes.BATCH_SIZE,
    )
    return Tensor((*batch, input.dims[-2], columns), dtype)
