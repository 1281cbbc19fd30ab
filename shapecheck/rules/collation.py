"""Datasets, and how a `DataLoader` turns their items into a batch, for the prelude."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

from shapecheck.findings import codes
from shapecheck.rules.along import share_rank
from shapecheck.rules.numpy.arrays import converted
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.rules.pooled import pool_of
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse
from shapecheck.tensors.dtypes import either_dtype
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.facts import agree, at_most, differs, resolve
from shapecheck.tensors.layout import CONTIGUOUS, OPAQUE
from shapecheck.tensors.pools import draw
from shapecheck.tensors.sizes import Poly, Size, Source, Symbol, opaque, total
from shapecheck.tensors.tensor import Tensor, show_dims
from shapecheck.tensors.unknowns import Lead, Many, Number, UndecidedError, Unknown

# Stacking tensors of a lower rank never gives a channels-last result.
_CHANNELS_LAST_RANK = 4


def _as_number(item: object) -> object:
    """A choice between numbers, or arithmetic on them, is a number."""
    is_computed = isinstance(item, Unknown) and not isinstance(item, Number)
    return Number(item.kind) if isinstance(item, Unknown) and is_computed and item.kind else item


@rule("_shapecheck.collate")
def collate(items: Sequence[object], count: Size) -> object:
    """A batch of `count` tensors, arrays or numbers, of which `items` are some."""
    items = [_as_number(item.element() if isinstance(item, Many) else item) for item in items]
    if not items or not all(isinstance(item, Tensor | Scalar) for item in items):
        raise UndecidedError
    first, *others = arrays = [converted(item) for item in items]
    for other in others:
        if not share_rank(first, other) or not all(map(agree, first.known_tail, other.known_tail)):
            refuse(
                codes.CONCAT_SIZE,
                "cannot stack the items of a batch: "
                f"one has shape {show_dims(first.dims)} and another {show_dims(other.dims)}",
                "pad or crop the items to one shape, or give the DataLoader a collate_fn",
            )
    dtype = reduce(either_dtype, (array.dtype for array in arrays))
    if first.rank is None:
        return Tensor((Lead(), opaque(), *first.known_tail), dtype, OPAQUE)
    is_plain = first.layout is CONTIGUOUS or first.ndim < _CHANNELS_LAST_RANK
    return Tensor((count, *first.shape), dtype, CONTIGUOUS if is_plain else OPAQUE)


@rule("_shapecheck.unbatched")
def unbatched(item: object) -> object:
    is_array = isinstance(item, NumpyScalar) or (isinstance(item, Tensor) and item.is_numpy)
    if not is_array and isinstance(item, Unknown) and item.is_number:
        return Unknown()  # it may be one of NumPy's, which becomes a tensor
    array = converted(item)
    return Tensor(array.dims, array.dtype, array.layout) if is_array else item


@rule("_shapecheck.batch_length")
def batch_length(size: Size, drop_last: object) -> Size:
    """The length of any one batch, when the number of items is unknown."""
    length = size if drop_last is True or size == 1 else opaque()
    if isinstance(length, Poly) and length.symbol and length.symbol.source is Source.OPAQUE:
        length.symbol.is_batch = True
    return length


@rule("_shapecheck.short_batch")
def short_batch(size: int) -> Size:
    """Some length below `size`. A single item is left out, as it is rare and broadcasts."""
    if size <= 3:
        return size - 1
    length = Symbol("last_batch", Source.OPAQUE, least=2)
    length.most, length.is_batch = size - 1, True
    return Poly({(length,): 1})


@rule("_shapecheck.as_index")
def as_index(index: object) -> object:
    """An entry in a list of indices, which is an integer unless it is seen to be another key."""
    is_other = isinstance(index, str | tuple | list) or (isinstance(index, Tensor) and index.rank)
    if is_other or isinstance(index, int | Poly):
        return index
    pool = pool_of(index)
    return draw(pool) if pool and (pool.span or pool.is_any_index) else opaque(least=0)


@rule("_shapecheck.require_same_length")
def require_same_length(tensors: Sequence[object]) -> None:
    known = [tensor for tensor in tensors if isinstance(tensor, Tensor) and tensor.rank]
    for tensor in known[1:]:
        if not agree(known[0].shape[0], tensor.shape[0]):
            refuse(
                codes.SIZE_MISMATCH,
                f"{known[0]} and {tensor} hold different numbers of items",
                "the tensors of a TensorDataset must have the same first size",
            )


@rule("_shapecheck.split_lengths")
def split_lengths(count: Size, lengths: Sequence[object]) -> list[Size | Many]:
    """The lengths that `random_split` gives, from either counts or fractions."""
    count = resolve(count)
    sizes = [n for n in lengths if isinstance(n, int | Poly) and at_most(0, n) is not False]
    if len(sizes) == len(lengths) and differs(total(sizes), 1):
        return list(sizes)
    shares = [length for length in lengths if isinstance(length, int | float) and 0 <= length <= 1]
    if not isinstance(count, int) or not shares or len(shares) != len(lengths):
        return [Many(lambda: opaque(0)) if isinstance(n, Many) else opaque(0) for n in lengths]
    floors = [math.floor(count * share) for share in shares]
    rounds, rest = divmod(count - sum(floors), len(floors))
    return [floor + rounds + (place < rest) for place, floor in enumerate(floors)]
