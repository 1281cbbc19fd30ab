"""Norms of vectors and matrices, and the distances between points."""

from __future__ import annotations

import math
from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import place_of
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.creation.arguments import chosen_dtype
from shapecheck.rules.linalg.matrices import matrices, require_inexact
from shapecheck.rules.reductions.axes import Axes, Flag, reduced
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_min_rank, require_same_dtype
from shapecheck.tensors.dtypes import to_real
from shapecheck.tensors.facts import agree, equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Many

_MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


@rule("torch.linalg.vector_norm")
def vector_norm(
    x: Tensor, ord: object = 2, dim: Axes = None, keepdim: Flag = False, *, dtype: object = None
) -> Tensor:
    require_inexact(x)
    return Tensor(reduced(x, dim, keepdim), to_real(chosen_dtype(dtype, x.dtype)))


@rule("torch.linalg.matrix_norm")
def matrix_norm(
    input: Tensor,
    ord: object = "fro",
    dim: Axes = (-2, -1),
    keepdim: Flag = False,
    *,
    dtype: object = None,
) -> Tensor:
    require_min_rank(input, 2, codes.MATRIX_SHAPE)
    require(
        _count_of(dim) in (None, 2),
        codes.INVALID_ARGUMENT,
        lambda: f"a matrix norm of {input} needs exactly 2 dims",
    )
    require(
        not isinstance(ord, str | int | float) or ord in _MATRIX_ORDERS,
        codes.INVALID_ARGUMENT,
        lambda: f"{ord!r} is not the order of a matrix norm",
        "use torch.linalg.vector_norm to treat the elements as one vector",
    )
    result = vector_norm(input, ord, dim, keepdim, dtype=dtype)
    return result.new(layout=OPAQUE)


@rule("torch.linalg.norm")
def norm(
    input: Tensor,
    ord: object = None,
    dim: Axes = None,
    keepdim: Flag = False,
    *,
    dtype: object = None,
) -> Tensor:
    count = _count_of(dim)
    has_order = isinstance(ord, str | int | float)
    require(
        count in (None, 1, 2) and not (dim is None and has_order and len(input.known_tail) > 2),
        codes.INVALID_ARGUMENT,
        lambda: f"linalg.norm works on 1 or 2 axes of {input}",
        "name them with dim, or use torch.linalg.vector_norm",
    )
    if isinstance(ord, str) or (has_order and (input.rank if dim is None else count) == 2):
        if dim is None:
            input.has_rank(2)
        return matrix_norm(input, ord, (0, 1) if dim is None else dim, keepdim, dtype=dtype)
    result = vector_norm(input, ord, dim, keepdim, dtype=dtype)
    return result if ord is None or count == 1 else result.new(layout=OPAQUE)


@rule("renorm", inplace=True)
def renorm(input: Tensor, p: object, dim: int, maxnorm: object) -> Tensor:
    require_min_rank(input, 2)
    require_inexact(input)
    place_of(input, dim)
    return input.new()


@rule("torch.cdist")
def cdist(x1: Tensor, x2: Tensor, p: object = 2.0, compute_mode: object = None) -> Tensor:
    left, right = matrices(x1), matrices(x2)
    require(
        agree(left.columns, right.columns),
        codes.INNER_SIZE,
        lambda: (
            f"the points in {x1} have {show_size(left.columns)} coordinates, "
            f"but those in {x2} have {show_size(right.columns)}"
        ),
    )
    batch = broadcast_dims(
        left.batch, right.batch, lambda: f"the batch axes of {x1} and {x2}", codes.BATCH_SIZE
    )
    is_filled = all(equal(size, 0) is False for size in x1.known_tail + x2.known_tail)
    dtype = require_same_dtype(x1, x2) if is_filled else x1.dtype
    return Tensor((*batch, left.rows, right.rows), dtype)


def _count_of(dim: Axes) -> int | None:
    if isinstance(dim, Sequence) and not any(isinstance(item, Many) for item in dim):
        return len(dim)
    return 1 if isinstance(dim, int) else None
