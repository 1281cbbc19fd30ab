"""Tensors made from Python sequences, NumPy arrays and other tensors."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.rules.conversions import converted
from shapecheck.rules.creation.arguments import (
    LEGACY_TYPES,
    as_dims,
    chosen_dtype,
    is_one_size,
    require_differentiable,
)
from shapecheck.rules.creation.nested import describe_nested
from shapecheck.rules.elementwise.operands import contiguous_if_all_are
from shapecheck.rules.registry import rule
from shapecheck.tensors.dtypes import INT32, INT64, DType
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, TorchSize, unknown_tensor
from shapecheck.tensors.unknowns import Many, Unknown


def from_data(data: object, dtype: DType | None, copy: bool) -> Tensor:
    if isinstance(data, Unknown) and not data.is_number:
        return unknown_tensor(dtype or data.cast_to)
    if isinstance(data, Tensor):
        result = converted(data, dtype, copy=copy)
        if data.is_numpy:
            result.layout = contiguous_if_all_are(data)
        return result
    nested = describe_nested(data)
    dtype = dtype or nested.dtype
    values = nested.values if dtype in (INT64, INT32) else None
    if isinstance(data, tuple | list) or nested.rank is not None:
        return Tensor(nested.dims, dtype, values=values)
    return unknown_tensor(dtype)


@rule("torch.tensor")
def tensor(data: object, *, dtype: object = None, requires_grad: object = False) -> Tensor:
    result = from_data(data, None if dtype is None else chosen_dtype(dtype), copy=True)
    return require_differentiable(result, requires_grad)


@rule("torch.as_tensor")
def as_tensor(data: object, dtype: object = None, device: object = None) -> Tensor:
    return from_data(data, None if dtype is None else chosen_dtype(dtype), copy=False)


@rule("torch.asarray")
def asarray(obj: object, *, dtype: object = None, copy: object = None) -> Tensor:
    return as_tensor(obj, dtype)


@rule("Tensor.new_tensor")
def new_tensor(input: Tensor, data: object, *, dtype: object = None) -> Tensor:
    return from_data(data, chosen_dtype(dtype, input.dtype), copy=True)


def from_sizes_or_data(args: Sequence[object], dtype: DType) -> Tensor:
    """The old constructors read integers and a `torch.Size` as a shape, and all else as data."""
    if not args:
        return Tensor((0,), dtype)
    first = args[0]
    if isinstance(first, Tensor) and len(args) == 1:
        if not first.known_tail:
            return unknown_tensor()  # one without axes may be read as a size
        if not first.is_numpy:
            return first.new(layout=first.layout)
    if len(args) > 1 or is_one_size(first):
        return Tensor(as_dims(args), dtype)
    if isinstance(first, TorchSize):
        return Tensor(as_dims(first), dtype)
    if isinstance(first, tuple) and all(isinstance(item, int | Poly | Many) for item in first):
        # Arithmetic on a `torch.Size` gives another one, so this tuple may be either.
        return unknown_tensor(dtype)
    return from_data(first, dtype, copy=False)


@rule("torch.Tensor")
def default_type(*args: object) -> Tensor:
    if len(args) == 1 and isinstance(args[0], Unknown) and not args[0].is_number:
        return unknown_tensor()  # a tensor would keep its own dtype
    return from_sizes_or_data(args, scope().default_dtype)


@rule("Tensor.new")
def new(input: Tensor, *args: object) -> Tensor:
    return from_sizes_or_data(args, input.dtype)


def _register_legacy_type(name: str, dtype: DType) -> None:
    @rule(name)
    def construct(*args: object) -> Tensor:
        return from_sizes_or_data(args, dtype)


for _name, _dtype in LEGACY_TYPES.items():
    _register_legacy_type(_name, _dtype)
