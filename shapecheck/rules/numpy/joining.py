"""Joining and splitting."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from shapecheck.rules.along import replace_axis, size_along
from shapecheck.rules.numpy.arrays import (
    converted,
    copied_layout,
    like_torch,
    new_array,
    numpy_rule,
    unknown_array,
)
from shapecheck.rules.numpy.dtypes import as_dtype
from shapecheck.rules.numpy.indexing import getitem
from shapecheck.rules.numpy.shaping import ravel
from shapecheck.rules.require import axis_of
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.elementwise import Scalar
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, UndecidedError

MAX_PIECES = 64


def _joined(name: str, arrays: object, dtype: object, *axis: object) -> Tensor:
    result = as_dtype(dtype, converted(arrays).dtype)
    if not isinstance(arrays, tuple | list):
        return unknown_array(result)
    parts = [_run_of_arrays(item) if isinstance(item, Many) else converted(item) for item in arrays]
    each = [converted(part.element()) if isinstance(part, Many) else part for part in parts]
    return new_array(like_torch(name, result, parts, *axis).dims, result, copied_layout(*each))


def _run_of_arrays(run: Many) -> Many:
    return Many(lambda: converted(run.element()))


def _register(name: str) -> None:
    @numpy_rule(f"np.{name}")
    def stack_along(tup: object, *, dtype: object = None) -> Tensor:
        result = _joined(f"torch.{name}", tup, dtype)
        return result.new(layout=OPAQUE) if name == "column_stack" else result


for _name in ("hstack", "vstack", "dstack", "column_stack"):
    _register(_name)


@numpy_rule("np.stack")
def stack(arrays: object, axis: object = 0, *, dtype: object = None) -> Tensor:
    return _joined("torch.stack", arrays, dtype, axis)


@numpy_rule("np.concatenate")
def concatenate(arrays: object, axis: object = 0, *, dtype: object = None) -> Tensor:
    if axis is None:
        return new_array((opaque(least=0),), as_dtype(dtype, converted(arrays).dtype))
    return _joined("torch.cat", arrays, dtype, axis)


@numpy_rule("np.append")
def append(arr: object, values: object, axis: object = None) -> Tensor:
    parts = [converted(arr), converted(values)]
    return concatenate(list(map(ravel, parts))) if axis is None else concatenate(parts, axis)


@numpy_rule("np.split np.array_split")
def split(ary: Tensor, indices_or_sections: int | Sequence[Size], axis: int = 0) -> list[object]:
    if not ary.is_numpy:
        raise UndecidedError
    if isinstance(indices_or_sections, int):
        count, length = indices_or_sections, size_along(ary, axis)
        if not 0 < count <= MAX_PIECES:
            raise UndecidedError
        sizes = [(length + count - 1 - place) // count for place in range(count)]
        return [ary.new(replace_axis(ary, axis, size), layout=OPAQUE) for size in sizes]
    whole = (slice(None),) * axis_of(ary, axis)
    ends = [None, *indices_or_sections, None]
    return [getitem(ary, (*whole, slice(*pair))) for pair in itertools.pairwise(ends)]


@numpy_rule("np.delete")
def delete(arr: object, obj: object, axis: int | None = None) -> Tensor:
    array = ravel(converted(arr)) if axis is None else converted(arr)
    left = size_along(array, axis or 0) - 1 if type(obj) is int else opaque(least=0)
    return array.new(replace_axis(array, axis or 0, left), layout=OPAQUE)


@numpy_rule("np.insert")
def insert(arr: object, obj: object, values: object, axis: int | None = None) -> Tensor:
    array = ravel(converted(arr)) if axis is None else converted(arr)
    is_single = isinstance(obj, Scalar) and isinstance(values, Scalar)
    length = size_along(array, axis or 0) + (1 if is_single else opaque(least=0))
    return array.new(replace_axis(array, axis or 0, length), layout=OPAQUE)


@numpy_rule("np.setdiff1d np.intersect1d np.union1d")
def set_operation(ar1: object, ar2: object) -> Tensor:
    dtype = converted(ar1).dtype
    return new_array((opaque(least=0),), dtype if converted(ar2).dtype is dtype else ANY_DTYPE)
