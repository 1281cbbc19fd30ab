"""Operators that read or write whole slices, named by a vector of indices or by a view."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, replace_axis, share_rank, size_along
from shapecheck.rules.indexing.items import sliced
from shapecheck.rules.indexing.operands import (
    LONG,
    WIDE,
    is_empty,
    require_index_dtype,
    require_index_values,
    updated,
)
from shapecheck.rules.indexing.scatter import require_mode
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axis_of, require, require_same_dtype, require_shape
from shapecheck.rules.views.parts import as_strided, diagonal, part_along, select
from shapecheck.tensors.dtypes import DType
from shapecheck.tensors.facts import agree
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead


@rule("index_select", out="exact")
def index_select(input: Tensor, dim: Dim, index: Tensor) -> Tensor:
    count = _index_count(index, WIDE)
    if input.rank is None and not input.known_tail:
        return input.new((Lead(),))
    _require_places(input, dim, index, wraps=False)
    if input.rank == 0:
        require(
            agree(count, 1),
            codes.INDEX_SIZE,
            lambda: f"{input} has one element, so its index, {index}, must have one too",
        )
        return input.new()
    return input.new(replace_axis(input, dim, count))


@rule("index_add", inplace=True)
def index_add(
    input: Tensor, dim: Dim, index: Tensor, source: Tensor, *, alpha: object = 1
) -> Tensor:
    return _slices_written(input, dim, index, source, WIDE)


@rule("index_copy", inplace=True)
def index_copy(input: Tensor, dim: Dim, index: Tensor, source: Tensor) -> Tensor:
    return _slices_written(input, dim, index, source, LONG)


@rule("index_reduce", inplace=True)
def index_reduce(
    input: Tensor,
    dim: Dim,
    index: Tensor,
    source: Tensor,
    reduce: object,
    *,
    include_self: object = True,
) -> Tensor:
    require_mode("index_reduce", reduce, ("prod", "mean", "amax", "amin"))
    return _slices_written(input, dim, index, source, WIDE)


@rule("Tensor.index_fill_", form=Form.IN_PLACE)
def index_fill_in_place(input: Tensor, dim: Dim, index: Tensor, value: object) -> Tensor:
    _index_count(index, LONG)
    _require_places(input, dim, index, wraps=True)
    if isinstance(value, Tensor):
        require_shape(value, (), codes.TENSOR_RANK)
    return input


@rule("index_fill")
def index_fill(input: Tensor, dim: Dim, index: Tensor, value: object) -> Tensor:
    return updated(index_fill_in_place(input, dim, index, value))


@rule("select_scatter")
def select_scatter(input: Tensor, src: Tensor, dim: Dim, index: Size) -> Tensor:
    return _part_replaced(input, select(input, dim, index), src)


@rule("slice_scatter")
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: Dim = 0,
    start: object = None,
    end: object = None,
    step: object = 1,
) -> Tensor:
    length, _ = sliced(input, size_along(input, dim), slice(start, end, step))
    return _part_replaced(input, part_along(input, dim, length), src)


@rule("diagonal_scatter")
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: Size = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    return _part_replaced(input, diagonal(input, offset, dim1, dim2), src)


@rule("as_strided_scatter")
def as_strided_scatter(
    input: Tensor,
    src: Tensor,
    size: Sequence[Size],
    stride: Sequence[Size],
    storage_offset: object = None,
) -> Tensor:
    return _part_replaced(input, as_strided(input, size, stride), src)


def _index_count(index: Tensor, dtypes: tuple[DType, ...]) -> Size:
    require(
        len(index.known_tail) < 2,
        codes.INDEX_RANK,
        lambda: f"as an index, {index} must be a vector",
        "flatten it, or use gather or scatter for an index with several axes",
    )
    require_index_dtype(index, dtypes)
    if index.known_tail:
        index.has_rank(1)
    return opaque() if index.rank is None else index.numel


def _require_places(input: Tensor, dim: Dim, index: Tensor, wraps: bool) -> None:
    if input.rank == 0 and isinstance(dim, int):
        axis_of(input, dim)
    if input.known_tail or input.rank == 0:
        size = size_along(input, dim) if input.known_tail else 1
        if size == 0 or not is_empty(input):
            require_index_values(index, size, input, wraps)


def _slices_written(
    input: Tensor, dim: Dim, index: Tensor, source: Tensor, dtypes: tuple[DType, ...]
) -> Tensor:
    count = _index_count(index, dtypes)
    require_same_dtype(input, source)
    if not is_empty(input):
        _require_places(input, dim, index, wraps=False)
    if input.known_tail and source.known_tail:
        expected = input.new(replace_axis(input, dim, count))
        require(
            _same_shape(expected, source),
            codes.INDEX_SIZE,
            lambda: (
                f"as the source, {source} must have shape {show_dims(expected.dims)}: "
                f"that of {input.name}, with one slice along dim {dim} for each index"
            ),
        )
    return updated(input)


def _part_replaced(input: Tensor, part: Tensor, src: Tensor) -> Tensor:
    require(
        _same_shape(part, src),
        codes.SIZE_MISMATCH,
        lambda: f"{src} must have the shape of the part that it replaces, {show_dims(part.dims)}",
    )
    return input.new(layout=input.layout if input.contiguous else OPAQUE)


def _same_shape(first: Tensor, second: Tensor) -> bool:
    return share_rank(first, second) and all(
        map(agree, reversed(first.known_tail), reversed(second.known_tail))
    )
