"""Small changes to a call: random ones that tend to break it, and ones that simplify it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapecheck.executor.calls import Call, Operand
from shapecheck.executor.draw import DTYPES, NUMPY_DTYPES, Draw


def perturbed(call: Call, draw: Draw) -> Call:
    leaves = call.leaves()
    places = [place for place, leaf in enumerate(leaves) if type(leaf) in (Operand, int, bool)]
    if not places:
        return call
    place = draw.choice(places)
    leaf = leaves[place]
    if isinstance(leaf, Operand):
        leaves[place] = _perturbed_operand(leaf, draw)
    elif isinstance(leaf, bool):
        leaves[place] = not leaf
    else:
        leaves[place] = draw.one_of(leaf + 1, leaf + 1, leaf - 1, leaf + 3, -leaf - 1, 0, 1, -1)
    return call.with_leaves(leaves)


def _perturbed_operand(operand: Operand, draw: Draw) -> Operand:
    shape = list(operand.shape)
    change = draw.one_of("size", "size", "size", "grow", "drop", "swap", "dtype", "dtype", "layout")
    if change == "dtype":
        return operand.but(dtype=draw.dtype(NUMPY_DTYPES if operand.is_numpy else DTYPES))
    if change == "layout":
        return draw.relaid(operand)
    if change == "grow" or not shape:
        shape.insert(draw.integer(0, len(shape)), draw.size(1, 3))
        return operand.but(shape=tuple(shape))
    axis = draw.dim(len(shape))
    if change == "size":
        size = shape[axis]
        shape[axis] = draw.one_of(size + 1, size + 1, size + 2, 2 * size, max(size - 1, 1), 1, 1, 0)
    elif change == "drop":
        del shape[axis]
    else:
        shape[axis], shape[-1] = shape[-1], shape[axis]
    return operand.but(shape=tuple(shape))


def simplifications(call: Call) -> Iterator[Call]:
    """Calls that are each a step simpler than this one."""
    if call.source is None:
        for dropped in call.kwargs:
            yield Call(call.args, {k: v for k, v in call.kwargs.items() if k != dropped})
    operands = call.operands()
    if any(operand.ndim > 1 for operand in operands):
        rank = max(operand.ndim for operand in operands)
        yield call.mapped(lambda leaf: _without_first_axis(leaf, rank))
    for size in sorted({size for operand in operands for size in operand.shape if size > 2}):
        yield _resized(call, size, size - 1)
    leaves = call.leaves()
    for place, leaf in enumerate(leaves):
        for simpler in _simpler_operands(leaf) if isinstance(leaf, Operand) else ():
            yield call.with_leaves([*leaves[:place], simpler, *leaves[place + 1 :]])


def _simpler_operands(operand: Operand) -> Iterator[Operand]:
    if operand.spacing:
        yield operand.but(spacing=None)
    if operand.order:
        yield operand.but(order=None)
    if operand.dtype not in ("float32", "int64", "bool"):
        yield operand.but(dtype="int64" if "int" in operand.dtype else "float32")
    for axis, size in enumerate(operand.shape):
        before, after = operand.shape[:axis], operand.shape[axis + 1 :]
        yield operand.but(shape=(*before, *after))
        if size > 2:
            yield operand.but(shape=(*before, 2, *after))


def _without_first_axis(leaf: Any, rank: int) -> Any:
    is_highest = isinstance(leaf, Operand) and leaf.ndim == rank
    return leaf.but(shape=leaf.shape[1:]) if is_highest else leaf


def _resized(call: Call, old: int, new: int) -> Call:
    def resize(leaf: Any) -> Any:
        if isinstance(leaf, Operand):
            return leaf.but(shape=tuple(new if size == old else size for size in leaf.shape))
        return new if type(leaf) is int and leaf == old else leaf

    return call.mapped(resize)
