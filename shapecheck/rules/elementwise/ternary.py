"""Elementwise choices, limits and blends between three operands."""

from __future__ import annotations

import math

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast, require_expandable
from shapecheck.rules.elementwise.operands import combined, require_real, require_single_value
from shapecheck.rules.elementwise.unary import in_every_form
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require, require_same_dtype
from shapecheck.tensors.dtypes import ANY_INTEGER, UINT8, Kind, either_dtype
from shapecheck.tensors.elementwise import Operand, result_dtype
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Number


@rule("torch.where", out="exact")
def where(condition: Tensor, input: Operand, other: Operand) -> Tensor:
    if condition.dtype not in (UINT8, ANY_INTEGER):
        _require_mask(condition)
    return combined(condition, input, other, dtype=result_dtype(input, other))


@rule("Tensor.where")
def where_method(input: Tensor, condition: Tensor, other: Operand) -> Tensor:
    return where(condition, input, other)


@rule("masked_fill")
def masked_fill(input: Tensor, mask: Tensor, value: object) -> Tensor:
    _require_mask(mask)
    require_fill_value(input, value)
    return input.new(broadcast(input, mask))


@rule("Tensor.masked_fill_", form=Form.IN_PLACE)
def masked_fill_in_place(input: Tensor, mask: Tensor, value: object) -> Tensor:
    _require_mask(mask)
    require_fill_value(input, value)
    require_expandable(mask, input.dims)
    return input


def _require_mask(mask: Tensor) -> None:
    require(
        mask.dtype.kind in (None, Kind.BOOL),
        codes.INDEX_DTYPE,
        lambda: f"{mask.name} is {mask.dtype}, but a mask must be bool",
        "convert it with .bool(), or compare it, as in mask == 0",
    )


def require_fill_value(tensor: Tensor, value: object) -> None:
    require_single_value(value, "the value to fill with")
    if isinstance(value, float) and not math.isfinite(value) and 0 not in tensor.dims:
        require(
            tensor.dtype.kind is not Kind.INTEGER,
            codes.DTYPE_CAST,
            lambda: f"{tensor.name} is {tensor.dtype}, which cannot hold {value}",
            "convert it with .float() first",
        )


@in_every_form("clamp clip")
def clamp(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    limits = [limit for limit in (min, max) if limit is not None]
    require(bool(limits), codes.INVALID_ARGUMENT, lambda: "clamp needs min, max or both")
    require_real(input)
    if not all(isinstance(limit, Tensor) for limit in limits):
        # Beside a number, torch reads the other limit as a number too.
        limits = [_as_number(limit) for limit in limits]
    return combined(input, *limits)


def _as_number(limit: Operand) -> Operand:
    if not isinstance(limit, Tensor) or limit.known_tail:
        return limit
    return Number(None if limit.dtype.kind is Kind.COMPLEX else limit.dtype.kind)


@in_every_form("clamp_min")
def clamp_min(input: Tensor, min: Operand) -> Tensor:
    return clamp(input, min)


@in_every_form("clamp_max")
def clamp_max(input: Tensor, max: Operand) -> Tensor:
    return clamp(input, max)


@rule("lerp", inplace=True)
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    dtype = require_same_dtype(input, end)
    if isinstance(weight, Tensor) and weight.known_tail:
        require_same_dtype(input, weight)
    else:
        dtype = either_dtype(
            dtype, result_dtype(input.new(dtype=dtype), end.new(dtype=dtype), weight)
        )
    return combined(input, end, weight, dtype=dtype)


@rule("addcmul", inplace=True, out="castable")
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: object = 1) -> Tensor:
    return combined(input, tensor1, tensor2)


@rule("addcdiv", inplace=True, out="castable")
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: object = 1) -> Tensor:
    require(
        not {tensor1.dtype.kind, tensor2.dtype.kind} <= {Kind.BOOL, Kind.INTEGER},
        codes.DTYPE_UNSUPPORTED,
        lambda: f"addcdiv does not divide integers, which {tensor1.name} and {tensor2.name} hold",
        "convert one of them with .float()",
    )
    return combined(input, tensor1, tensor2)
