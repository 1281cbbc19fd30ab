"""Devices and gradients, which are carried through every operator in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.rules.placement.habits import habit_of
from shapecheck.rules.placement.mixing import PinnedError
from shapecheck.rules.placement.operands import Operands
from shapecheck.rules.registry import Rule
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.devices import ANY_DEVICE, CUDA
from shapecheck.tensors.dtypes import Device, Kind
from shapecheck.tensors.tensor import Tensor


def place(
    rule: Rule, args: Sequence[Any], kwargs: dict[str, Any], result: Any
) -> tuple[Any, ViolationError | None]:
    """The result on its device, and torch's objection to where the operands lie, if it has one."""
    habit = habit_of(rule)
    if habit is None:
        return result, None
    call = Operands(rule.name, args, kwargs)
    try:
        device = habit.device(call)
    except ViolationError as violation:
        return _placed(
            result, CUDA if type(violation) is PinnedError else ANY_DEVICE, False
        ), violation
    if rule.name == "_shapecheck.unpack" and type(result) is tuple:  # the lengths stay behind
        return (_placed(result[0], device, False), _placed(result[1], ANY_DEVICE, False)), None
    return _placed(result, device, habit.gradient(call)), None


def _placed(result: Any, device: Device, requires_grad: bool) -> Any:
    if type(result) is Tensor:
        requires_grad = requires_grad and result.dtype.kind is Kind.FLOAT
        is_right = result.device is device and result.requires_grad is requires_grad
        return result if is_right or result.is_numpy else result.placed(device, requires_grad)
    if isinstance(result, tuple | list) and any(type(item) is Tensor for item in result):
        items = [_placed(item, device, requires_grad) for item in result]
        return type(result)(items) if type(result) in (tuple, list) else type(result)(*items)
    return result
