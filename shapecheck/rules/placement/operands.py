"""The tensors of a call, and where they lie."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from shapecheck.tensors.devices import ANY_DEVICE, CALLERS_IF_TENSOR
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.scope import scope
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Many, Unknown
from shapecheck.tensors.whereabouts import whereabouts

Operand = Tensor | Unknown

_FIRST_NAMES = ("input", "tensor", "data", "self")


class Operands:
    __slots__ = ("args", "kwargs", "name")

    def __init__(self, name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        self.name = name
        self.args = args
        self.kwargs = kwargs

    @property
    def first(self) -> Any:
        if self.args:
            return self.args[0]
        return next((self.kwargs[name] for name in _FIRST_NAMES if name in self.kwargs), None)

    def all(self) -> list[Operand]:
        """Each argument that may be a torch tensor, also within sequences."""
        found: list[Operand] = []
        collect(self.args, found)
        if self.kwargs:
            collect(self.kwargs.values(), found)
        return found


def collect(values: Iterable[Any], found: list[Operand]) -> list[Operand]:
    for value in values:
        kind = type(value)
        if kind is Tensor:
            if not value.is_numpy:
                found.append(value)
        elif kind is tuple or kind is list:
            collect(value, found)
        elif kind is Many:
            collect([value.element()], found)
        elif kind is not TorchSize and isinstance(value, Unknown) and not value.is_number:
            found.append(value)
    return found


def device_of(value: object) -> Device:
    if type(value) is Tensor:
        if value.is_registered and value.device.kind == "cpu" and scope().layers_may_have_moved:
            return ANY_DEVICE
        return ANY_DEVICE if value.is_numpy else value.device
    device = whereabouts(value)
    return ANY_DEVICE if device is CALLERS_IF_TENSOR else device


def needs_gradient(value: object) -> bool:
    return type(value) is Tensor and value.requires_grad and scope().tracks_gradients
