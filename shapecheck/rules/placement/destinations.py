"""Where new tensors and converted ones go."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecheck.rules.placement.mixing import agreed
from shapecheck.rules.placement.operands import Operands, device_of
from shapecheck.tensors.devices import ANY_DEVICE, CPU, CUDA, DEFAULT_CPU, device_named
from shapecheck.tensors.dtypes import Device, DType, MemoryFormat
from shapecheck.tensors.scope import scope
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown


def of_first(call: Operands) -> Device:
    return device_of(call.first)


def like_first(call: Operands) -> Device:
    asked = call.kwargs.get("device")
    return device_of(call.first) if asked is None else device_named(asked)


def made(call: Operands) -> Device:
    asked = call.kwargs.get("device")
    if asked is not None:
        return device_named(asked)
    default = scope().device_of_new_tensors
    return CPU if default is DEFAULT_CPU and "device" in call.kwargs else default


def made_or_like_operands(call: Operands) -> Device:
    """As `torch.normal`, which takes tensors or numbers."""
    return agreed(call) if call.all() and "device" not in call.kwargs else made(call)


def made_of_data(call: Operands) -> Device:
    data = call.first
    if len(call.args) > 2 and call.name == "torch.as_tensor" and call.args[2] is not None:
        return device_named(call.args[2])
    is_tensor = not data.is_numpy if isinstance(data, Tensor) else isinstance(data, Unknown)
    if call.kwargs.get("device") is not None or not is_tensor or getattr(data, "is_number", False):
        return made(call)
    return device_of(data) if scope().default_device is DEFAULT_CPU else ANY_DEVICE


def of_default_type(call: Operands) -> Device:
    """`torch.Tensor` follows the default tensor type, but not the default device."""
    return made_of_data(call) if scope().default_device is DEFAULT_CPU else ANY_DEVICE


def of_layer(call: Operands) -> Device:
    asked = call.kwargs.get("device")
    return scope().default_device if asked is None else device_named(asked)


def loaded(call: Operands) -> Device:
    """For batches and images, which are made of numbers, arrays or tensors."""
    if call.name != "_shapecheck.collate":
        call = Operands(call.name, call.args[:1], {})
    if call.all():
        return agreed(call)
    return DEFAULT_CPU if scope().default_device is DEFAULT_CPU else ANY_DEVICE


def moved(call: Operands) -> Device:
    return destination(call.args[1:], call.kwargs) or device_of(call.first)


def destination(args: Sequence[Any], kwargs: dict[str, Any]) -> Device | None:
    """Where `to` sends a tensor or a module. None if it stays."""
    target = args[0] if args else kwargs.get("device", kwargs.get("other", kwargs.get("tensor")))
    if target is None or isinstance(target, DType | MemoryFormat | type):
        return None
    if isinstance(target, Tensor):
        return device_of(target)
    return None if _is_dtype(target) else device_named(target)


def _is_dtype(value: object) -> bool:
    is_named = isinstance(value, Unknown) and (value.name or "").endswith("dtype")
    return is_named or isinstance(value, DType)


def retyped(call: Operands) -> Device:
    kind = call.args[1] if len(call.args) > 1 else call.kwargs.get("dtype")
    return device_of(call.first) if _is_dtype(kind) else of_type(kind)


def of_type(kind: object) -> Device:
    if not isinstance(kind, str) or kind == "torch.Tensor":
        return ANY_DEVICE
    return CUDA if ".cuda." in kind else DEFAULT_CPU if kind.count(".") == 1 else ANY_DEVICE


def of_other(call: Operands) -> Device:
    return device_of(call.args[1] if len(call.args) > 1 else call.kwargs.get("other"))


def new_default(call: Operands) -> Device:
    device = of_type(call.first)
    if device is not DEFAULT_CPU or scope().default_device is not DEFAULT_CPU:
        scope().set_default_device(device if device is CUDA else ANY_DEVICE)
    return ANY_DEVICE
