"""A reshape that asks for an axis in another place, which only a transpose can give."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError, warn
from shapecheck.rules.silent.origins import PRODUCTS, history, operator_of, shaped_by
from shapecheck.tensors.bounds import Allowance
from shapecheck.tensors.facts import differs, resolve
from shapecheck.tensors.layout import Shape
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import (
    Poly,
    Quotient,
    Size,
    Source,
    Symbol,
    atoms_in,
    exact_quotient,
    product,
    substitute,
    symbol,
    symbols_in,
)
from shapecheck.tensors.tensor import Tensor, show_dims, show_size

# Fewer elements, or a shorter axis, reappear by chance and in demonstrations.
LEAST_ELEMENTS = 1000
LEAST_TELLING_SIZE = 5

# A relative shift swaps two sizes of a matrix of scores on purpose, mostly after padding it.
_BEFORE_A_SHIFT = frozenset("bmm cat concat einsum matmul new_zeros pad zeros".split())
_WITHIN_A_SHIFT = (["getitem", "view"], ["getitem", "reshape"])
_WITHOUT_ORDER = ("torch.empty", "torch.full", "torch.ones", "torch.rand", "torch.zeros")


def check_reshape(name: str, args: Sequence[Any], result: Any) -> None:
    input = args[0] if args else None
    if type(input) is not Tensor or type(result) is not Tensor:
        return
    if input.is_registered:
        return  # learned values have no order to lose
    if min(input.rank or 0, result.rank or 0) < 2 or max(input.ndim, result.ndim) < 3:
        return
    exact = exact_divisions(result.shape)
    old, new = _plural_sizes(input, exact), _plural_sizes(result, exact)
    moved = next((size for size in old if _has_moved(size, old, new)), None)
    if moved is None or _may_be_shift(input, old, new):
        return
    if _divides_by_foreign_size(old, new):
        return
    if _is_regrouping(old, new) and not _is_jumped_over(moved, input, old, new):
        return
    if len(old) == 2 and _is_foreign_batch(new[0], old):
        return
    if new[-1] == moved and _is_foreign_axis(result.shape[0], input.shape):
        return
    if _is_pooled_away(input, result):
        return
    if (scope().name_of(input) or "").startswith(_WITHOUT_ORDER):
        return
    shown = next((size for size in input.shape if resolve(size) == moved), moved)
    message = (
        f"{name.rpartition('.')[2]} turns {input} into {show_dims(result.dims)}, "
        f"but cannot move the axis of size {show_size(shown)}: the elements get mixed up"
    )
    advice = "split or merge axes where they stand, and move them with transpose or permute"
    warn(ViolationError(codes.SCRAMBLED_AXES, message, advice))


def exact_divisions(shape: Shape) -> dict[Symbol, Size]:
    """Take `width // heads` to leave no remainder, so that an inferred size simplifies."""
    multiples = {}
    for size in map(resolve, shape):
        for atom in atoms_in(size):
            if isinstance(atom, Quotient) and isinstance(atom.numerator, Poly):
                whole = atom.numerator.symbol
                if whole is not None and whole not in symbols_in(atom.denominator):
                    multiples[whole] = atom.denominator * symbol(str(atom), whole.source)
    return multiples


def _plural_sizes(tensor: Tensor, exact: dict[Symbol, Size]) -> Shape:
    sizes = map(resolve, tensor.shape)
    if exact:
        return tuple(substitute(size, exact.get) for size in sizes if size != 1)
    return tuple(size for size in sizes if size != 1)


def _has_moved(size: Size, old: Shape, new: Shape) -> bool:
    """Whether this axis is asked for again, with another number of elements before it."""
    if new.count(size) != 1 or old.count(size) != 1:
        return False
    before, after = old.index(size), new.index(size)
    if old[:before] == new[:after] or old[before:] == new[after:]:
        return False
    if isinstance(size, int):
        count = product(old)
        is_permuted = old[:before] + old[before + 1 :] == new[:after] + new[after + 1 :]
        if isinstance(count, int) and count < LEAST_ELEMENTS:
            return False
        if size < LEAST_TELLING_SIZE and not is_permuted:
            return False
    return differs(product(old[:before]), product(new[:after]), Allowance.ALL)


def _is_regrouping(old: Shape, new: Shape) -> bool:
    """Whether some finer shape gives both by merging neighbouring axes."""
    return all(
        exact_quotient(one, other) is not None or exact_quotient(other, one) is not None
        for one in accumulate(old[:-1], mul)
        for other in accumulate(new[:-1], mul)
    )


def _is_jumped_over(size: Size, input: Tensor, old: Shape, new: Shape) -> bool:
    """Whether the other axes are just split, or just merged, across this one.

    Numbers that divide each other also read as a regrouping, but as one that cuts this axis up
    only to build another of its size. Group norms merge so by chance, unlike heads after a product.
    """
    fine, coarse = (new, old) if len(new) > len(old) else (old, new)
    if len(fine) == len(coarse) or len(coarse) < 3 or not isinstance(size, int) or old[0] != new[0]:
        return False
    if _only_splits(coarse, fine) or (fine is old and shaped_by(input) not in PRODUCTS):
        return False
    return _only_splits(*(tuple(own for own in shape if own != size) for shape in (coarse, fine)))


def _only_splits(coarse: Shape, fine: Shape) -> bool:
    return set(accumulate(coarse[:-1], mul)) <= set(accumulate(fine[:-1], mul))


def _divides_by_foreign_size(old: Shape, new: Shape) -> bool:
    """An inferred size that does not simplify shows that sizes which look unrelated are equal."""
    own = {atom for size in old for atom in atoms_in(size)}
    atoms = {atom for size in new for atom in atoms_in(size)} - own
    return any(
        part.source is Source.AXIS
        for atom in atoms
        if isinstance(atom, Quotient)
        for part in symbols_in(atom.denominator)
    )


def _is_foreign_batch(size: Size, old: Shape) -> bool:
    """A table that is viewed with another tensor's batch size shows that this size is 1."""
    return size not in old and any(part.source is Source.AXIS for part in symbols_in(size))


def _is_foreign_axis(size: Size, shape: Shape) -> bool:
    """Asking for another tensor's batch size shows that the axes that vanish have size 1."""
    lone = size.symbol if isinstance(size, Poly) else None
    return lone is not None and lone.source is Source.AXIS and size not in shape


def _is_pooled_away(input: Tensor, result: Tensor) -> bool:
    """A map that is pooled and then viewed as rows of channels is meant to have one pixel."""
    is_rows = result.ndim == 2 and resolve(result.shape[1]) == resolve(input.shape[1])
    is_open = all(isinstance(resolve(size), Poly) for size in input.shape[2:])
    return is_rows and is_open and any("pool" in operator_of(step) for step in history(input))


def _may_be_shift(input: Tensor, old: Shape, new: Shape) -> bool:
    if len(old) != len(new) or set(old) != set(new):
        return False
    swapped = [size for size, other in zip(old, new, strict=True) if size != other]
    sources = [{part.source for part in symbols_in(size)} for size in swapped]
    is_scores = input.ndim == 4 and old[:2] == new[:2] and all(s == {Source.AXIS} for s in sources)
    steps = [operator_of(origin) for origin in history(input)]
    return (
        is_scores
        or not _BEFORE_A_SHIFT.isdisjoint(steps[:1])
        or steps[:2] in _WITHIN_A_SHIFT
        or any("?" in str(size) for size in swapped)
    )
