"""Tensors of a given shape, or of another tensor's, that hold one value throughout."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.creation.arguments import (
    as_dims,
    as_scalar,
    as_size,
    chosen_dtype,
    require_differentiable,
    spread_dims,
)
from shapecheck.rules.memory_formats import layout_of_copy
from shapecheck.rules.registry import rule
from shapecheck.rules.require import require
from shapecheck.tensors.elementwise import scalar_dtype
from shapecheck.tensors.layout import dense_strides, layout_of
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_dims


@rule("torch.zeros torch.ones")
def zeros(*size: object, dtype: object = None, requires_grad: object = False) -> Tensor:
    return require_differentiable(Tensor(spread_dims(size), chosen_dtype(dtype)), requires_grad)


@rule("torch.empty")
def empty(
    *size: object, dtype: object = None, requires_grad: object = False, memory_format: object = None
) -> Tensor:
    tensor = zeros(*size, dtype=dtype, requires_grad=requires_grad)
    return tensor.new(layout=layout_of_copy(tensor, memory_format))


@rule("torch.full")
def full(size: object, fill_value: object, *, dtype: object = None) -> Tensor:
    return Tensor(as_dims(size), chosen_dtype(dtype, scalar_dtype(as_scalar(fill_value))))


@rule("torch.scalar_tensor")
def scalar_tensor(s: object, *, dtype: object = None) -> Tensor:
    return Tensor((), chosen_dtype(dtype))


@rule("torch.eye")
def eye(n: object, m: object = None, *, dtype: object = None) -> Tensor:
    rows = as_size(n)
    return Tensor((rows, rows if m is None else as_size(m)), chosen_dtype(dtype))


@rule("torch.empty_strided")
def empty_strided(size: Sequence[Size], stride: Sequence[Size], *, dtype: object = None) -> Tensor:
    shape = tuple(map(as_size, size))
    require(
        len(shape) == len(stride),
        codes.INVALID_ARGUMENT,
        lambda: f"shape {show_dims(shape)} and strides {show_dims(stride)} differ in length",
    )
    return Tensor(shape, chosen_dtype(dtype), layout_of(shape, tuple(stride)))


@rule("torch.empty_permuted")
def empty_permuted(
    size: Sequence[Size], physical_layout: Sequence[int], *, dtype: object = None
) -> Tensor:
    shape = tuple(map(as_size, size))
    require(
        sorted(physical_layout) == list(range(len(shape))),
        codes.INVALID_PERMUTATION,
        lambda: f"{physical_layout} is not an order of the axes of shape {show_dims(shape)}",
        "name each axis once, counting from 0",
    )
    layout = layout_of(shape, dense_strides(shape, physical_layout))
    return Tensor(shape, chosen_dtype(dtype), layout)


@rule("torch.zeros_like torch.ones_like torch.empty_like")
def like(
    input: Tensor,
    *,
    dtype: object = None,
    requires_grad: object = False,
    memory_format: object = None,
) -> Tensor:
    layout = layout_of_copy(input, memory_format)
    result = Tensor(input.dims, chosen_dtype(dtype, input.dtype), layout)
    return require_differentiable(result, requires_grad)


@rule("torch.full_like")
def full_like(
    input: Tensor, fill_value: object, *, dtype: object = None, memory_format: object = None
) -> Tensor:
    return like(input, dtype=dtype, memory_format=memory_format)


@rule("Tensor.new_zeros Tensor.new_ones Tensor.new_empty")
def new_zeros(
    input: Tensor, *size: object, dtype: object = None, requires_grad: object = False
) -> Tensor:
    return zeros(*size, dtype=chosen_dtype(dtype, input.dtype), requires_grad=requires_grad)


@rule("Tensor.new_full")
def new_full(input: Tensor, size: object, fill_value: object, *, dtype: object = None) -> Tensor:
    return Tensor(as_dims(size), chosen_dtype(dtype, input.dtype))


@rule("Tensor.new_empty_strided")
def new_empty_strided(
    input: Tensor, size: Sequence[Size], stride: Sequence[Size], *, dtype: object = None
) -> Tensor:
    return empty_strided(size, stride, dtype=chosen_dtype(dtype, input.dtype))
