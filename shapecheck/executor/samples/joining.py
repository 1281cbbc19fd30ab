"""Concatenation and stacking."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.executor.calls import Call, Operand, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw


def alike(draw: Draw, shape: Sequence[int], dim: int | None) -> list[Operand]:
    """Tensors that differ at most along `dim`, often in one layout and dtype."""
    model = draw.tensor(shape, DTYPES)
    tensors = []
    for _ in range(draw.integer(1, 3)):
        sizes = list(shape)
        if dim is not None:
            sizes[dim] = draw.size()
        is_alike = draw.chance(0.7)
        tensors.append(model.but(shape=tuple(sizes)) if is_alike else draw.tensor(sizes, DTYPES))
    return tensors


@samples("torch.cat torch.concat torch.concatenate")
def cat(draw: Draw) -> Call:
    shape = draw.shape(1, 5)
    dim = draw.dim(len(shape))
    tensors = alike(draw, shape, dim)
    if draw.chance(0.1):
        tensors.insert(draw.integer(0, len(tensors)), draw.tensor((0,)))
    return call(tensors, dim) if draw.chance() else call(tuple(tensors), dim=dim)


@samples("torch.stack")
def stack(draw: Draw) -> Call:
    shape = draw.shape(0, 5)
    return call(alike(draw, shape, None), draw.dim(len(shape) + 1))


@samples("torch.hstack torch.vstack torch.row_stack torch.dstack torch.column_stack")
def stack_along_fixed_axis(draw: Draw) -> Call:
    shape = draw.shape(0, 4)
    dim = {"hstack": 1, "column_stack": 1, "dstack": 2}.get(draw.op, 0)
    return call(alike(draw, shape, dim if len(shape) > max(dim, 1) else None))


@samples("torch.nn.utils.rnn.pad_sequence")
def pad_sequence(draw: Draw) -> Call:
    return call(alike(draw, draw.shape(1, 3), 0), **draw.some(batch_first=True, padding_value=1.0))
