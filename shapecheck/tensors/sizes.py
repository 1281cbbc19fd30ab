"""Sizes: ints, or canonical integer polynomials over symbols and floor divisions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from operator import attrgetter

from shapecheck.certainty.causes import Loss

MAX_TERMS = 24
MAX_DEGREE = 12
MAX_NESTING = 8
MAX_COEFFICIENT = 1 << 96

_births = itertools.count()
_by_birth = attrgetter("birth")


class Source(IntEnum):
    """Where a symbol came from. When two are found equal, the later member here stands for both."""

    OPAQUE = 0  # fixed by something that was not followed
    AXIS = 1  # a size of a tensor that an unseen caller passes
    PARAMETER = 2  # a number that an unseen caller passes


class Symbol:
    """An unknown integer."""

    __slots__ = (
        "birth",
        "counts",
        "doubted",
        "is_batch",
        "least",
        "loss",
        "most",
        "name",
        "quotients",
        "source",
        "whole_axis",
    )

    def __init__(
        self, name: str | None, source: Source, least: int | None, loss: Loss | None = None
    ) -> None:
        self.name = name
        self.source = source
        self.least = least
        self.most: int | None = None
        self.loss = loss
        self.whole_axis = source is Source.AXIS
        self.doubted = False  # the code shows that it may be 0 or 1
        self.is_batch = False  # it is the first axis of an input, and is used or named as a batch
        self.counts = False  # it grows from round to round of a loop
        self.birth = next(_births)
        self.quotients: dict[tuple[Size, Size], Quotient] = {}

    def __str__(self) -> str:
        return self.name or "?"


class Quotient:
    """A floor division that does not simplify. Interned, so that identity is equality."""

    __slots__ = ("birth", "denominator", "nesting", "numerator", "symbols")

    def __init__(self, numerator: Size, denominator: Size) -> None:
        self.numerator = numerator
        self.denominator = denominator
        self.symbols = symbols_in(numerator) | symbols_in(denominator)
        self.nesting: int = 1 + max(_nesting(numerator), _nesting(denominator))
        self.birth = next(_births)

    def __str__(self) -> str:
        return f"{_grouped(self.numerator)}//{_grouped(self.denominator)}"


Atom = Symbol | Quotient
Monomial = tuple[Atom, ...]
Terms = dict[Monomial, int]


class Poly:
    """A size that is not a constant. `==` compares structure; `facts.equal` compares values."""

    __slots__ = ("_hash", "_symbols", "terms")

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._symbols: frozenset[Symbol] | None = None

    @property
    def symbols(self) -> frozenset[Symbol]:
        if self._symbols is None:
            found: set[Symbol] = set()
            for monomial in self.terms:
                for atom in monomial:
                    if isinstance(atom, Symbol):
                        found.add(atom)
                    else:
                        found |= atom.symbols
            self._symbols = frozenset(found)
        return self._symbols

    @property
    def symbol(self) -> Symbol | None:
        """The symbol, if this is nothing more than one."""
        if len(self.terms) == 1:
            ((monomial, coefficient),) = self.terms.items()
            if coefficient == 1 and len(monomial) == 1 and isinstance(monomial[0], Symbol):
                return monomial[0]
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __add__(self, other: Size) -> Size:
        if not other:
            return self
        terms = self.terms.copy()
        for monomial, coefficient in terms_of(other).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
        return from_terms(terms)

    __radd__ = __add__

    def __neg__(self) -> Size:
        return Poly({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Size) -> Size:
        if not other:
            return self
        terms = self.terms.copy()
        for monomial, coefficient in terms_of(other).items():
            terms[monomial] = terms.get(monomial, 0) - coefficient
        return from_terms(terms)

    def __rsub__(self, other: Size) -> Size:
        return -self + other

    def __mul__(self, other: Size) -> Size:
        if type(other) is int and other == 1:
            return self
        terms: Terms = {}
        for right, factor in terms_of(other).items():
            for left, coefficient in self.terms.items():
                monomial = left + right
                if left and right:
                    monomial = tuple(sorted(monomial, key=_by_birth))
                value = terms[monomial] = terms.get(monomial, 0) + coefficient * factor
                if len(monomial) > MAX_DEGREE or abs(value) > MAX_COEFFICIENT:
                    return opaque(least=None)
        return from_terms(terms)

    __rmul__ = __mul__

    def __floordiv__(self, other: Size) -> Size:
        return floor_divide(self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return floor_divide(other, self)

    def __mod__(self, other: Size) -> Size:
        return self - other * floor_divide(self, other)

    def __rmod__(self, other: Size) -> Size:
        return other - self * floor_divide(other, self)

    def __str__(self) -> str:
        text = ""
        alone = len(self.terms) == 1
        for monomial, coefficient in sorted(self.terms.items(), key=_display_order):
            bare = len(monomial) == 1 and (coefficient == 1 or (coefficient == -1 and not alone))
            factors = [str(a) if bare or "//" not in str(a) else f"({a})" for a in monomial]
            if abs(coefficient) != 1 or not factors:
                factors.insert(0, str(abs(coefficient)))
            sign = (" - " if coefficient < 0 else " + ") if text else "-" * (coefficient < 0)
            text += sign + "*".join(factors)
        return text

    __repr__ = __str__


Size = int | Poly


def symbol(
    name: str | None, source: Source, least: int | None = 1, loss: Loss | None = None
) -> Poly:
    return Poly({(Symbol(name, source, least, loss),): 1})


def opaque(least: int | None = 1) -> Poly:
    """A fresh size about which nothing is known. Pass `least=0` if it depends on data."""
    return symbol(None, Source.OPAQUE, least)


def counter(least: int | None = None) -> Poly:
    """The number of a loop's round, or something else that grows with it."""
    count = Symbol(None, Source.OPAQUE, least)
    count.counts = True
    return Poly({(count,): 1})


def next_birth() -> int:
    """Symbols that are made from now on are younger than this."""
    return next(_births)


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    for size in sizes:
        result = result * size
    return result


def total(sizes: Iterable[Size]) -> Size:
    result: Size = 0
    for size in sizes:
        result = result + size
    return result


def ceil_divide(numerator: Size, denominator: Size) -> Size:
    return (numerator + denominator - 1) // denominator


def terms_of(size: Size) -> Terms:
    return size.terms if isinstance(size, Poly) else {(): size}


def atoms_in(size: Size) -> list[Atom]:
    """The factors of its terms, in order. Those inside a quotient are not among them."""
    return [atom for monomial in terms_of(size) for atom in monomial]


def symbols_in(size: Size) -> frozenset[Symbol]:
    return size.symbols if isinstance(size, Poly) else frozenset()


def from_terms(terms: Terms) -> Size:
    if 0 in terms.values():
        terms = {monomial: value for monomial, value in terms.items() if value}
    if not terms or (len(terms) == 1 and () in terms):
        return terms.get((), 0)
    return Poly(terms) if len(terms) <= MAX_TERMS else opaque(least=None)


def substitute(size: Size, value_of: Callable[[Symbol], Size | None]) -> Size:
    """Replace each symbol for which `value_of` has a value."""
    if isinstance(size, int):
        return size
    if (whole := size.symbol) is not None:
        return size if (value := value_of(whole)) is None else value
    result: Size = 0
    for monomial, coefficient in size.terms.items():
        term: Size = coefficient
        for atom in monomial:
            if isinstance(atom, Symbol):
                value = value_of(atom)
            else:
                value = floor_divide(
                    substitute(atom.numerator, value_of), substitute(atom.denominator, value_of)
                )
            term = term * (Poly({(atom,): 1}) if value is None else value)
        result = result + term
    return result


def common_factor(*sizes: Size) -> tuple[Monomial, int]:
    """The atoms and the integer that divide every term of every size."""
    terms = [term for size in sizes for term in terms_of(size).items()]
    shared = list(terms[0][0])
    for monomial, _ in terms[1:]:
        left = list(monomial)
        for atom in shared.copy():
            (left if atom in left else shared).remove(atom)
    return tuple(shared), math.gcd(*(coefficient for _, coefficient in terms)) or 1


def without_factor(size: Size, atoms: Monomial, number: int) -> Size:
    if not atoms and number == 1:
        return size
    return from_terms(
        {_without(m, atoms) or (): value // number for m, value in terms_of(size).items()}
    )


def exact_quotient(numerator: Size, denominator: Size) -> Size | None:
    """The polynomial that gives `numerator` when multiplied by `denominator`, if there is one."""
    if denominator == 0:
        return None
    if isinstance(numerator, int) and isinstance(denominator, int):
        return None if numerator % denominator else numerator // denominator
    divisor, factor = max(terms_of(denominator).items(), key=_leading_order)
    quotient: Size = 0
    for _ in range(MAX_TERMS):
        if numerator == 0:
            return quotient
        monomial, coefficient = max(terms_of(numerator).items(), key=_leading_order)
        rest = _without(monomial, divisor)
        if rest is None or coefficient % factor:
            return None
        term = from_terms({rest: coefficient // factor})
        quotient, numerator = quotient + term, numerator - term * denominator
    return None


def floor_divide(numerator: Size, denominator: Size) -> Size:
    if denominator == 0:
        return opaque(least=None)
    if isinstance(numerator, int) and isinstance(denominator, int):
        return numerator // denominator
    if denominator == 1:
        return numerator
    if (exact := exact_quotient(numerator, denominator)) is not None:
        return exact
    atoms, number = common_factor(numerator, denominator)
    if atoms or number != 1:
        return floor_divide(
            without_factor(numerator, atoms, number), without_factor(denominator, atoms, number)
        )
    if isinstance(denominator, Poly):
        return _divide_by_poly(numerator, denominator)
    if denominator < 0:
        return floor_divide(-numerator, -denominator)
    return _divide_by_constant(numerator, denominator)


def _divide_by_poly(numerator: Size, denominator: Poly) -> Size:
    whole: Size = 0
    if len(denominator.terms) == 1:
        for monomial, coefficient in terms_of(numerator).items():
            whole = whole + (exact_quotient(from_terms({monomial: coefficient}), denominator) or 0)
    return whole + _quotient(numerator - whole * denominator, denominator)


def _divide_by_constant(numerator: Size, denominator: int) -> Size:
    terms = terms_of(numerator)
    whole = from_terms(
        {m: value // denominator for m, value in terms.items() if not (m and value % denominator)}
    )
    rest = numerator - whole * denominator
    if isinstance(rest, int):
        return whole + rest // denominator
    varying = [(m, value) for m, value in rest.terms.items() if m]
    (first, *others), coefficient = varying[0]
    if len(varying) == 1 and coefficient == 1 and not others and isinstance(first, Quotient):
        inner = first.denominator
        if isinstance(inner, int):  # (a//b + c)//d is (a + b*c)//(b*d)
            offset = rest.terms.get((), 0) * inner
            return whole + floor_divide(first.numerator + offset, inner * denominator)
    return whole + _quotient(rest, denominator)


def _quotient(numerator: Size, denominator: Size) -> Size:
    owner = max(symbols_in(numerator) | symbols_in(denominator), key=_by_birth)
    atom = owner.quotients.get((numerator, denominator))
    if atom is None:
        atom = owner.quotients[numerator, denominator] = Quotient(numerator, denominator)
    return Poly({(atom,): 1}) if atom.nesting <= MAX_NESTING else opaque(least=None)


def _without(monomial: Monomial, atoms: Monomial) -> Monomial | None:
    rest = list(monomial)
    for atom in atoms:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def _nesting(size: Size) -> int:
    return max((atom.nesting for atom in atoms_in(size) if isinstance(atom, Quotient)), default=0)


def _leading_order(term: tuple[Monomial, int]) -> tuple[int, list[int]]:
    return len(term[0]), [-atom.birth for atom in term[0]]


def _display_order(term: tuple[Monomial, int]) -> tuple[bool, int, list[int]]:
    return term[1] < 0, -len(term[0]), [atom.birth for atom in term[0]]


def _grouped(size: Size) -> str:
    text = str(size)
    return f"({text})" if any(sign in text for sign in " */") else text
