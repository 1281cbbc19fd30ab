"""The shape that is left when axes are reduced, also for unknown ranks and unknown dims."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.along import replace_axis, size_along
from shapecheck.rules.require import axes_of, axis_of, require
from shapecheck.tensors.dtypes import INT64
from shapecheck.tensors.facts import either, equal, exceeds
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Dims, Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

Axis = int | Unknown
Axes = int | Unknown | Sequence[int | Unknown | Many] | None
Flag = bool | Unknown


class ValuesAndIndices(NamedTuple):
    values: Tensor
    indices: Tensor


def with_indices(values: Tensor) -> ValuesAndIndices:
    return ValuesAndIndices(values, values.new(dtype=INT64, layout=values.layout))


def _may_be_scalar(tensor: Tensor, dim: Axis) -> bool:
    """These operators, unlike most, take dim 0 or -1 of a tensor that has no axes."""
    return not tensor.known_tail and (isinstance(dim, Unknown) or dim in (0, -1))


def length_along(tensor: Tensor, dim: Axis) -> Size:
    """Require that the axis exists, and give its size."""
    if tensor.rank == 0 and isinstance(dim, int):
        axis_of(tensor, dim)
    if _may_be_scalar(tensor, dim):
        return 1 if tensor.rank == 0 else opaque()
    return size_along(tensor, dim)


def resized(tensor: Tensor, dim: Axis, size: Size) -> Dims:
    """The shape with another size along `dim`."""
    if _may_be_scalar(tensor, dim) and not exceeds(size, 1):
        return () if tensor.rank == 0 else (Lead(),)
    return replace_axis(tensor, dim, size)


def reduced(tensor: Tensor, dim: Axes, keepdim: Flag = False, needs_element: bool = False) -> Dims:
    """The shape after a reduction. No dim, or an empty list of them, stands for all axes."""
    listed = [dim] if isinstance(dim, int | Unknown) else list(dim or ())
    known = [item for item in listed if isinstance(item, int)]
    if len(known) < len(listed):
        if keepdim is True and tensor.rank is not None:
            return tuple(either(size, 1) for size in tensor.shape)
        return _without_unknown_axes(tensor, listed, keepdim)
    if tensor.rank is not None:
        axes = axes_of(tensor, known) if known else range(tensor.ndim)
    elif not known:
        return () if keepdim is False else (Lead(),)
    elif len(known) == 1 and _may_be_scalar(tensor, known[0]):
        return (Lead(),)
    elif max(known) < 0:
        length_along(tensor, min(known))
        axes = [len(tensor.dims) + item for item in known]
    elif len(known) == 1 and not isinstance(keepdim, Unknown):
        return replace_axis(tensor, known[0], *[1] * keepdim)
    else:
        return (Lead(), *(() if min(known) < 0 else tensor.known_tail[max(known) + 1 :]))
    dims = tensor.dims
    if needs_element:
        _require_elements(tensor, [dims[axis] for axis in axes if dims])
    if keepdim is True:
        return tuple(1 if axis in axes else size for axis, size in enumerate(dims))
    if keepdim is False:
        return tuple(size for axis, size in enumerate(dims) if axis not in axes)
    return (Lead(), *dims[max(axes, default=0) + 1 :])


def _without_unknown_axes(tensor: Tensor, listed: Sequence[object], keepdim: Flag) -> Dims:
    is_counted = all(isinstance(item, int) or _is_number(item) for item in listed)
    if is_counted and keepdim is False and tensor.rank is not None:
        least = int(all(equal(size, 0) is False for size in tensor.shape))
        return tuple(opaque(least) for _ in range(tensor.rank - len(listed)))
    return (Lead(),)


def _is_number(item: object) -> bool:
    return isinstance(item, Unknown) and item.is_number


def _require_elements(tensor: Tensor, sizes: Sequence[Size | Lead]) -> None:
    require(
        0 not in sizes,
        codes.SIZE_MISMATCH,
        lambda: f"{tensor} has no element to choose along the axes that are reduced",
    )
