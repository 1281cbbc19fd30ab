"""Repeating a tensor, or its elements."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, replace_axis, size_along
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_kind, require_rank
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import agree, at_most, differs, equal, is_plural
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Lead, Unknown


@rule("Tensor.repeat")
def repeat(input: Tensor, *repeats: Size) -> Tensor:
    require(
        len(input.known_tail) <= len(repeats),
        codes.EXPAND_SIZE,
        lambda: f"{input} has more axes than the repeats {show_dims(repeats)}",
        "give a count for every axis, or use tile, which takes 1 for the missing ones",
    )
    return _repeated(input, _multiplied(input, repeats))


@rule("tile")
def tile(input: Tensor, *dims: Size) -> Tensor:
    kept = max(len(input.known_tail) - len(dims), 0)
    sizes = _multiplied(input, (1,) * kept + dims)
    if input.rank is not None:
        return _repeated(input, sizes)
    lead = input.dims[0] if len(sizes) == len(input.known_tail) else Lead()
    return _repeated(input, (lead, *sizes))


@rule("repeat_interleave")
def repeat_interleave(
    input: Tensor,
    repeats: Size | Tensor | Unknown,
    dim: Dim | None = None,
    *,
    output_size: Size | None = None,
) -> Tensor:
    if dim is None:
        input, dim = input.new((opaque() if input.rank is None else input.numel,)), 0
    size = size_along(input, dim)
    if isinstance(repeats, Tensor):
        length = _repeated_by_tensor(input, size, repeats)
    elif isinstance(repeats, Unknown):
        length = opaque(least=0)
    else:
        (length,) = _multiplied(input.new((size,)), (repeats,))
        require(
            output_size is None or agree(length, output_size),
            codes.SIZE_MISMATCH,
            lambda: f"repeating {input} gives {show_size(length)} elements, not output_size",
        )
    return input.new(replace_axis(input, dim, length if output_size is None else output_size))


@rule("repeat_interleave")
def repeated_indices(repeats: Tensor, *, output_size: Size | None = None) -> Tensor:
    require_rank(repeats, 1)
    return repeats.new((opaque(least=0) if output_size is None else output_size,))


def _multiplied(tensor: Tensor, counts: Sequence[Size]) -> Shape:
    tail = tensor.known_tail
    front = (opaque() if tensor.rank is None else 1 for _ in range(len(counts) - len(tail)))
    sizes = tuple(size * count for size, count in zip((*front, *tail), counts, strict=True))
    require(
        not any(at_most(size, -1) for size in sizes),
        codes.EXPAND_SIZE,
        lambda: f"cannot repeat {tensor} by {show_dims(counts)}, as a count is negative",
        "a count of 1 keeps an axis as it is; -1 does so only in expand",
    )
    return sizes


def _repeated(tensor: Tensor, dims: Dims) -> Tensor:
    result = tensor.new(dims)
    if all(equal(size, 0) is False for size in result.known_tail):
        result.values = tensor.values
    return result


def _repeated_by_tensor(tensor: Tensor, size: Size, repeats: Tensor) -> Size:
    counts = repeats.known_tail
    require(len(counts) < 2, codes.TENSOR_RANK, lambda: f"{repeats} must have at most 1 axis")
    require(
        not (counts and is_plural(counts[0]) and differs(counts[0], size)),
        codes.SIZE_MISMATCH,
        lambda: f"{repeats} must hold one count, or one for each of {show_size(size)} in {tensor}",
    )
    if equal(size, 0) is False:
        require_kind(repeats, Kind.INTEGER)
    if repeats.values is not None and 0 <= repeats.values[0] == repeats.values[1]:
        return size * repeats.values[0]
    return opaque(least=0)
