"""Sizes of an unseen caller's input that could be equal, but only for an input that nobody uses."""

from __future__ import annotations

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import FREE_BATCH, LARGE_INPUT
from shapecheck.tensors.bounds import is_open_to_caller
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import Poly, Size, Source, Symbol, substitute, symbols_in

_LARGE = 2**24 * 3**4 * 5**2 * 7
_WIDE_GAP = 1000  # more than any padding or kernel makes up for


def is_unlikely(left: Size, right: Size) -> bool:
    """Both are resolved, and not known to differ."""
    if _grow_apart(left, right):
        return assume(LARGE_INPUT)
    return (_pins_batch(left, right) or _pins_batch(right, left)) and assume(FREE_BATCH)


def _grow_apart(left: Size, right: Size) -> bool:
    """As one side of an image does after different strides."""
    parts = symbols_in(left)
    if len(parts) != 1 or parts != symbols_in(right) or not all(map(_is_free_axis, parts)):
        return False
    gap = substitute(left - right, lambda _: _LARGE)
    return isinstance(gap, int) and abs(gap) > _WIDE_GAP


def _pins_batch(size: Size, other: Size) -> bool:
    batch = size.symbol if isinstance(size, Poly) else None
    if batch is None or not (batch.is_batch and _is_free_axis(batch)) or other in (0, 1):
        return False
    return all(
        part.source is Source.PARAMETER and conventions.is_width(part.name or "")
        for part in symbols_in(other)
    )


def _is_free_axis(symbol: Symbol) -> bool:
    return symbol.source is Source.AXIS and is_open_to_caller(symbol)
