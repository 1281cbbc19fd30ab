"""The whole numbers that labels and ids are drawn from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shapecheck.tensors.sizes import Poly, Source, Symbol

MAX_MAGNITUDE = 1 << 24  # every smaller integer is exact as a float32


class Span(NamedTuple):
    """Both ends occur in the data. `cells` are all of its values, one for each row."""

    low: int
    high: int
    distinct: int | None = None
    cells: Sequence[int] | None = None
    is_text: bool = False  # the numbers only stand for texts, by their sorted order

    def part(self, rows: slice) -> Span | None:
        span = span_of(self.cells[rows]) if self.cells else None
        return span and span._replace(is_text=self.is_text)

    def shifted(self, offset: int) -> Span:
        cells = self.cells
        if isinstance(cells, range):
            cells = range(cells.start + offset, cells.stop + offset, cells.step)
        elif cells is not None:
            cells = tuple(cell + offset for cell in cells)
        return self._replace(low=self.low + offset, high=self.high + offset, cells=cells)


def span_of(cells: Sequence[int]) -> Span | None:
    if not cells:
        return None
    if isinstance(cells, range):
        return Span(min(cells[0], cells[-1]), max(cells[0], cells[-1]), len(cells), cells)
    return Span(min(cells), max(cells), len(set(cells)), cells)


def joined_span(spans: Sequence[Span | None]) -> Span | None:
    known = [span for span in spans if span is not None and not span.is_text]
    if not known or len(known) < len(spans):
        return None
    if len(known) == 1:
        return known[0]._replace(cells=None)
    return Span(min(span.low for span in known), max(span.high for span in known))


@dataclass(eq=False, slots=True)
class Stock:
    """Shared by all that may share memory. It changes on every path, since that only forgets."""

    is_spoiled: bool = False
    is_reordered: bool = False


@dataclass(frozen=True, slots=True)
class Pool:
    """What the elements of a tensor, or a number, are taken from.

    There is one span, or one for each place on the last axis, or none for an index that may be any.
    """

    spans: tuple[Span | None, ...]
    by_column: bool = False
    is_whole: bool = False  # every value of the data is in this very tensor
    is_shuffled: bool = False  # any part of it is a fair sample
    stock: Stock = field(default_factory=Stock)

    @property
    def span(self) -> Span | None:
        return None if self.stock.is_spoiled else joined_span(self.spans)

    @property
    def is_any_index(self) -> bool:
        return not self.spans and not self.stock.is_spoiled

    def blank(self) -> Pool:
        """Nothing is claimed, but a write still reaches the stock."""
        return Pool((None,), stock=self.stock)

    def flat(self) -> Pool:
        """The same values in another arrangement."""
        is_one = len(self.spans) == 1
        span = self.spans[0] and self.spans[0]._replace(cells=None) if is_one else self.span
        return replace(self, spans=self.spans and (span,), by_column=False)

    def sampled(self) -> Pool:
        spans = tuple(span and span._replace(cells=None) for span in self.spans)
        return replace(self, spans=spans, is_whole=False, is_shuffled=True)

    def shifted(self, offset: int) -> Pool:
        return replace(self, spans=tuple(span and span.shifted(offset) for span in self.spans))

    def copied(self) -> Pool:
        return replace(self, stock=replace(self.stock))


class Drawn(Symbol):
    """An integer that is any one of a pool."""

    __slots__ = ("pool",)
    pool: Pool


def draw(pool: Pool) -> Poly:
    """Symbols are at least 1 or of any sign, so a label or an index is one less than a symbol."""
    span = pool.span
    is_natural = pool.is_any_index or (span is not None and span.low >= 0)
    drawn = Drawn(None, Source.OPAQUE, 1 if is_natural else None)
    drawn.pool = pool.flat().sampled()
    return Poly({(drawn,): 1, (): -1})


def any_index() -> Poly:
    return draw(Pool(()))


def pool_of_size(size: Poly) -> Pool | None:
    """The pool of a drawn integer, to which a constant may have been added."""
    match [(atoms, factor) for atoms, factor in size.terms.items() if atoms]:
        case [((Drawn() as drawn,), 1)]:
            return drawn.pool.shifted(size.terms.get((), 0) + 1)
    return None


def is_drawn(size: object) -> bool:
    return isinstance(size, Poly) and any(type(part) is Drawn for part in size.symbols)


def either_label(left: object, right: object) -> Poly | None:
    """One label for two that are drawn from the same range, as from two parts of a data set."""
    first, second = (pool_of_size(s) if isinstance(s, Poly) else None for s in (left, right))
    if first and second and first.span and second.span and first.span[:2] == second.span[:2]:
        return draw(Pool((first.span if first.span == second.span else Span(*first.span[:2]),)))
    return None


def either_pool(left: Pool | None, right: Pool | None) -> Pool | None:
    if left == right:
        return left
    if left and right and left.stock is not right.stock:
        right.stock.is_spoiled = True  # a write to the joined tensor could not reach both
    kept = left or right
    return kept and kept.blank()
