"""Batches whose size nothing names, as far as views depend on it."""

from __future__ import annotations

from collections.abc import Iterable

from shapecheck.certainty.assumptions import PLURAL_BATCH, PLURAL_SIZES
from shapecheck.rules.views.strides import NoView, view_strides
from shapecheck.tensors.facts import learn_equal, resolve
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import Poly, Size, Source, Symbol, opaque, substitute, symbols_in
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead

_AS_MATRIX = "as a matrix"
_OFFERED_COUNT = "how many of the best an unseen caller asks for"


def note_ranking(scores: Tensor, count: Size, best: Dims) -> None:
    """`best` are the `count` best scores along dim 1. In a matrix, the rows are then a batch."""
    if len(scores.known_tail) != 2:
        return
    rows = scores.known_tail[0]
    if scope().presumed and isinstance(count, Poly) and count.symbol:
        scope().learn((_OFFERED_COUNT, count.symbol), True)
        if not count.symbol.least:
            scope().bound(count.symbol, "least", 1)
    if isinstance(best[0], Lead):
        scope().learn((_AS_MATRIX, best[0]), (rows, count))
    else:
        _note_batch(rows)


def learn_matrix(tensor: Tensor) -> None:
    """A tensor with two known sizes turns out to have no others."""
    sizes = scope().known.get((_AS_MATRIX, tensor.dims[0]))
    tensor.has_rank(2)
    if sizes is not None:
        for own, size in zip(tensor.shape, sizes, strict=True):
            learn_equal(own, size)
        _note_batch(sizes[0])


def fails_for_batches(input: Tensor, target: Shape) -> bool:
    """Whether a view is impossible once each batch of unknown size holds several items."""
    parts = _symbols(input.shape)
    steps = _symbols(size for strides in input.stride_options for size in strides)
    counts = {part for part in steps if (_OFFERED_COUNT, part) in scope().known}
    chosen = parts | counts if counts else {part for part in parts if part.is_batch}
    plural = {part: opaque(least=2) for part in chosen if not part.doubted}
    if not plural:
        return False

    def filled(sizes: Shape) -> Shape:
        return tuple(substitute(resolve(size), plural.get) for size in sizes)

    return all(
        view_strides(filled(input.shape), filled(strides), filled(target)) is NoView.IMPOSSIBLE
        for strides in input.stride_options
    ) and assume(PLURAL_SIZES if counts else PLURAL_BATCH)


def _symbols(sizes: Iterable[Size]) -> set[Symbol]:
    return {part for size in sizes for part in symbols_in(resolve(size))}


def _note_batch(size: Size) -> None:
    size = resolve(size)
    if isinstance(size, Poly) and size.symbol and size.symbol.source is Source.OPAQUE:
        size.symbol.is_batch = True
