"""Operators that put a tensor's axes in another order."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, place_of
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import axes_of, axis_of, refuse, require
from shapecheck.rules.views.batches import learn_matrix
from shapecheck.rules.views.strides import Transposed
from shapecheck.tensors.facts import is_plural
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS, OPAQUE, Layout
from shapecheck.tensors.sizes import Source, opaque
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Many, UndecidedError, Unknown


@rule("permute")
def permute(input: Tensor, *dims: object) -> Tensor:
    order = dims[0] if len(dims) == 1 and isinstance(dims[0], tuple | list | range) else dims
    is_lone_unknown = order is dims and len(dims) == 1 and not isinstance(dims[0], int)
    if is_lone_unknown or any(isinstance(dim, Many) for dim in order):
        return _shuffled(input)
    require(
        input.has_rank(len(order)),
        codes.INVALID_PERMUTATION,
        lambda: f"permute is given {len(order)} axes for {input}",
        "list every axis exactly once",
    )
    known = [dim for dim in order if isinstance(dim, int)]
    axes = axes_of(input, tuple(known))
    return in_order(input, axes) if len(known) == len(order) else _shuffled(input)


@rule("Tensor.transpose_ Tensor.swapdims_", form=Form.MUTATING)
@rule("transpose swapdims")
def transpose(input: Tensor, dim0: Dim, dim1: Dim) -> Tensor:
    if isinstance(dim0, Unknown) or isinstance(dim1, Unknown):
        return _shuffled(input)
    if input.rank is None:
        return _transposed_without_rank(input, dim0, dim1)
    first, second = axis_of(input, dim0), axis_of(input, dim1)
    swap = {first: second, second: first}
    return in_order(input, [swap.get(axis, axis) for axis in range(input.ndim)])


@rule("transpose")
def transpose_as_in_numpy(input: Tensor, first: int, second: int, third: int, *rest: int) -> Tensor:
    if input.dtype.kind is None:  # it may yet be an array
        raise UndecidedError
    axes = ", ".join(map(str, (first, second, third, *rest)))
    refuse(
        codes.INVALID_PERMUTATION,
        f"transpose swaps two axes of {input}, but is given {3 + len(rest)}",
        f"use .permute({axes}) to give the whole order",
    )


@rule("Tensor.swapaxes_", form=Form.MUTATING)
@rule("swapaxes")
def swapaxes(input: Tensor, axis0: Dim, axis1: Dim) -> Tensor:
    return transpose(input, axis0, axis1)


@rule("Tensor.t_", form=Form.MUTATING)
@rule("t")
def t(input: Tensor) -> Tensor:
    require(
        len(input.known_tail) <= 2,
        codes.TENSOR_RANK,
        lambda: f"t takes at most 2 axes, but gets {input}",
        "use .transpose(-2, -1) or .mT for a batch of matrices",
    )
    if len(input.known_tail) == 2:
        learn_matrix(input)
    return reversed_axes(input)


@rule("Tensor.T", form=Form.ATTRIBUTE)
def reversed_axes(input: Tensor) -> Tensor:
    if input.rank is None:
        return _without_strides(input, (Lead(),), _transposed_layout(input, 2))
    return in_order(input, range(input.ndim)[::-1])


@rule("Tensor.mT Tensor.mH", form=Form.ATTRIBUTE)
@rule("adjoint")
def matrix_transpose(input: Tensor) -> Tensor:
    require(input.rank != 1, codes.TENSOR_RANK, lambda: f"{input} must have at least 2 axes")
    if input.rank is None and not input.known_tail:  # 0-d passes
        return _shuffled(input)
    return input.copy() if input.rank == 0 else transpose(input, -2, -1)


@rule("Tensor.H", form=Form.ATTRIBUTE)
def hermitian(input: Tensor) -> Tensor:
    require(
        input.rank == 0 or not input.known_tail or input.has_rank(2),
        codes.TENSOR_RANK,
        lambda: f"H takes a matrix, but gets {input}",
        "use .mH for a batch of matrices",
    )
    return reversed_axes(input)


@rule("movedim moveaxis")
def movedim(input: Tensor, source: int | Sequence[int], destination: int | Sequence[int]) -> Tensor:
    if input.rank is None:
        return _shuffled(input)
    sources, places = axes_of(input, source), axes_of(input, destination)
    require(
        len(sources) == len(places),
        codes.INVALID_PERMUTATION,
        lambda: f"cannot move the axes {source} of {input} to the places {destination}",
        "give one place for each axis",
    )
    moved = dict(zip(places, sources, strict=True))
    others = (axis for axis in range(input.ndim) if axis not in sources)
    return in_order(input, [moved[p] if p in moved else next(others) for p in range(input.ndim)])


def in_order(input: Tensor, axes: Sequence[int]) -> Tensor:
    shape = input.shape
    return input.viewed(
        tuple(shape[axis] for axis in axes), lambda old: (old[a] for a in axes), keeps_all=True
    )


def _transposed_without_rank(input: Tensor, dim0: int, dim1: int) -> Tensor:
    for dim in {dim0, dim1} - {0, -1}:
        place_of(input, dim)
    low, high = sorted((dim0, dim1))
    if low == high:
        return input.copy()
    if high < 0:
        dims = list(input.dims)
        dims[low], dims[high] = dims[high], dims[low]
        runs = 2 + (high - low > 1) + (high < -1)
        return _without_strides(input, tuple(dims), _transposed_layout(input, runs))
    if low < 0:
        return _shuffled(input)
    layout = _transposed_layout(input, 2 + (high - low > 1) + (low > 0))
    return _without_strides(input, (Lead(), *input.known_tail[high + 1 :]), layout)


def _transposed_layout(input: Tensor, least_axes: int) -> Layout:
    lead, tail = input.dims[0], input.known_tail
    is_argument = isinstance(lead, Lead) and lead.source is Source.AXIS
    if (
        is_argument
        and input.layout == ASSUMED_CONTIGUOUS
        and len(tail) > 1
        and all(map(is_plural, tail))
    ):
        return Transposed((), assumed=True, least_axes=least_axes)
    return OPAQUE


def _shuffled(input: Tensor) -> Tensor:
    """The tensor with its axes in an unknown order."""
    if input.rank is None:
        return _without_strides(input, (Lead(),), OPAQUE)
    least = 0 if 0 in input.shape else 1
    return _without_strides(input, tuple(opaque(least) for _ in input.shape), OPAQUE)


def _without_strides(input: Tensor, dims: Dims, layout: Layout) -> Tensor:
    return Tensor(dims, input.dtype, layout, input.values, input.is_numpy)
