"""`scatter` and `gather`, whose index has a place for each element that moves."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, share_rank
from shapecheck.rules.broadcasting import broadcast_dims
from shapecheck.rules.indexing.operands import (
    LONG,
    is_empty,
    require_index_dtype,
    require_index_values,
)
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axis_of, refuse, require, require_same_dtype
from shapecheck.rules.views.reshaping import flatten
from shapecheck.tensors.facts import fits
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Lead, Unknown

_ABSENT = Unknown()
_SCATTER_MODES = ("add", "multiply")
_REDUCTIONS = ("sum", "prod", "mean", "amax", "amin", "max", "min")


@rule("scatter", inplace=True, out="exact")
def scatter(
    input: Tensor,
    dim: Dim,
    index: Tensor,
    src: object = None,
    *,
    value: object = None,
    reduce: object = _ABSENT,
) -> Tensor:
    require_mode("scatter", reduce, _SCATTER_MODES)
    return _scattered(input, dim, index, src if isinstance(src, Tensor) else None)


@rule("scatter_add", inplace=True, out="exact")
def scatter_add(input: Tensor, dim: Dim, index: Tensor, src: object) -> Tensor:
    return _scattered(input, dim, index, _tensor_source("scatter_add", src))


@rule("scatter_reduce", inplace=True, out="exact")
def scatter_reduce(
    input: Tensor,
    dim: Dim,
    index: Tensor,
    src: object,
    reduce: object,
    *,
    include_self: object = True,
) -> Tensor:
    require_mode("scatter_reduce", reduce, _REDUCTIONS)
    return _scattered(input, dim, index, _tensor_source("scatter_reduce", src))


@rule("gather", out="exact")
def gather(input: Tensor, dim: Dim, index: Tensor, *, sparse_grad: object = False) -> Tensor:
    _require_index(input, dim, index)
    return input.new(index.dims)


@rule("take_along_dim")
def take_along_dim(input: Tensor, indices: Tensor, dim: Dim | None = None) -> Tensor:
    if dim is None:
        return input.new(flatten(indices).dims)
    if isinstance(dim, Unknown):
        return input.new((Lead(),))
    require_index_dtype(indices, LONG)
    _require_same_rank(input, indices, share_rank(input, indices))
    axis = axis_of(input, dim)
    own, picked = input.shape, indices.shape
    shape = broadcast_dims(
        (*own[:axis], *picked[axis : axis + 1], *own[axis + 1 :]),
        picked,
        lambda: f"{input} with {indices}, apart from dim {dim}",
        codes.INDEX_SIZE,
    )
    return input.new(shape)


def require_mode(name: str, mode: object, modes: tuple[str, ...]) -> None:
    require(
        mode in modes or not isinstance(mode, str | None),
        codes.INVALID_ARGUMENT,
        lambda: f"{name} does not take reduce={mode!r}",
        f"choose one of {', '.join(map(repr, modes))}"
        + ", or leave reduce out" * (name == "scatter"),
    )


def _tensor_source(name: str, src: object) -> Tensor | None:
    if isinstance(src, int | float | Poly):
        refuse(
            codes.INVALID_ARGUMENT,
            f"{name} needs a tensor as its source, not the number {src}",
            'use torch.full_like(index, number, dtype=...), or scatter with reduce="add"',
        )
    return src if isinstance(src, Tensor) else None


def _scattered(input: Tensor, dim: Dim, index: Tensor, src: Tensor | None) -> Tensor:
    _require_index(input, dim, index)
    if src is not None:
        require_same_dtype(input, src)
        if not is_empty(index):
            _require_within(index, src, None)
    return input.new()


def _require_index(input: Tensor, dim: Dim, index: Tensor) -> None:
    """An empty index is exempt from every check."""
    if not is_empty(index):
        require_index_dtype(index)
        _require_same_rank(input, index, _share_rank(input, index))
    if isinstance(dim, Unknown) or (input.rank is None and dim >= 0):
        return
    from_end = dim if input.rank is None else axis_of(input, dim) - max(input.ndim, 1)
    if not is_empty(index):
        _require_within(index, input, from_end)
        if -from_end <= len(_sizes(input)):
            require_index_values(index, _sizes(input)[from_end], input)


def _require_within(index: Tensor, other: Tensor, except_axis: int | None) -> None:
    _require_same_rank(other, index, _share_rank(other, index))
    own, limits = _sizes(index), _sizes(other)
    for axis in range(-min(len(own), len(limits)), 0):
        if axis != except_axis and not fits(own[axis], limits[axis]):
            refuse(
                codes.INDEX_SIZE,
                f"{index} is too large as an index for {other}: {show_size(own[axis])} against "
                f"{show_size(limits[axis])} at dim {axis + (index.rank or 0)}",
                "an index does not broadcast, and may exceed only the indexed tensor, along dim",
            )


def _sizes(tensor: Tensor) -> Shape:
    return (1,) if tensor.rank == 0 else tensor.known_tail


def _share_rank(first: Tensor, second: Tensor) -> bool:
    """A 0-d tensor counts as having one axis."""
    if max(len(first.known_tail), len(second.known_tail)) < 2:
        return True
    return share_rank(first, second)


def _require_same_rank(other: Tensor, index: Tensor, holds: bool) -> None:
    require(
        holds,
        codes.INDEX_RANK,
        lambda: f"as an index, {index} must have as many axes as {other}",
        "add the missing axes with unsqueeze, and widen them with expand",
    )
