"""The device of a value that is not known itself, but is made from values on a GPU."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.certainty import conventions
from shapecheck.tensors.devices import (
    ANY_DEVICE,
    CALLERS,
    CALLERS_IF_TENSOR,
    for_parts,
    is_accelerator,
)
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_ELEMENTWISE = frozenset("+ - * / // % ** & | ^ <= == not".split())
_SAME_TENSOR = frozenset({"data", "T", "mT", "real", "imag"})
_NO_TENSORS = frozenset({"device", "dtype", "layout"})


def whereabouts(value: object) -> Device:
    if isinstance(value, Unknown):
        if value.tensor is None or value.device is CALLERS_IF_TENSOR:
            return value.device
        return value.tensor.device
    return value.device if type(value) is Tensor and not value.is_numpy else ANY_DEVICE


def of_derived(operator: str, operands: Sequence[object]) -> Device:
    if operator in _ELEMENTWISE:
        devices = [whereabouts(each) for each in operands]
        if any(map(is_accelerator, devices)):
            return CALLERS
        return CALLERS_IF_TENSOR if CALLERS_IF_TENSOR in devices else ANY_DEVICE
    if operator not in ("member", "item"):
        return ANY_DEVICE
    device, key = whereabouts(operands[0]), operands[1]
    if for_parts(device) is ANY_DEVICE:
        return ANY_DEVICE
    if type(key) is tuple or (operator == "member" and key in _SAME_TENSOR):
        return CALLERS
    if type(key) is str and (key in _NO_TENSORS or conventions.stays_on_the_cpu(key)):
        return ANY_DEVICE
    return CALLERS if type(key) is str and conventions.is_tensor(key) else CALLERS_IF_TENSOR


def of_either(left: object, right: object) -> Device:
    devices = [whereabouts(side) for side in (left, right) if side is not None]
    if not devices or ANY_DEVICE in map(for_parts, devices):
        return ANY_DEVICE
    return CALLERS_IF_TENSOR if CALLERS_IF_TENSOR in devices else CALLERS
