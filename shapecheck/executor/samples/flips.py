"""Flipping, rolling and rotating."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw


@samples("flip")
def flip(draw: Draw) -> Call:
    tensor = draw.tensor(dtype=DTYPES)
    dims = draw.dims(tensor.ndim)
    if draw.is_method and draw.chance():
        return call(tensor, *dims)
    return call(tensor, dims) if draw.chance() else call(tensor, dims=dims)


@samples("fliplr flipud")
def flip_fixed_axis(draw: Draw) -> Call:
    return call(draw.tensor(draw.shape(2, 4), DTYPES))


@samples("roll")
def roll(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(1, 5), DTYPES)
    dims = draw.dims(tensor.ndim)
    shifts = tuple(draw.integer(-3, 3) for _ in dims)
    return draw.one_of(
        call(tensor, shifts[0]), call(tensor, shifts[0], dims[0]), call(tensor, shifts, dims=dims)
    )


@samples("rot90")
def rot90(draw: Draw) -> Call:
    tensor = draw.tensor(draw.shape(2, 4), DTYPES)
    return call(tensor, **draw.some(k=draw.integer(-4, 4), dims=draw.dims(tensor.ndim, 2)))
