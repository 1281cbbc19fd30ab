"""Operators that read or write single elements, named by flat indices or by a mask."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast, require_expandable
from shapecheck.rules.indexing.operands import (
    LONG,
    is_empty,
    require_index_dtype,
    require_index_values,
    updated,
)
from shapecheck.rules.indexing.subscripts import getitem
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_kind, require_same_dtype
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import agree, is_plural
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.tensor import Tensor


@rule("take", out="exact")
def take(input: Tensor, index: Tensor) -> Tensor:
    _require_flat_index(input, index)
    return input.new(index.dims, layout=CONTIGUOUS if index.contiguous else OPAQUE)


@rule("put", inplace=True)
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: object = False) -> Tensor:
    _require_flat_index(input, index)
    require_same_dtype(input, source)
    require(
        index.rank is None or source.rank is None or agree(index.numel, source.numel),
        codes.INDEX_SIZE,
        lambda: f"as an index, {index} must have as many elements as {source}",
    )
    return updated(input)


@rule("index_put_", form=Form.IN_PLACE)
def index_put_in_place(
    input: Tensor, indices: Sequence[object], values: Tensor, accumulate: object = False
) -> Tensor:
    place = getitem(input, tuple(indices))
    if not is_empty(place):
        require_expandable(values, place.dims)
        if any(map(is_plural, values.known_tail)):
            require_same_dtype(input, values)
    return input


@rule("index_put")
def index_put(
    input: Tensor, indices: Sequence[object], values: Tensor, accumulate: object = False
) -> Tensor:
    return updated(index_put_in_place(input, indices, values))


@rule("masked_select")
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    require_kind(mask, Kind.BOOL, code=codes.INDEX_DTYPE)
    broadcast(input, mask)
    return input.new((opaque(least=0),))


@rule("masked_scatter", inplace=True)
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    require_kind(mask, Kind.BOOL, code=codes.INDEX_DTYPE)
    require_same_dtype(input, source)
    return input.new(broadcast(input, mask))


def _require_flat_index(input: Tensor, index: Tensor) -> None:
    require_index_dtype(index, LONG)
    if input.rank is not None:
        require_index_values(index, input.numel, input, wraps=True)
