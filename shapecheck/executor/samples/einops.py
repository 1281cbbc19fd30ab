"""The functions and layers of einops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from shapecheck.executor.calls import Call, Operand, call, program
from shapecheck.executor.catalog import programs, samples
from shapecheck.executor.draw import NUMPY_DTYPES, Draw
from shapecheck.executor.samples.einsum import contraction

_NAMES = ("b", "heads", "n", "d", "w1")
_DTYPES = ("float32", "float32", "float32", "float64", "int64", "int32", "bool")
_REDUCTIONS = ("min", "max", "sum", "mean", "prod", "any", "all")


@dataclass
class _Transform:
    pattern: str
    shape: list[int]
    lengths: dict[str, int]


def _tensor(draw: Draw, shape: Sequence[int], is_numpy: bool = False) -> Operand:
    return draw.array(shape, NUMPY_DTYPES) if is_numpy else draw.tensor(shape, _DTYPES)


def _grouped(draw: Draw, axes: Sequence[str]) -> list[list[str]]:
    groups: list[list[str]] = []
    for axis in axes:
        if groups and draw.chance(0.35):
            groups[-1].append(axis)
        else:
            groups.append([axis])
    if draw.chance(0.15):
        groups.insert(draw.integer(0, len(groups)), [])
    return groups


def _side(groups: Sequence[Sequence[str]]) -> str:
    return " ".join(g[0] if len(g) == 1 else f"({' '.join(g)})" if g else "1" for g in groups)


def _transform(draw: Draw, operation: str) -> _Transform:
    axes = list(_NAMES[: draw.integer(1, 5)])
    sizes = {axis: draw.size(1, 4) for axis in _NAMES} | {"2": 2, "extra": draw.size(1, 3)}
    left = _grouped(draw, axes + ["2"] * (operation == "reduce" and draw.chance(0.2)))
    shape = [math.prod(sizes[axis] for axis in group) for group in left]
    given = [axis for group in left for axis in group[draw.chance(0.8) :] if axis != "2"]
    if draw.chance(0.35):
        place = draw.integer(0, len(left))
        left.insert(place, ["..."])
        shape[place:place] = draw.shape(0, 2)
        axes.insert(place, "...")
    if draw.chance(0.7):
        draw.random.shuffle(axes)
    if operation == "reduce":
        axes = [axis for axis in axes if draw.chance(0.6)]
    elif operation == "repeat" or draw.chance(0.03):
        axes.insert(draw.integer(0, len(axes)), draw.one_of("extra", "extra", "2"))
        given += ["extra"] * ("extra" in axes)
    pattern = f"{_side(left)} -> {_side(_grouped(draw, axes))}"
    return _Transform(pattern, shape, {axis: sizes[axis] for axis in given if draw.chance(0.97)})


@samples("einops.rearrange einops.repeat einops.reduce")
def transform(draw: Draw) -> Call:
    drawn, is_numpy = _transform(draw, draw.op), draw.chance(0.15)
    given: object = _tensor(draw, drawn.shape, is_numpy)
    if drawn.shape and draw.chance(0.15):
        given = [_tensor(draw, drawn.shape[1:], is_numpy)] * drawn.shape[0]
    reduction = [draw.choice(_REDUCTIONS)] * (draw.op == "reduce")
    return call(given, drawn.pattern, *reduction, **drawn.lengths)


@programs("einops.layers.torch.Rearrange einops.layers.torch.Reduce")
def layer(draw: Draw) -> Call:
    drawn = _transform(draw, draw.op.lower())
    arguments = [repr(drawn.pattern), *(f"{name}={name}" for name in drawn.lengths)]
    if draw.op == "Reduce":
        arguments.insert(1, repr(draw.choice(_REDUCTIONS[:4])))
    source = (
        f"from einops.layers.torch import {draw.op}\nout = {draw.op}({', '.join(arguments)})(x)"
    )
    return program(source, x=_tensor(draw, drawn.shape), **drawn.lengths)


@samples("einops.einsum")
def einsum(draw: Draw) -> Call:
    terms, output, operands = contraction(draw)
    pattern = f"{', '.join(map(' '.join, terms))} -> {' '.join(output)}"
    return call(*operands, pattern.replace("b", "batch"))


@samples("einops.pack einops.unpack")
def packing(draw: Draw) -> Call:
    before, after, is_numpy = draw.shape(0, 2), draw.shape(0, 1), draw.chance(0.15)
    pattern = " ".join([*_NAMES[: len(before)], "*", *_NAMES[2 : 2 + len(after)]])
    shapes = [draw.shape(0, 2) for _ in range(draw.integer(1, 3))]
    if draw.op == "pack":
        return call([_tensor(draw, before + shape + after, is_numpy) for shape in shapes], pattern)
    packed = _tensor(draw, (*before, sum(map(math.prod, shapes)), *after), is_numpy)
    if draw.chance(0.2):
        shapes[0] = (-1, *shapes[0][1:])
    return call(packed, shapes, pattern)


@samples("einops.parse_shape")
def parse_shape(draw: Draw) -> Call:
    shape = draw.shape(1, 4)
    names = [draw.one_of(name, "_", str(size)) for name, size in zip(_NAMES, shape, strict=False)]
    if draw.chance(0.3):
        place = draw.integer(0, len(names))
        names[place : place + draw.integer(0, 2)] = ["..."]
    return call(_tensor(draw, shape, draw.chance(0.15)), " ".join(names))
