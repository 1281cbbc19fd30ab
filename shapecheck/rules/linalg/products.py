"""Tensor, Kronecker and cross products, chains of matrices, and covariances."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import share_rank, size_along
from shapecheck.rules.broadcasting import broadcast, broadcast_dims
from shapecheck.rules.linalg.matrices import require_inexact
from shapecheck.rules.products import require_inner
from shapecheck.rules.reductions.axes import Axis, reduced
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    axes_of,
    refuse,
    require,
    require_kind,
    require_min_rank,
    require_rank,
    require_same_dtype,
    require_shape,
)
from shapecheck.tensors.dtypes import ANY_DTYPE, Kind, promote
from shapecheck.tensors.elementwise import to_floating
from shapecheck.tensors.facts import agree, equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor, unknown_tensor
from shapecheck.tensors.unknowns import UndecidedError, Unknown


@rule("torch.tensordot")
def tensordot(a: Tensor, b: Tensor, dims: int | Sequence[int | Sequence[int]] = 2) -> Tensor:
    if isinstance(dims, int):
        require(dims >= 0, codes.INVALID_ARGUMENT, lambda: "dims must not be negative")
        require(
            dims <= min(a.ndim, b.ndim),
            codes.PRODUCT_RANK,
            lambda: f"cannot contract {dims} axes of {a} and {b}",
        )
        dims = (range(-dims, 0), range(dims))
    if len(dims) != 2 or not (isinstance(dims[0], Sequence) and isinstance(dims[1], Sequence)):
        raise UndecidedError
    left, right = axes_of(a, dims[0]), axes_of(b, dims[1])
    require(
        len(left) == len(right),
        codes.INVALID_ARGUMENT,
        lambda: f"dims must name as many axes of {a} as of {b}",
    )
    broadcast_dims(
        tuple(size_along(a, axis) for axis in left),
        tuple(size_along(b, axis) for axis in right),
        lambda: f"the contracted axes of {a} and {b}",
        codes.INNER_SIZE,
    )
    kept = [size for axis, size in enumerate(a.shape) if axis not in left]
    kept += [size for axis, size in enumerate(b.shape) if axis not in right]
    return Tensor(kept, require_same_dtype(a, b))


@rule("kron")
def kron(input: Tensor, other: Tensor) -> Tensor:
    pairs = itertools.zip_longest(reversed(input.shape), reversed(other.shape), fillvalue=1)
    shape = [left * right for left, right in pairs][::-1]
    return Tensor(shape, promote(input.dtype, other.dtype), OPAQUE)


@rule("torch.linalg.cross")
def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    require(
        share_rank(input, other),
        codes.PRODUCT_RANK,
        lambda: f"{input} and {other} must have as many axes as each other",
    )
    require(
        agree(size_along(input, dim), 3) and agree(size_along(other, dim), 3),
        codes.INNER_SIZE,
        lambda: f"the cross product needs size 3 at dim {dim} of both {input} and {other}",
    )
    dims = broadcast(input, other)
    return Tensor(dims, input.dtype if 0 in dims else require_same_dtype(input, other))


@rule("cross")
def cross_on_any_axis(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """Without `dim`, the vectors lie along the first axis of size 3."""
    if dim is None:
        candidates = [axis for axis, size in enumerate(input.shape) if equal(size, 3) is not False]
        if not candidates:
            refuse(codes.INNER_SIZE, f"the cross product needs an axis of size 3 in {input}")
        dim = candidates[0]
        if not equal(input.shape[dim], 3):
            return input.new(broadcast(input, other))
    return cross(input, other, dim=dim)


@rule("torch.linalg.vecdot")
def vecdot(x: Tensor, y: Tensor, *, dim: Axis = -1) -> Tensor:
    require_inexact(x)
    products = Tensor(broadcast(x, y), require_same_dtype(x, y))
    if x.rank == 1 == y.rank:
        require_inner(x, x.shape[0], y, y.shape[0])
        return products.new(())
    if x.rank in (None, 1) and y.rank in (None, 1) and dim not in (0, -1):
        raise UndecidedError  # two vectors ignore dim
    return products.new(reduced(products, dim))


@rule("torch.linalg.multi_dot")
def multi_dot(tensors: Sequence[Tensor]) -> Tensor:
    require(len(tensors) > 1, codes.INVALID_ARGUMENT, lambda: "multi_dot needs at least 2 tensors")
    first, *middle, last = tensors
    for tensor in tensors:
        require_min_rank(tensor, 1, codes.PRODUCT_RANK)
        if len(tensor.known_tail) > 1 or tensor in middle:
            require_rank(tensor, 2, codes.PRODUCT_RANK)
    for left, right in itertools.pairwise(tensors):
        require_inner(left, left.known_tail[-1], right, right.shape[0])
    return Tensor(first.shape[:-1] + last.shape[1:], require_same_dtype(*tensors))


@rule("torch.chain_matmul")
def chain_matmul(*matrices: Tensor) -> Tensor:
    for tensor in matrices:
        require_rank(tensor, 2, codes.PRODUCT_RANK)
    if len(matrices) < 2:
        raise UndecidedError
    return multi_dot(matrices)


@rule("cov")
def cov(
    input: Tensor,
    *,
    correction: object = 1,
    fweights: Tensor | Unknown | None = None,
    aweights: Tensor | Unknown | None = None,
) -> Tensor:
    sizes = input.known_tail
    require(len(sizes) <= 2, codes.TENSOR_RANK, lambda: f"{input} must have at most 2 axes")
    require_kind(input, Kind.INTEGER, Kind.FLOAT, Kind.COMPLEX)
    for weights, kind in ((fweights, Kind.INTEGER), (aweights, Kind.FLOAT)):
        if isinstance(weights, Tensor):
            require_kind(weights, kind)
            if weights.known_tail and sizes:
                require_shape(weights, sizes[-1:])
    is_alike = aweights is None or (isinstance(aweights, Tensor) and aweights.dtype is input.dtype)
    dtype = to_floating(input.dtype) if is_alike else ANY_DTYPE
    is_single = True if input.rank in (0, 1) else None if len(sizes) < 2 else equal(sizes[0], 1)
    if is_single is None:
        return unknown_tensor(dtype)
    return Tensor(() if is_single else (sizes[0], sizes[0]), dtype, OPAQUE)


@rule("corrcoef")
def corrcoef(input: Tensor) -> Tensor:
    return cov(input)
