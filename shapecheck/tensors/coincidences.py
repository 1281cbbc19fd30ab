"""Sizes of an unseen caller's input that could be equal, but only for an input that nobody uses."""

from __future__ import annotations

from bisect import bisect_left

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import FREE_BATCH, FREE_LENGTH, LARGE_INPUT, OTHER_OPTION
from shapecheck.tensors.bounds import is_open_to_caller
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import (
    Poly,
    Quotient,
    Size,
    Source,
    Symbol,
    atoms_in,
    substitute,
    symbols_in,
)

_LARGE = 2**24 * 3**4 * 5**2 * 7
_WIDE_GAP = 1000  # more than any padding or kernel makes up for
_SPANNING_WINDOW = 7  # smaller ones are rather convolutions that lack their padding


def is_unlikely(left: Size, right: Size) -> bool:
    """Both are resolved, and not known to differ."""
    if names := _tied_options(left, right):
        atoms = atoms_in(left - right)
        if names not in scope().ties and Quotient not in map(type, atoms):
            scope().ties.append(names)  # an assertion on a quotient would have gone unnoticed
        if scope().apart in names and len(names) > 1:
            return assume(OTHER_OPTION)
    if _grow_apart(left, right):
        return assume(LARGE_INPUT)
    if _counts_heads(left, right) or _counts_heads(right, left):
        return assume(FREE_LENGTH)
    return (_pins_batch(left, right) or _pins_batch(right, left)) and assume(FREE_BATCH)


def may_be_spanned(size: Size, whole: Size) -> bool:
    """Whether a wide window was run over `whole`, which is then meant to leave one element."""
    parts = symbols_in(size)
    if len(parts) != 1 or parts != symbols_in(whole):
        return False

    def at(formula: Size, length: int) -> int:
        value = substitute(formula, lambda _: length)
        return value if isinstance(value, int) else 0

    shortest = bisect_left(range(2**20), 1, key=lambda length: at(size, length))
    return at(size, shortest) == 1 and at(whole, shortest) >= _SPANNING_WINDOW


def _tied_options(left: Size, right: Size) -> frozenset[str]:
    """The options that only one side depends on: just one, or some on each side."""
    sides = symbols_in(left), symbols_in(right)
    if (sides[0] <= sides[1] or sides[1] <= sides[0]) and len(sides[0] ^ sides[1]) != 1:
        return frozenset()
    if any(part.source is not Source.PARAMETER for part in sides[0] | sides[1]):
        return frozenset()
    names = frozenset(part.name or "" for part in sides[0] ^ sides[1])
    is_computed = any(not name or f"/{other}" in name for name in names for other in names)
    return frozenset() if is_computed else names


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


def _counts_heads(size: Size, other: Size) -> bool:
    """Whether the batch or the length of a sequence would have to be a number of heads."""
    axes = scope().axes_of_input
    own, parts = symbols_in(size) - symbols_in(other), symbols_in(other) - symbols_in(size)
    if len(axes) != 3 or len(own) != 1 or not all(map(_is_free_axis, own)):
        return False
    width = substitute(axes[2], scope().known.get)  # once it is tied, the channels come last
    if own not in map(symbols_in, axes[:2]) or width == axes[2]:
        return False
    return all(part.source is Source.PARAMETER for part in parts) and any(
        "head" in (part.name or "") for part in parts
    )


def _is_free_axis(symbol: Symbol) -> bool:
    return symbol.source is Source.AXIS and is_open_to_caller(symbol)
