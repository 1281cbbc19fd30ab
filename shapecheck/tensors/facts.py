"""Questions about sizes, and what is learned when an operation is taken to succeed.

`equal`, `at_most` and `divisible` answer yes, no or unknown (None), and may steer a rule.
`differs`, `exceeds` and `is_plural` lean on an allowance, and may only support a finding.
`agree`, `fits` and `divides` give a verdict, and learn from it when it is not a refusal.
"""

from __future__ import annotations

import math

from shapecheck.certainty.assumptions import PLURAL_SIZES
from shapecheck.tensors.bounds import Allowance, at_least, is_open_to_caller
from shapecheck.tensors.coincidences import is_unlikely
from shapecheck.tensors.scope import assume, scope
from shapecheck.tensors.sizes import (
    Poly,
    Quotient,
    Size,
    Source,
    Symbol,
    common_factor,
    exact_quotient,
    from_terms,
    opaque,
    substitute,
    symbol,
    symbols_in,
    without_factor,
)


def resolve(size: Size) -> Size:
    """The size with everything that has been learned put in."""
    if isinstance(size, int):
        return size
    known = scope().known
    while isinstance(size, Poly) and not known.keys().isdisjoint(size.symbols):
        size = substitute(size, known.get)
    return size


def equal(left: Size, right: Size) -> bool | None:
    if left == right:
        return True
    gap = resolve(left - right)
    if isinstance(gap, int):
        return gap == 0
    return False if _is_nonzero(gap, Allowance.NONE) else None


def at_most(left: Size, right: Size) -> bool | None:
    gap = resolve(right - left)
    if isinstance(gap, int):
        return gap >= 0
    return True if at_least(gap, 0) else False if at_least(-gap, 1) else None


def divisible(size: Size, divisor: Size) -> bool | None:
    size, divisor = resolve(size), resolve(divisor)
    if size == 0 or exact_quotient(size, divisor) is not None:
        return True
    if divisor == 0:
        return False
    atoms, number = common_factor(size, divisor)
    size, divisor = without_factor(size, atoms, number), without_factor(divisor, atoms, number)
    if isinstance(size, int) and isinstance(divisor, int):
        remainder: int | None = size % divisor
    else:
        multiple = common_factor(divisor)[1]
        rest = size % multiple
        remainder = rest if isinstance(rest, int) else None
    return False if remainder and at_least(from_terms({atoms: 1}), 1) else None


def minimum(left: Size, right: Size) -> Size:
    if at_most(left, right):
        return left
    return right if at_most(right, left) else _unknown_between(left, right)


def maximum(left: Size, right: Size) -> Size:
    if at_most(left, right):
        return right
    return left if at_most(right, left) else _unknown_between(left, right)


def either(left: Size, right: Size) -> Size:
    """A size that is one of the two."""
    return left if equal(left, right) else _unknown_between(left, right)


def differs(left: Size, right: Size, allowance: Allowance = Allowance.WIDTHS) -> bool:
    if left == right:
        return False
    gap = resolve(left - right)
    if isinstance(gap, int):
        return gap != 0
    allowed = _allowed(left, right) if allowance is Allowance.WIDTHS else allowance
    return _is_nonzero(gap, allowed) or (
        bool(allowed) and is_unlikely(resolve(left), resolve(right))
    )


def exceeds(left: Size, right: Size, allowance: Allowance = Allowance.WIDTHS) -> bool:
    return at_least(resolve(left - right), 1, allowance)


def is_plural(size: Size) -> bool:
    """Whether an axis of this size has several elements, unless its caller chose just one."""
    size = resolve(size)
    if isinstance(size, int):
        return size > 1
    is_free = all(map(is_open_to_caller, size.symbols))
    return at_least(size, 2) or (is_free and assume(PLURAL_SIZES))


def agree(left: Size, right: Size) -> bool:
    if left == right:
        return True
    gap = resolve(left - right)
    if isinstance(gap, int):
        return gap == 0
    if _is_nonzero(gap, _allowed(left, right)) or is_unlikely(resolve(left), resolve(right)):
        return False
    _learn_zero(gap)
    return True


def fits(size: Size, limit: Size) -> bool:
    return not exceeds(size, limit)


def divides(divisor: Size, size: Size) -> bool:
    answer = divisible(size, divisor)
    if answer is None:
        _learn_multiple(resolve(size), resolve(divisor))
    return answer is not False


def learn_equal(left: Size, right: Size) -> None:
    gap = resolve(left - right)
    if isinstance(gap, Poly):
        _learn_zero(gap)


def doubt(size: Size) -> None:
    """Note that the code allows for this size being 1, so that no verdict assumes otherwise."""
    for part in symbols_in(size) | symbols_in(resolve(size)):
        if not part.doubted:
            scope().bound(part, "doubted", True)


def note_axis(size: Size) -> None:
    """A number that serves as the size of an axis is not negative, and not zero unless doubted."""
    if isinstance(size, Poly) and len(size.terms) == 1 and min(size.terms.values()) > 0:
        whole = size.symbol
        for part in size.symbols:
            if part.least is None and (whole or part.source is Source.PARAMETER):
                scope().bound(part, "least", int(is_open_to_caller(part)))
        if whole and not whole.whole_axis:
            scope().bound(whole, "whole_axis", True)
        if (resolved := resolve(size)) is not size:
            note_axis(resolved)


def _allowed(left: Size, right: Size) -> Allowance:
    """Code that needs a width to be just 1, such as a count of channels, shows that it may be."""
    return Allowance.NONE if 1 in (resolve(left), resolve(right)) else Allowance.WIDTHS


def _unknown_between(left: Size, right: Size) -> Size:
    left, right = resolve(left), resolve(right)
    bounds = (bound for bound in (1, 0) if at_least(left, bound) and at_least(right, bound))
    return opaque(least=next(bounds, None))


def _is_nonzero(gap: Poly, allowance: Allowance) -> bool:
    if gap.terms.get((), 0) % math.gcd(*(value for m, value in gap.terms.items() if m)):
        return True
    atoms, number = common_factor(gap)
    if atoms and len(gap.terms) > 1:
        rest = without_factor(gap, atoms, number)
        return _are_used_sizes(atoms, allowance) and (
            isinstance(rest, int) or _is_nonzero(rest, allowance)
        )
    if atoms and _are_used_sizes(atoms, allowance):
        return True
    return at_least(gap, 1, allowance) or at_least(-gap, 1, allowance)


def _are_used_sizes(atoms: tuple[Symbol | Quotient, ...], allowance: Allowance) -> bool:
    """Whether no factor is zero. A verdict may take it that a caller leaves no axis empty."""
    size = from_terms({atoms: 1})
    return at_least(size, 1) or (bool(allowance) and at_least(size, 1, Allowance.ALL))


def _learn_zero(gap: Poly) -> None:
    atoms, number = common_factor(gap)
    if len(gap.terms) == 1:
        atoms = ()
    elif any(isinstance(atom, Symbol) and atom.least == 0 for atom in atoms):
        return
    reduced = without_factor(gap, atoms, number)
    if isinstance(reduced, int):
        return
    solutions = []
    for monomial, coefficient in reduced.terms.items():
        if len(monomial) == 1 and isinstance(monomial[0], Symbol) and abs(coefficient) == 1:
            solutions.append((monomial[0], from_terms({monomial: 1}) - reduced * coefficient))
    for unknown, value in sorted(solutions, key=lambda pair: (pair[0].source, -pair[0].birth)):
        if unknown not in symbols_in(value):
            _bind(unknown, value)
            return
    for monomial in reduced.terms:
        for atom in monomial:
            if isinstance(atom, Quotient):
                remainder = atom.numerator - atom.denominator * from_terms({(atom,): 1})
                if reduced in (remainder, -remainder):
                    _learn_multiple(atom.numerator, atom.denominator)
                    return


def _learn_multiple(size: Size, divisor: Size) -> None:
    atoms, number = common_factor(size, divisor)
    size, divisor = without_factor(size, atoms, number), without_factor(divisor, atoms, number)
    whole = size.symbol if isinstance(size, Poly) else None
    if whole is not None and whole not in symbols_in(divisor) and divisor not in (0, 1):
        named = whole.name is not None and "?" not in str(divisor)
        least = None if whole.least is None else min(whole.least, 1)
        times = symbol(str(size // divisor) if named else None, whole.source, least)
        is_axis = any(part.source is not Source.PARAMETER for part in symbols_in(divisor))
        if is_axis and whole.source is Source.PARAMETER:
            doubt(times)  # an axis that divides a width may well be all of it
        _bind(whole, divisor * times)


def _bind(unknown: Symbol, value: Size) -> None:
    if unknown.doubted:
        doubt(value)
    twin = value.symbol if isinstance(value, Poly) else None
    if twin is not None and twin.least is None and unknown.least is not None:
        note_axis(value)
    scope().learn(unknown, value)
