"""Cutting a tensor into pieces along one axis."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import Dim, exact_share, size_along
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require, require_min_rank
from shapecheck.rules.views.parts import part_along
from shapecheck.tensors.dtypes import INT64, dtypes_clash
from shapecheck.tensors.facts import (
    agree,
    at_most,
    divides,
    divisible,
    equal,
    maximum,
    minimum,
    resolve,
)
from shapecheck.tensors.sizes import Size, ceil_divide, opaque, total
from shapecheck.tensors.tensor import Tensor, show_dims, show_size
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown

Pieces = tuple[Tensor | Many, ...]
Sections = Size | Sequence[Size | Many] | Unknown

# More pieces than this are described as a run of unknown length.
MAX_PIECES = 256


@rule("Tensor.split torch.unsafe_split Tensor.unsafe_split")
def split(input: Tensor, split_size: Sections, dim: Dim = 0) -> Pieces:
    if isinstance(split_size, Sequence):
        return split_with_sizes(input, split_size, dim)
    size = size_along(input, dim)
    if isinstance(split_size, Unknown):
        return _split_by_unknown(input, size, split_size, dim)
    require(
        at_most(1, split_size) is not False or (split_size == 0 and equal(size, 0) is not False),
        codes.SPLIT_SIZE,
        lambda: f"cannot split {input} into pieces of size {show_size(split_size)}",
        "the size of a piece must be positive",
    )
    if equal(size, 0) or at_most(size, split_size):
        return (part_along(input, dim, size),)
    count = resolve(ceil_divide(size, split_size))
    if divisible(size, split_size):
        return _pieces(input, dim, exact_share(size, split_size), split_size, split_size)
    return _pieces(input, dim, count, split_size, size - (count - 1) * split_size)


@rule("torch.split")
def split_function(tensor: Tensor, split_size_or_sections: Sections, dim: Dim = 0) -> Pieces:
    return split(tensor, split_size_or_sections, dim)


@rule("split_with_sizes unsafe_split_with_sizes")
def split_with_sizes(input: Tensor, split_sizes: Sequence[Size | Many], dim: Dim = 0) -> Pieces:
    size = size_along(input, dim)
    sizes = [part for part in split_sizes if not isinstance(part, Many)]
    require(
        not any(at_most(part, -1) for part in sizes),
        codes.SPLIT_SIZE,
        lambda: f"cannot split {input} into sizes {show_dims(sizes)}, as one is negative",
        "split does not infer a size from -1",
    )
    require(
        len(sizes) < len(split_sizes) or agree(total(sizes), size),
        codes.SPLIT_SIZE,
        lambda: (
            f"the sizes {show_dims(sizes)} add up to {show_size(total(sizes))}, "
            f"but dim {dim} of {input} has {show_size(size)}"
        ),
        "the sizes of the pieces must add up to the size of the axis",
    )
    return tuple(
        _run(input, dim, None) if isinstance(part, Many) else part_along(input, dim, part)
        for part in split_sizes
    )


@rule("chunk unsafe_chunk")
def chunk(input: Tensor, chunks: Size, dim: Dim = 0) -> Pieces:
    size, chunks = size_along(input, dim), resolve(chunks)
    _require_some_pieces(input, chunks)
    if divisible(size, chunks):
        return _pieces(input, dim, chunks, exact_share(size, chunks), exact_share(size, chunks))
    step = ceil_divide(size, chunks)
    if isinstance(resolve(size), int) and isinstance(chunks, int):
        return split(input, resolve(step), dim)
    last = size - (chunks - 1) * step
    if at_most(1, last):
        return _pieces(input, dim, chunks, step, last)
    # An axis that does not divide evenly can give fewer pieces than were asked for.
    return part_along(input, dim, step), _run(input, dim, last if chunks == 2 else None)


@rule("tensor_split")
def tensor_split(
    input: Tensor,
    indices_or_sections: Tensor | Sections | None = None,
    dim: Dim = 0,
    *,
    sections: Size | None = None,
    indices: Sequence[Size | Many] | None = None,
    tensor_indices_or_sections: Tensor | None = None,
) -> Pieces:
    spellings = (indices_or_sections, sections, indices, tensor_indices_or_sections)
    cuts = next((given for given in spellings if given is not None), Unknown())
    size = size_along(input, dim)
    if isinstance(cuts, Tensor):
        return _split_by_tensor(input, cuts, dim)
    if isinstance(cuts, Unknown):
        return (_run(input, dim, None),)
    if isinstance(cuts, Sequence):
        if any(isinstance(cut, Many) for cut in cuts):
            return (_run(input, dim, None),)
        edges = [0, *(_edge(cut, size) for cut in cuts if not isinstance(cut, Many)), size]
        lengths = (maximum(stop - start, 0) for start, stop in itertools.pairwise(edges))
        return tuple(part_along(input, dim, length) for length in lengths)
    count = resolve(cuts)
    _require_some_pieces(input, count)
    if divisible(size, count):
        return _pieces(input, dim, count, exact_share(size, count), exact_share(size, count))
    if not isinstance(count, int) or count > MAX_PIECES:
        return (_run(input, dim, None),)
    return tuple(part_along(input, dim, (size + rest) // count) for rest in reversed(range(count)))


@rule("hsplit")
def hsplit(input: Tensor, indices_or_sections: Sections) -> Pieces:
    is_flat = len(input.known_tail) < 2 and input.ndim < 2
    return _split_evenly(input, indices_or_sections, 0 if is_flat else 1)


@rule("vsplit")
def vsplit(input: Tensor, indices_or_sections: Sections) -> Pieces:
    require_min_rank(input, 2)
    return _split_evenly(input, indices_or_sections, 0)


@rule("dsplit")
def dsplit(input: Tensor, indices_or_sections: Sections) -> Pieces:
    require_min_rank(input, 3)
    return _split_evenly(input, indices_or_sections, 2)


@rule("unbind")
def unbind(input: Tensor, dim: Dim = 0) -> Pieces:
    count = resolve(size_along(input, dim))
    if isinstance(count, int) and count <= MAX_PIECES:
        return tuple(part_along(input, dim) for _ in range(count))
    return (Many(lambda: part_along(input, dim)),)


@rule("torch.unbind_copy")
def unbind_copy(input: Tensor, dim: Dim = 0) -> Pieces:
    return _copies(unbind(input, dim))


@rule("torch.split_copy")
def split_copy(input: Tensor, split_size: Size, dim: Dim = 0) -> Pieces:
    return _copies(split(input, split_size, dim))


@rule("torch.split_with_sizes_copy")
def split_with_sizes_copy(
    input: Tensor, split_sizes: Sequence[Size | Many], dim: Dim = 0
) -> Pieces:
    return _copies(split_with_sizes(input, split_sizes, dim))


def _run(tensor: Tensor, dim: Dim, size: Size | None) -> Many:
    """Any number of pieces, of one size or each of its own."""
    return Many(lambda: part_along(tensor, dim, opaque(least=0) if size is None else size))


def _pieces(tensor: Tensor, dim: Dim, count: Size, size: Size, last: Size) -> Pieces:
    count = resolve(count)
    if isinstance(count, int) and count <= MAX_PIECES:
        return tuple(part_along(tensor, dim, part) for part in [size] * (count - 1) + [last])
    return (_run(tensor, dim, size if size == last else None),)


def _split_by_unknown(tensor: Tensor, size: Size, split_size: Unknown, dim: Dim) -> Pieces:
    """A value that is a factor of the axis is a number. Any other may be a list of sizes."""
    step = split_size.as_size()
    if equal(size, 0) is False and divisible(size, step):
        return split(tensor, step, dim)
    return (_run(tensor, dim, None),)


def _split_by_tensor(tensor: Tensor, cuts: Tensor, dim: Dim) -> Pieces:
    require(
        not dtypes_clash(cuts.dtype, INT64),
        codes.INDEX_DTYPE,
        lambda: f"the places to split at must be int64, but {cuts.name} is {cuts.dtype}",
    )
    require(cuts.ndim < 2, codes.INDEX_RANK, lambda: f"{cuts} must have at most 1 axis")
    if cuts.values is not None and cuts.values[0] == cuts.values[1] and cuts.numel == 1:
        return tensor_split(tensor, cuts.values[:1] if cuts.ndim else cuts.values[0], dim)
    count = resolve(cuts.numel)
    if cuts.ndim == 0 or not isinstance(count, int) or count > MAX_PIECES:
        return (_run(tensor, dim, None),)
    return tuple(part_along(tensor, dim, opaque(least=0)) for _ in range(count + 1))


def _split_evenly(tensor: Tensor, sections: Sections, dim: int) -> Pieces:
    size = size_along(tensor, dim)
    if isinstance(sections, Size):
        _require_some_pieces(tensor, sections)
        require(
            divides(sections, size),
            codes.SPLIT_SIZE,
            lambda: f"dim {dim} of {tensor} does not divide by {show_size(sections)}",
            "use tensor_split, which allows uneven pieces",
        )
    return tensor_split(tensor, sections, dim)


def _require_some_pieces(tensor: Tensor, count: Size) -> None:
    require(
        at_most(1, count),
        codes.SPLIT_SIZE,
        lambda: f"cannot split {tensor} into {show_size(count)} pieces",
        "the number of pieces must be positive",
    )


def _edge(index: Size, size: Size) -> Size:
    """Where a slice that ends at `index` stops."""
    is_from_front = at_most(0, index)
    if is_from_front is None:
        return opaque(least=0)
    return minimum(index, size) if is_from_front else maximum(size + index, 0)


def _copies(pieces: Pieces) -> Pieces:
    def copy(piece: object) -> Tensor:
        if not isinstance(piece, Tensor):
            raise UndecidedError
        return piece.new()

    def copy_run(run: Many) -> Many:
        return Many(lambda: copy(run.element()))

    return tuple(copy_run(piece) if isinstance(piece, Many) else copy(piece) for piece in pieces)
