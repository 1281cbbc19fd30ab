"""Lower bounds of sizes, as facts or under the allowance that a verdict may make."""

from __future__ import annotations

from enum import IntEnum

from shapecheck.certainty.assumptions import PLURAL_SIZES
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import (
    MAX_NESTING,
    Atom,
    Poly,
    Quotient,
    Size,
    Source,
    Symbol,
    atoms_in,
    from_terms,
    terms_of,
)


class Allowance(IntEnum):
    """What may be assumed about the sizes that an unseen caller chooses."""

    NONE = 0
    WIDTHS = 1  # a number passed for a whole axis, such as `dim` or `heads`, is at least 2
    ALL = 2  # so is every size of a tensor argument, and every quotient of such sizes


def is_open_to_caller(symbol: Symbol) -> bool:
    return symbol.source is not Source.OPAQUE and not symbol.doubted


def lower_bound(size: Size, allowance: Allowance = Allowance.NONE) -> int | None:
    if isinstance(size, int):
        return size
    if len(size.terms) == 1:
        return _bound_of_term(size, allowance)
    direct = _bound_over_atoms(size, allowance)
    relaxed = _bound_without_floors(size, allowance)
    return relaxed if direct is None else direct if relaxed is None else max(direct, relaxed)


def at_least(size: Size, bound: int, allowance: Allowance = Allowance.NONE) -> bool:
    least = lower_bound(size, allowance)
    return least is not None and least >= bound


def _atom_bound(atom: Atom, allowance: Allowance) -> int | None:
    if isinstance(atom, Symbol):
        if not allowance or atom.least is None or not is_open_to_caller(atom):
            return atom.least
        is_width = atom.whole_axis and atom.source is Source.PARAMETER
        is_raised = atom.least < 2 and (is_width or allowance is Allowance.ALL)
        return 2 if is_raised and assume(PLURAL_SIZES) else atom.least
    top = lower_bound(atom.numerator, allowance)
    if top is None or not at_least(atom.denominator, 0, allowance):
        return None
    is_free = allowance is Allowance.ALL and top > 0 and all(map(is_open_to_caller, atom.symbols))
    if is_free and assume(PLURAL_SIZES):
        return 2
    return top // atom.denominator if isinstance(atom.denominator, int) else min(top, 0)


def _bound_of_term(size: Poly, allowance: Allowance) -> int | None:
    ((monomial, least),) = size.terms.items()
    if least < 0:
        return None
    for atom in monomial:
        bound = _atom_bound(atom, allowance)
        if bound is None or (bound < 0 and len(monomial) > 1):
            return None
        least *= bound
    return least


def _bound_over_atoms(size: Poly, allowance: Allowance) -> int | None:
    """Write each atom as its bound plus a non-negative excess; no excess may lower the sum."""
    bounds: dict[Atom, int] = {}
    for monomial in size.terms:
        for atom in monomial:
            if atom not in bounds:
                bound = _atom_bound(atom, allowance)
                if bound is None:
                    return None
                bounds[atom] = bound
    if all(len(monomial) < 2 for monomial in size.terms):
        for monomial, value in size.terms.items():
            if monomial and value < 0:
                if (most := getattr(monomial[0], "most", None)) is None:
                    return None
                bounds[monomial[0]] = most
        return sum(value * bounds[m[0]] if m else value for m, value in size.terms.items())
    shifted: dict[tuple[Atom, ...], int] = {}
    for monomial, coefficient in size.terms.items():
        expansion: list[tuple[tuple[Atom, ...], int]] = [((), coefficient)]
        for atom in monomial:
            bound = bounds[atom]
            scaled = [(part, value * bound) for part, value in expansion if bound]
            expansion = scaled + [((*part, atom), value) for part, value in expansion]
        for part, value in expansion:
            shifted[part] = shifted.get(part, 0) + value
    least = shifted.pop((), 0)
    return least if all(value >= 0 for value in shifted.values()) else None


def _bound_without_floors(size: Size, allowance: Allowance) -> int | None:
    """Relate each floor to its numerator, as in `n - n//2 >= n/2`."""
    scale = 1
    for _ in range(MAX_NESTING):
        floors = [atom for atom in atoms_in(size) if isinstance(atom, Quotient)]
        if not floors:
            break
        relaxed = _relax(size, max(floors, key=lambda atom: atom.birth), allowance)
        if relaxed is None:
            return None
        size, scale = relaxed[0], scale * relaxed[1]
    else:
        return None
    if scale == 1:
        return None
    least = size if isinstance(size, int) else _bound_over_atoms(size, allowance)
    return None if least is None else -(-least // scale)


def _relax(size: Size, floor: Quotient, allowance: Allowance) -> tuple[Size, int] | None:
    """A size without `floor`, and a scale, such that `scale * size` is at least that size."""
    terms = terms_of(size)
    if any(monomial.count(floor) > 1 for monomial in terms):
        return None
    rest = from_terms({m: value for m, value in terms.items() if floor not in m})
    factor = from_terms(
        {tuple(a for a in m if a is not floor): value for m, value in terms.items() if floor in m}
    )
    divisor = lower_bound(floor.denominator, allowance)
    if divisor is None or divisor < 1:
        return None
    exact = isinstance(floor.denominator, int)
    if at_least(-factor, 0, allowance) and (exact or at_least(floor.numerator, 0, allowance)):
        return rest * divisor + factor * floor.numerator, divisor
    if exact and at_least(factor, 0, allowance):
        return rest * divisor + factor * (floor.numerator - divisor + 1), divisor
    return None
