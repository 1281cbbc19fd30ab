"""`einsum` and `parse_shape`, whose patterns name axes without splitting or merging them."""

from __future__ import annotations

from functools import lru_cache

from shapecheck.rules.einops.operands import christen, matched
from shapecheck.rules.einops.patterns import (
    Anonymous,
    Side,
    parse_side,
    refuse_pattern,
    require_distinct,
    show_group,
    split_at_arrow,
)
from shapecheck.rules.einsum import ELLIPSIS, Equation, Term, checked_equation, contract, operand_of
from shapecheck.rules.registry import rule
from shapecheck.tensors.facts import agree
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import UndecidedError


@rule("einops.einsum")
def einsum(*tensors_and_pattern: object) -> Tensor:
    *tensors, pattern = tensors_and_pattern or (None,)
    if not isinstance(pattern, str):
        raise UndecidedError
    equation = _parse_contraction(pattern)
    result = contract(equation, [operand_of(tensor) for tensor in tensors])
    for size, name in zip(result.known_tail[::-1], equation.output[::-1], strict=False):
        if name == ELLIPSIS:
            break
        christen(size, name)
    return result


@rule("einops.parse_shape")
def parse_shape(x: Tensor, pattern: str) -> dict[str, Size]:
    side = _parse_names(pattern)
    groups = [item for item in side if not isinstance(item, str)]
    if (ELLIPSIS,) in groups:
        raise UndecidedError
    before, _, after = matched(x, side, pattern)
    sizes = {}
    for group, size in zip(groups, (*before, *after), strict=True):
        if len(group) > 1:
            refuse_pattern(pattern, f"parse_shape cannot split `{show_group(group)}`")
        axis = group[0] if group else Anonymous(1)
        if isinstance(axis, str):
            christen(size, axis)
            sizes[axis] = size
        elif not agree(size, axis.length):
            refuse_pattern(pattern, f"it expects {axis} where {x} has {show_size(size)}")
    return {name: size for name, size in sizes.items() if name != "_"}


@lru_cache(maxsize=1024)
def _parse_names(text: str) -> Side:
    side = parse_side(text, text)
    require_distinct(side, text)
    return side


@lru_cache(maxsize=1024)
def _parse_contraction(text: str) -> Equation:
    left, right = split_at_arrow(text)
    inputs = tuple(_parse_term(side, text) for side in left.split(","))
    return checked_equation(text, inputs, _parse_term(right, text))


def _parse_term(side: str, text: str) -> Term:
    term = []
    for item in parse_side(side, text):
        if item == (ELLIPSIS,):
            raise UndecidedError  # einops takes this for the name of one axis
        if isinstance(item, str):
            term.append(item)
        elif len(item) == 1 and isinstance(item[0], str):
            term.append(item[0])
        else:
            refuse_pattern(text, f"einsum takes only plain names, not `{show_group(item)}`")
    return tuple(term)
