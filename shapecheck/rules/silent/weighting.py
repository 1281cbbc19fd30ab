"""Weights that add up to 1 along one axis, in a product that sums along another.

On the right of a product they are transition probabilities, whose rows are summed on purpose.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.einsum import ELLIPSIS, parse_equation
from shapecheck.rules.require import ViolationError, warn
from shapecheck.tensors.facts import equal
from shapecheck.tensors.marks import Softmax
from shapecheck.tensors.tensor import Tensor


def check_matmul(name: str, args: Sequence[Any], result: Any) -> None:
    if len(args) < 2 or type(args[0]) is not Tensor or type(args[1]) is not Tensor:
        return
    left, right = args[:2]
    if len(right.known_tail) < 2:
        return
    if softmax := _softmax_of(left):
        is_shared = softmax.axis < -2 and len(right.known_tail) >= -softmax.axis
        _check(left, softmax, [-1], is_shared, right.is_registered)


def check_einsum(name: str, args: Sequence[Any], result: Any) -> None:
    operands = args[1] if len(args) == 2 and isinstance(args[1], tuple | list) else args[1:]
    if len(operands) != 2 or type(args[0]) is not str:
        return
    if any(type(operand) is not Tensor for operand in operands):
        return
    equation = parse_equation(args[0])
    for place, (weights, term) in enumerate(zip(operands, equation.inputs, strict=True)):
        softmax = _softmax_of(weights)
        if softmax is None or len(term) < 3 or ELLIPSIS in term[softmax.axis :]:
            continue
        if ELLIPSIS in term[1:]:
            continue
        other = equation.inputs[1 - place]
        summed = [
            axis
            for axis, label in enumerate(term, -len(term))
            if label != ELLIPSIS and label not in equation.output
        ]
        is_shared = term[softmax.axis] in other
        if place == 1 and not (is_shared or softmax.is_choice):
            continue
        if any(term[axis] in other for axis in summed):
            _check(weights, softmax, summed, is_shared, operands[1 - place].is_registered)


def _softmax_of(tensor: Tensor) -> Softmax | None:
    softmax = tensor.marks and tensor.marks.softmax
    return softmax if softmax and len(tensor.known_tail) >= max(2, -softmax.axis) else None


def _check(
    weights: Tensor, softmax: Softmax, summed: list[int], is_shared: bool, meets_table: bool
) -> None:
    """Items that are softly assigned to slots are summed along the other axis too. But the slots
    are not as many as the items, and are no axis of the other operand. A learned table may mix
    the heads, unless the weights are a choice among its rows."""
    sizes = weights.known_tail
    if softmax.axis in summed or equal(sizes[summed[-1]], 1) or equal(sizes[softmax.axis], 1):
        return
    is_square = any(equal(sizes[softmax.axis], sizes[axis]) for axis in summed)
    is_attention = softmax.of_scores and (is_square or is_shared)
    if softmax.is_choice if meets_table else is_attention:
        own, wanted = (axis + (weights.rank or 0) for axis in (softmax.axis, summed[-1]))
        message = (
            f"softmax runs over dim {own}, but the product that takes {weights} "
            f"sums over dim {wanted}, along which the weights do not add up to 1"
        )
        advice = f"use dim={wanted}"
        warn(ViolationError(codes.UNSUMMED_SOFTMAX, message, advice, earlier_site=softmax.site))
