"""Subscripts, scatter and gather, and the other operators that take an index or a mask."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, FLOATS, NUMBERS, Draw

INDEX_DTYPES = ("int64", "int64", "int64", "int32")


def subscript(draw: Draw, shape: Sequence[int], is_numpy: bool = False) -> Any:
    """An index of any kind for a tensor or an array of this shape."""
    block = draw.shape(1, 2) if draw.chance(0.45) else None
    front = draw.integer(0, len(shape))
    items = _items(draw, shape[:front], block, is_numpy)
    if draw.chance(0.4):
        items += [..., *_items(draw, shape[draw.integer(front, len(shape)) :], block, is_numpy)]
    return items[0] if len(items) == 1 and draw.chance(0.8) else tuple(items)


def _items(
    draw: Draw, sizes: Sequence[int], block: tuple[int, ...] | None, is_numpy: bool
) -> list[Any]:
    items: list[Any] = []
    while sizes:
        size, taken = sizes[0], 1
        kinds = ["all", "slice", "slice", "int"] + ["tensor", "tensor", "list", "mask"] * bool(
            block
        )
        kind = draw.choice(kinds)
        if kind == "all":
            item: Any = slice(None)
        elif kind == "slice":
            start, stop = (draw.one_of(None, draw.integer(-size - 1, size + 1)) for _ in range(2))
            item = slice(start, stop, draw.one_of(None, None, 2, 3, -1 if is_numpy else 1))
        elif kind == "int":
            item = draw.dim(size)
        elif kind == "tensor":
            item = draw.index(draw.broadcastable(block or ()), size, INDEX_DTYPES, low=-size)
        elif kind == "list":
            places = [draw.dim(size) for _ in range(block[-1] if block else 1)]
            item = draw.one_of(places, places, [places], range(size))
        else:
            taken = draw.integer(1, min(2, len(sizes)))
            item = draw.mask(sizes[:taken])
        if isinstance(item, Operand) and is_numpy:
            item = item.but(is_numpy=True, spacing=None)
        items += [None, item] if draw.chance(0.12) else [item]
        sizes = sizes[taken:]
    return [*items, None] if draw.chance(0.1) else items


@samples("__getitem__")
def getitem(draw: Draw) -> Call:
    input = draw.tensor(None, DTYPES)
    return call(input, subscript(draw, input.shape))


@samples("__setitem__")
def setitem(draw: Draw) -> Call:
    input = draw.tensor(None, DTYPES)
    index = subscript(draw, input.shape)
    value = draw.tensor(draw.broadcastable(input.shape), draw.one_of(input.dtype, "float32"))
    return call(input, index, 1 if draw.chance(0.2) else value)


def _scatter_operands(draw: Draw, dtypes: Sequence[str]) -> tuple[Operand, int, Operand]:
    input = draw.tensor(draw.shape(0, 3), dtypes)
    dim = draw.dim(input.ndim)
    shape = [draw.size(1, size) for size in input.shape]
    if shape:
        shape[dim] = draw.size()
    return input, dim, draw.index(shape, input.shape[dim] if shape else 1, INDEX_DTYPES)


@samples("gather")
def gather(draw: Draw) -> Call:
    return call(*_scatter_operands(draw, DTYPES))


@samples("scatter scatter_add scatter_reduce")
def scatter(draw: Draw) -> Call:
    input, dim, index = _scatter_operands(draw, NUMBERS)
    source: Any = draw.tensor([size + draw.one_of(0, 0, 1) for size in index.shape], input.dtype)
    if draw.chance(0.3 if draw.op == "scatter" else 0.03):
        source = 2
    if draw.op == "scatter_reduce":
        mode = draw.one_of("sum", "prod", "mean", "amax", "amin", "max", "min", "add")
        return call(input, dim, index, source, mode, **draw.some(include_self=False))
    if draw.op == "scatter" and draw.chance(0.4):
        mode = draw.choice(("add", "multiply") * 4 + ("sum",))
        return call(input, dim, index, source, reduce=None if draw.chance(0.1) else mode)
    return call(input, dim, index, source)


@samples("take_along_dim")
def take_along_dim(draw: Draw) -> Call:
    input = draw.tensor(draw.shape(1, 3), DTYPES)
    dim = draw.dim(input.ndim)
    shape = [draw.one_of(size, size, 1) for size in input.shape]
    shape[dim] = draw.size()
    return call(input, draw.index(shape, input.shape[dim]), **draw.some(dim=dim))


@samples("index_select index_fill index_add index_copy index_reduce")
def by_vector(draw: Draw) -> Call:
    input = draw.tensor(draw.shape(0, 3), FLOATS if draw.op == "index_reduce" else DTYPES)
    dim, count = draw.dim(input.ndim), draw.size() if input.ndim else 1
    shape = list(input.shape)
    if shape:
        shape[dim] = count
    bound = input.shape[dim] if shape else 1
    index = draw.index(() if count == 1 and draw.chance() else (count,), bound, INDEX_DTYPES)
    source = draw.tensor(shape, input.dtype)
    rest: dict[str, list[Any]] = {
        "index_select": [],
        "index_fill": [1 if draw.chance() else draw.tensor((), input.dtype)],
        "index_reduce": [source, draw.one_of("prod", "mean", "amax", "amin", "sum")],
    }
    return call(input, dim, index, *rest.get(draw.op, [source]))


@samples("take put")
def by_flat_index(draw: Draw) -> Call:
    input = draw.tensor(None, DTYPES)
    index = draw.index(draw.shape(0, 2), input.numel, low=-input.numel)
    source = draw.tensor(draw.one_of(index.shape, (index.numel,)), input.dtype)
    return call(input, index) if draw.op == "take" else call(input, index, source)


@samples("index_put")
def index_put(draw: Draw) -> Call:
    input, block = draw.tensor(draw.shape(1), DTYPES), draw.shape(1, 2)
    count = draw.integer(1, input.ndim)
    indices = tuple(draw.index(block, size) for size in input.shape[:count])
    values = draw.tensor(draw.broadcastable((*block, *input.shape[count:])), input.dtype)
    return call(input, indices, values, **draw.some(accumulate=True))


@samples("masked_select masked_scatter")
def by_mask(draw: Draw) -> Call:
    shape = draw.shape()
    input = draw.tensor(draw.one_of(shape, draw.broadcastable(shape)), DTYPES)
    source = [draw.tensor((math.prod(shape),), input.dtype)] * (draw.op == "masked_scatter")
    return call(input, draw.mask(draw.broadcastable(shape)), *source)


@samples("select_scatter")
def select_scatter(draw: Draw) -> Call:
    input = draw.tensor(draw.shape(1), DTYPES)
    dim, shape = draw.dim(input.ndim), list(input.shape)
    index = draw.dim(shape.pop(dim))
    return call(input, draw.tensor(shape, DTYPES), dim, index)


@samples("slice_scatter")
def slice_scatter(draw: Draw) -> Call:
    input = draw.tensor(draw.shape(1), DTYPES)
    dim, shape = draw.dim(input.ndim), list(input.shape)
    start, end, step = draw.integer(-2, 2), draw.integer(-1, 6), draw.size(1, 2)
    shape[dim] = len(range(shape[dim])[start:end:step])
    return call(input, draw.tensor(shape, DTYPES), dim, start, end, step)


@samples("diagonal_scatter")
def diagonal_scatter(draw: Draw) -> Call:
    input, offset = draw.tensor(draw.shape(2), DTYPES), draw.integer(0, 1)
    length = min(input.shape[0], input.shape[1] - offset)
    return call(input, draw.tensor((*input.shape[2:], length), DTYPES), offset)


@samples("as_strided_scatter")
def as_strided_scatter(draw: Draw) -> Call:
    source = draw.tensor(draw.shape(0, 2), contiguous=True)
    input = draw.tensor((40,), contiguous=True)
    return call(input, source, source.shape, source.strides(source.shape))
