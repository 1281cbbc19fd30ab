"""Views, and their copying and mutating twins."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import torch

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw


def _tensor(draw: Draw, min_rank: int = 0, max_rank: int = 4) -> Operand:
    shape = draw.shape(min_rank, max_rank)
    return draw.index(shape, 9) if draw.chance(0.2) else draw.tensor(shape, DTYPES)


def _spread(draw: Draw, values: Sequence[int]) -> list[Any]:
    """A method takes its sizes one by one, too."""
    return list(values) if draw.is_method and values and draw.chance(0.7) else [tuple(values)]


def _regrouped(draw: Draw, shape: Sequence[int]) -> list[int]:
    """The same number of elements, mostly by merging and splitting neighbours."""
    factors: list[int] = []
    for size in shape:
        factors += [2, size // 2] if size > 2 and size % 2 == 0 else [size]
    if draw.chance(0.15):
        draw.random.shuffle(factors)
    sizes: list[int] = []
    for factor in factors:
        if sizes and draw.chance(0.4):
            sizes[-1] *= factor
        else:
            sizes += [1, factor] if draw.chance(0.1) else [factor]
    return sizes


def _with_placeholder(draw: Draw, sizes: list[int]) -> list[int]:
    if sizes and draw.chance():
        sizes[draw.dim(len(sizes))] = -1
    return sizes


@samples("Tensor.view reshape torch.view_copy")
def view(draw: Draw) -> Call:
    input = _tensor(draw)
    input = draw.relaid(input) if draw.chance() else input
    if "view" in draw.op and draw.chance(0.1):
        return call(input, draw.torch_dtype())
    return call(input, *_spread(draw, _with_placeholder(draw, _regrouped(draw, input.shape))))


@samples("Tensor.view_as Tensor.reshape_as resize_as_")
def view_as(draw: Draw) -> Call:
    input = _tensor(draw)
    return call(input, draw.tensor(_regrouped(draw, input.shape), input.dtype))


@samples("Tensor.resize_")
def resize(draw: Draw) -> Call:
    input = _tensor(draw)
    return call(input, *_spread(draw, draw.one_of(input.shape, draw.shape())))


@samples("Tensor.set_")
def set_storage(draw: Draw) -> Call:
    return call(draw.tensor(), draw.tensor()) if draw.chance(0.8) else call(draw.tensor())


@samples("flatten")
def flatten(draw: Draw) -> Call:
    input = _tensor(draw)
    rank = max(input.ndim, 1)
    ends = sorted(draw.integer(0, rank - 1) for _ in range(2))
    return call(input, *(end - rank * draw.chance() for end in ends[: draw.integer(0, 2)]))


@samples("unflatten")
def unflatten(draw: Draw) -> Call:
    shape, parts = list(draw.shape(1, 3)), draw.shape(1, 3)
    dim = draw.dim(len(shape))
    shape[dim] = math.prod(parts)
    return call(draw.tensor(shape, DTYPES), dim, tuple(_with_placeholder(draw, list(parts))))


@samples("ravel adjoint Tensor.T Tensor.mT Tensor.mH torch.alias_copy")
def alone(draw: Draw) -> Call:
    return call(_tensor(draw))


@samples("t Tensor.H torch.t_copy")
def matrix(draw: Draw) -> Call:
    return call(_tensor(draw, 0, 2))


@samples("Tensor.contiguous")
def contiguous(draw: Draw) -> Call:
    formats = {4: torch.channels_last, 5: torch.channels_last_3d}
    input = _tensor(draw, 0, 5)
    return call(input, **draw.some(memory_format=formats.get(input.ndim, torch.contiguous_format)))


@samples("permute torch.permute_copy")
def permute(draw: Draw) -> Call:
    input = _tensor(draw)
    return call(input, *_spread(draw, draw.dims(input.ndim, input.ndim)))


@samples("transpose swapaxes swapdims torch.transpose_copy")
def transpose(draw: Draw) -> Call:
    input = _tensor(draw)
    count = 3 if draw.op == "transpose" and draw.chance(0.05) else 2
    return call(input, *(draw.dim(input.ndim) for _ in range(count)))


@samples("movedim moveaxis")
def movedim(draw: Draw) -> Call:
    input = _tensor(draw)
    if draw.chance():
        return call(input, draw.dim(input.ndim), draw.dim(input.ndim))
    source = draw.dims(input.ndim)
    return call(input, source, draw.dims(input.ndim, len(source)))


@samples("unsqueeze torch.unsqueeze_copy")
def unsqueeze(draw: Draw) -> Call:
    input = _tensor(draw)
    return call(input, draw.dim(input.ndim + 1))


@samples("squeeze torch.squeeze_copy")
def squeeze(draw: Draw) -> Call:
    input = draw.tensor(draw.sizes(draw.integer(0, 4), high=3), DTYPES)
    choices: list[list[Any]] = [[], [draw.dim(input.ndim)], [draw.dims(input.ndim)]]
    return call(input, *draw.choice(choices))


@samples("Tensor.expand broadcast_to torch.expand_copy")
def expand(draw: Draw) -> Call:
    shape = list(draw.shape())
    own = draw.broadcastable(shape)
    for axis in range(-len(own), 0):
        shape[axis] = -1 if draw.chance(0.25) else shape[axis]
    input = draw.index(own, 9) if draw.chance(0.2) else draw.tensor(own, DTYPES)
    return call(input, *_spread(draw, shape))


@samples("Tensor.expand_as")
def expand_as(draw: Draw) -> Call:
    other = _tensor(draw)
    return call(draw.tensor(draw.broadcastable(other.shape), DTYPES), other)


@samples("narrow narrow_copy")
def narrow(draw: Draw) -> Call:
    input = _tensor(draw, 1)
    dim = draw.dim(input.ndim)
    start = draw.integer(0, input.shape[dim] - 1)
    length = draw.integer(1, input.shape[dim] - start)
    if draw.op == "narrow" and draw.chance(0.1):
        return call(input, dim, draw.literal(start), length)
    return call(input, dim, start - input.shape[dim] * draw.chance(0.3), length)


@samples("select torch.select_copy")
def select(draw: Draw) -> Call:
    input = _tensor(draw, 1)
    dim = draw.dim(input.ndim)
    return call(input, dim, draw.dim(input.shape[dim]))


@samples("Tensor.unfold torch.unfold_copy")
def unfold(draw: Draw) -> Call:
    input = _tensor(draw)
    dim = draw.dim(input.ndim)
    return call(input, dim, draw.size(1, input.shape[dim] if input.ndim else 1), draw.size(1, 3))


@samples("diagonal torch.diagonal_copy torch.linalg.diagonal")
def diagonal(draw: Draw) -> Call:
    input = _tensor(draw, 2)
    dim1, dim2 = draw.dims(input.ndim, 2)
    axes = {"dim1": dim1, "dim2": dim2} if draw.chance() else {}
    return call(input, **draw.some(offset=draw.integer(-3, 3)), **axes)


@samples("as_strided torch.as_strided_copy")
def as_strided(draw: Draw) -> Call:
    shape = draw.shape(0, 3)
    input = draw.tensor((80,), DTYPES, contiguous=True)
    return call(input, shape, draw.sizes(len(shape), 0), **draw.some(storage_offset=2))
