"""Finite differences, and integration by the trapezoidal rule."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.along import place_of, replace_axis, size_along
from shapecheck.rules.broadcasting import broadcast
from shapecheck.rules.joining import cat
from shapecheck.rules.registry import rule
from shapecheck.rules.require import axes_of, axis_of, require, require_kind
from shapecheck.tensors.dtypes import ANY_DTYPE, Kind, promote
from shapecheck.tensors.elementwise import Scalar, to_floating
from shapecheck.tensors.facts import agree, at_most, equal, fits, maximum
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque, symbols_in
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError, Unknown


@rule("diff")
def diff(
    input: Tensor,
    n: Size = 1,
    dim: int = -1,
    prepend: Tensor | Unknown | None = None,
    append: Tensor | Unknown | None = None,
) -> Tensor:
    if n == 0:
        return input.new(layout=OPAQUE)
    place_of(input, dim)
    require(at_most(0, n), codes.INVALID_ARGUMENT, lambda: "n must not be negative")
    if isinstance(prepend, Unknown) or isinstance(append, Unknown):
        raise UndecidedError
    parts = [part for part in (prepend, input, append) if part is not None]
    whole = cat(parts, dim) if len(parts) > 1 else input
    length = maximum(size_along(whole, dim) - n, 0)
    return whole.new(replace_axis(whole, dim, length), layout=OPAQUE)


@rule("torch.gradient")
def gradient(
    input: Tensor,
    *,
    spacing: object = None,
    dim: int | Sequence[int] | None = None,
    edge_order: int = 1,
) -> tuple[Tensor, ...]:
    require(edge_order in (1, 2), codes.INVALID_ARGUMENT, lambda: "edge_order must be 1 or 2")
    axes = range(input.ndim) if dim is None else axes_of(input, dim)
    require(
        all(fits(edge_order + 1, size_along(input, axis)) for axis in axes),
        codes.SIZE_MISMATCH,
        lambda: f"{input} needs at least {edge_order + 1} elements along each axis differentiated",
    )
    steps = spacing if isinstance(spacing, tuple | list) else [spacing] * len(axes)
    if any(isinstance(step, Many) for step in steps):
        steps = [Unknown()] * len(axes)
    require(
        len(steps) == len(axes),
        codes.INVALID_ARGUMENT,
        lambda: f"spacing must have one entry for each of the {len(axes)} axes differentiated",
    )
    return tuple(_derivative(input, axis, step) for axis, step in zip(axes, steps, strict=True))


@rule("torch.cumulative_trapezoid")
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Scalar = 1, dim: int = -1
) -> Tensor:
    """The area over each interval, which `trapezoid` then sums."""
    axis = place_of(y, dim)
    require_kind(y, Kind.INTEGER, Kind.FLOAT, Kind.COMPLEX)
    areas = _intervals(y, dim)
    if x is None:
        return areas.new(dtype=to_floating(y.dtype), layout=OPAQUE)
    if x.ndim == 1:
        require(
            agree(x.shape[0], size_along(y, dim)),
            codes.SIZE_MISMATCH,
            lambda: f"{x} must have one place for each sample along dim {dim} of {y}",
        )
    elif x.ndim == 0 or axis is None or y.rank is None:
        raise UndecidedError
    else:
        widths = _intervals(x.new((1,) * (y.ndim - x.ndim) + x.shape), axis)
        if widths.shape != areas.shape and any(map(symbols_in, widths.shape + areas.shape)):
            raise UndecidedError  # two samples make one interval, which broadcasts
        areas = areas.new(broadcast(areas, widths))
    return areas.new(dtype=to_floating(promote(y.dtype, x.dtype)), layout=OPAQUE)


@rule("torch.trapezoid torch.trapz")
def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: Scalar = 1, dim: int = -1) -> Tensor:
    if equal(size_along(y, dim), 0) is not False:
        return y.new(replace_axis(y, dim), ANY_DTYPE, OPAQUE)
    areas = cumulative_trapezoid(y, x, dim=dim)
    axis = dim if y.rank is None else axis_of(y, dim)
    return areas.new(replace_axis(areas, axis), layout=OPAQUE)


def _derivative(tensor: Tensor, axis: int, step: object) -> Tensor:
    """Coordinates that do not fit the axis are not always refused, and then change its size."""
    if step is None or isinstance(step, int | float):
        return tensor.new(dtype=to_floating(tensor.dtype), layout=OPAQUE)
    does_fit = isinstance(step, Tensor) and step.dims == (tensor.shape[axis],)
    return tensor.new(None if does_fit else replace_axis(tensor, axis, opaque()), ANY_DTYPE, OPAQUE)


def _intervals(tensor: Tensor, dim: int) -> Tensor:
    return tensor.new(replace_axis(tensor, dim, maximum(size_along(tensor, dim) - 1, 0)))
