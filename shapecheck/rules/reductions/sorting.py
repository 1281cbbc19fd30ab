"""Sorting, the greatest few, and searching in what is sorted."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.elementwise.operands import require_real
from shapecheck.rules.memory_formats import layout_of_copy
from shapecheck.rules.reductions.axes import (
    Axis,
    ValuesAndIndices,
    length_along,
    resized,
    with_indices,
)
from shapecheck.rules.reductions.extremes import require_enough
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_min_rank, require_rank
from shapecheck.rules.views.batches import note_ranking
from shapecheck.tensors.dtypes import ANY_INTEGER, INT32, INT64, DType, dtypes_clash
from shapecheck.tensors.elementwise import Operand
from shapecheck.tensors.facts import agree
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_dims


@rule("sort")
def sort(
    input: Tensor, dim: Axis = -1, descending: object = False, *, stable: object = False
) -> ValuesAndIndices:
    length_along(input, dim)
    require_real(input)
    return with_indices(input.new(layout=layout_of_copy(input)))


@rule("argsort")
def argsort(
    input: Tensor, dim: Axis = -1, descending: object = False, *, stable: object = False
) -> Tensor:
    return sort(input, dim).indices


@rule("msort")
def msort(input: Tensor) -> Tensor:
    return sort(input, 0).values


@rule("topk")
def topk(
    input: Tensor, k: Size, dim: Axis = -1, largest: object = True, sorted: object = True
) -> ValuesAndIndices:
    require_real(input)
    dims = resized(input, dim, k)
    require_enough(input, dim, k, least=0)
    if dim == 1:
        note_ranking(input, k, dims)
    return with_indices(input.new(dims))


@rule("torch.searchsorted")
def searchsorted(
    sorted_sequence: Tensor,
    input: Operand,
    *,
    out_int32: object = False,
    right: object = False,
    side: object = None,
    sorter: Tensor | None = None,
) -> Tensor:
    require_min_rank(sorted_sequence, 1)
    require(
        not isinstance(side, str) or side == "right" or (side == "left" and right is not True),
        codes.INVALID_ARGUMENT,
        lambda: f"side={side!r} must be 'left' or 'right', and agree with right=",
    )
    if sorter is not None:
        _require_sorter(sorted_sequence, sorter)
    dims = broadcast(input)
    rows = sorted_sequence.known_tail[:-1]
    if rows:
        values = input if isinstance(input, Tensor) else Tensor((), INT64)
        require(
            values.has_at_least(len(rows) + 1)
            and (sorted_sequence.rank is None or values.has_rank(len(rows) + 1))
            and all(map(agree, reversed(rows), reversed(values.known_tail[:-1]))),
            codes.SIZE_MISMATCH,
            lambda: (
                f"values of shape {show_dims(dims)} must match {sorted_sequence}"
                " in every axis but the last"
            ),
        )
    return Tensor(dims, _index_dtype(out_int32))


def _require_sorter(sorted_sequence: Tensor, sorter: Tensor) -> None:
    require(
        not dtypes_clash(sorter.dtype, INT64),
        codes.INDEX_DTYPE,
        lambda: f"{sorter.name} is {sorter.dtype}, but a sorter must be int64",
    )
    require(
        (sorted_sequence.rank is None or sorter.has_rank(sorted_sequence.rank))
        and all(map(agree, reversed(sorter.known_tail), reversed(sorted_sequence.known_tail))),
        codes.SIZE_MISMATCH,
        lambda: f"{sorter} must have the shape of {sorted_sequence}",
    )


@rule("torch.bucketize")
def bucketize(
    input: Operand, boundaries: Tensor, *, out_int32: object = False, right: object = False
) -> Tensor:
    require_rank(boundaries, 1)
    return Tensor(broadcast(input), _index_dtype(out_int32))


def _index_dtype(out_int32: object) -> DType:
    return INT32 if out_int32 is True else INT64 if out_int32 is False else ANY_INTEGER
