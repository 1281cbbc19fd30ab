"""Finding and counting elements. Most of these results have a size that depends on the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.creation.arguments import as_size
from shapecheck.rules.reductions.axes import Axis, length_along, resized
from shapecheck.rules.registry import rule
from shapecheck.rules.require import (
    require,
    require_kind,
    require_min_rank,
    require_rank,
    require_same_dtype,
    require_shape,
)
from shapecheck.tensors.dtypes import ANY_DTYPE, ANY_FLOAT, FLOAT32, FLOAT64, INT64, Kind
from shapecheck.tensors.facts import agree, fits
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Many, UndecidedError

Bins = Size | Tensor

MAX_HISTOGRAM_AXES = 64


class Histogram(NamedTuple):
    hist: Tensor
    bin_edges: Tensor | tuple[Tensor, ...]


@rule("nonzero")
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Tensor | tuple[Tensor | Many, ...]:
    return where(input) if as_tuple else argwhere(input)


@rule("argwhere")
def argwhere(input: Tensor) -> Tensor:
    return Tensor((opaque(least=0), _rank_of(input)), INT64, OPAQUE)


@rule("torch.where")
def where(condition: Tensor) -> tuple[Tensor | Many, ...]:
    indices = Tensor((opaque(least=0),), INT64, OPAQUE)
    if condition.rank is None:
        return (indices, Many(indices.copy))
    return tuple(indices.copy() for _ in range(condition.rank or 1))


@rule("nonzero_static")
def nonzero_static(input: Tensor, *, size: object, fill_value: object = -1) -> Tensor:
    return Tensor((as_size(size), _rank_of(input)), INT64, OPAQUE)


def _rank_of(tensor: Tensor) -> Size:
    return opaque(least=0) if tensor.rank is None else tensor.rank


@rule("unique")
def unique(
    input: Tensor,
    sorted: object = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: Axis | None = None,
) -> Tensor | tuple[Tensor, ...]:
    return unique_consecutive(input, return_inverse, return_counts, dim)


@rule("unique_consecutive")
def unique_consecutive(
    input: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: Axis | None = None,
) -> Tensor | tuple[Tensor, ...]:
    count = opaque(least=0)
    if dim is None:
        values, inverse = input.new((count,)), input.new(dtype=INT64, layout=OPAQUE)
    else:
        require_min_rank(input, 1)
        values = input.new(resized(input, dim, count), layout=OPAQUE)
        inverse = Tensor((length_along(input, dim),), INT64)
    extras = [inverse] * return_inverse + [Tensor((count,), INT64)] * return_counts
    return (values, *extras) if extras else values


@rule("bincount")
def bincount(input: Tensor, weights: Tensor | None = None, minlength: object = 0) -> Tensor:
    require_rank(input, 1)
    if 0 in input.shape:
        return Tensor((opaque(least=0),), ANY_DTYPE)
    require_kind(input, Kind.INTEGER)
    dtype = INT64
    if weights is not None:
        require_shape(weights, input.shape)
        dtype = weights.dtype if weights.dtype in (FLOAT32, FLOAT64) else ANY_FLOAT
    size: Size = opaque(least=0)
    if input.values:
        least, greatest = input.values
        require(least >= 0, codes.INDEX_VALUE, lambda: f"{input.name} holds the negative {least}")
        size = max(greatest + 1, minlength) if isinstance(minlength, int) else size
    return Tensor((size,), dtype)


@rule("histc")
def histc(input: Tensor, bins: Size = 100, min: object = 0, max: object = 0) -> Tensor:
    return input.new((_bin_count(input, bins),))


@rule("histogram")
def histogram(
    input: Tensor,
    bins: Bins = 100,
    *,
    range: object = None,
    weight: Tensor | None = None,
    density: object = False,
) -> Histogram:
    if weight is not None:
        require_same_dtype(input, weight)
        if input.rank is not None and weight.rank is not None:
            require(
                agree(weight.numel, input.numel),
                codes.SIZE_MISMATCH,
                lambda: f"{weight} must have one element for each of {input}",
            )
    count = _bin_count(input, bins)
    return Histogram(input.new((count,)), input.new((count + 1,)))


@rule("torch.histogramdd")
def histogramdd(
    input: Tensor,
    bins: Size | Sequence[Bins],
    range: object = None,
    weight: Tensor | None = None,
    density: object = False,
) -> Histogram:
    require_min_rank(input, 2)
    width = input.known_tail[-1]
    if not isinstance(bins, Sequence):
        if not isinstance(width, int) or width > MAX_HISTOGRAM_AXES:
            raise UndecidedError
        bins = [bins] * width
    require(
        agree(width, len(bins)),
        codes.SIZE_MISMATCH,
        lambda: f"the points of {input} have {show_size(width)} coordinates, not {len(bins)}",
    )
    if weight is not None:
        require_same_dtype(input, weight)
        if input.rank is not None and weight.rank != 0:
            require_shape(weight, input.shape[:-1])
    counts = [_bin_count(input, axis) for axis in bins]
    edges = tuple(input.new((count + 1,), layout=OPAQUE) for count in counts)
    return Histogram(input.new(counts), edges)


def _bin_count(input: Tensor, bins: Bins) -> Size:
    if isinstance(bins, Tensor):
        if bins.rank is None and not bins.known_tail:
            return opaque()
        require_rank(bins, 1)
        require_same_dtype(input, bins)
    count = bins.shape[0] - 1 if isinstance(bins, Tensor) else bins
    require(fits(1, count), codes.INVALID_ARGUMENT, lambda: "a histogram needs at least one bin")
    return count
