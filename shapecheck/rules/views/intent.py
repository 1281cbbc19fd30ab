"""Whether a view that fails asks for its input's axes as they stand, or as they are stored."""

from __future__ import annotations

from enum import IntEnum
from itertools import product as pairs

from shapecheck.rules.silent.scrambling import exact_divisions
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.sizes import Size, exact_quotient, product, substitute

_Border = tuple[Size, Size]  # between two axes: how many elements lie outside it, and inside


class Fit(IntEnum):
    MIXES = 0  # or it cannot be told
    REGROUPS = 1  # splits axes, and merges neighbours
    MERGES = 2  # only merges neighbours


def fit(shape: Shape, target: Shape) -> Fit:
    exact = exact_divisions((*shape, *target))
    old, new = (
        _borders(tuple(substitute(resolve(size), exact.get) for size in sizes))
        for sizes in (shape, target)
    )
    if all(any(one[0] == other[0] or one[1] == other[1] for one in old) for other in new):
        return Fit.MERGES
    return Fit.REGROUPS if all(_nest(*both) for both in pairs(old, new)) else Fit.MIXES


def _borders(shape: Shape) -> list[_Border]:
    sizes = [size for size in shape if size != 1]
    return [(product(sizes[:place]), product(sizes[place:])) for place in range(1, len(sizes))]


def _nest(one: _Border, other: _Border) -> bool:
    return any(
        exact_quotient(a, b) is not None or exact_quotient(b, a) is not None
        for a, b in zip(one, other, strict=True)
    )
