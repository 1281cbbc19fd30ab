"""A machine with a GPU, and moving modules and their inputs to it."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models.layers import is_layer, members_of
from shapecheck.interpreter.objects import tensor_calls
from shapecheck.interpreter.objects.moving import lose_places, put
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    OPEN,
    Choice,
    DictValue,
    External,
    FunctionValue,
    Instance,
    ListValue,
    Native,
    Value,
    has_runs,
)
from shapecheck.interpreter.values.table import NATIVES, native
from shapecheck.rules.placement.destinations import destination
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS, CUDA, DEFAULT_CPU, device_named
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.facts import doubt
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

BUFFER_MARK = "_is_buffer_"  # before an attribute's name; `register_buffer` sets it


@native("torch.cuda.is_available torch.accelerator.is_available")
def _has_gpu(frame: Frame) -> Value:
    return True


for _name in ("backends.mps", "mps", "xpu"):
    NATIVES[f"torch.{_name}.is_available"] = Native(_name, lambda frame: False)


@native("torch.accelerator.current_accelerator")
def _accelerator(frame: Frame, check_available: Value = False) -> Value:
    return CUDA


@native("torch.cuda.device_count torch.accelerator.device_count")
def _gpu_count(frame: Frame) -> Value:
    count = frame.run.derive("int", "gpus")
    size = count.as_size()
    doubt(size)
    if isinstance(size, Poly) and size.symbol is not None and size.symbol.least != 1:
        frame.run.bound(size.symbol, "least", 1)
    return count


@native("torch.device", takes_runs=True)
def _device(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    name = args[0] if args else kwargs.get("type")
    device = device_named(tensor_calls.lower(frame, name))
    is_users = frame.run.presumed or not frame.module.source.is_prelude
    return CALLERS if device is ANY_DEVICE and isinstance(name, Unknown) and is_users else device


@native("torch.set_default_device")
def _set_default_device(frame: Frame, device: Value) -> None:
    named = device_named(tensor_calls.lower(frame, device))
    frame.run.placing.set_default_device(DEFAULT_CPU if device is None else named)


@native("torch.set_grad_enabled torch.autograd.set_grad_enabled")
@native("torch.autograd.grad_mode.set_grad_enabled torch._C._set_grad_enabled")
def _set_grad_enabled(frame: Frame, mode: Value) -> Value:
    if mode is not True:
        frame.run.placing.lose_gradients()
    return External("torch.set_grad_enabled", is_result=True)


@native("torch.autograd.Variable", takes_runs=True)
def _variable(frame: Frame, data: Value = None, /, *args: Value, **kwargs: Value) -> Value:
    if type(data) is Tensor and frame.run.current(data).requires_grad:
        return tensor_calls.by_name(frame, "Tensor.detach", data)
    return Unknown() if data is None else data


@native("_shapecheck.lose_gradients")
def _lose_gradients(frame: Frame) -> None:
    frame.run.placing.lose_gradients()


@native("_shapecheck.lose_places")
def _lose_places(frame: Frame, value: Value) -> None:
    lose_places(frame.run, [value])


@native("_shapecheck.move", takes_runs=True)
def _move(frame: Frame, layer: Value, /, *args: Value, **kwargs: Value) -> None:
    """What `Module.to` does to devices."""
    device: Device | None = ANY_DEVICE
    if OPEN not in kwargs and not has_runs(args):
        named = {key: tensor_calls.lower(frame, value) for key, value in kwargs.items()}
        device = destination([tensor_calls.lower(frame, arg) for arg in args], named)
    if device is not None:
        move(frame, settle(frame.run, layer), device)


def move(frame: Frame, layer: Value, device: Device, seen: set[int] | None = None) -> None:
    """Move parameters and buffers. What may be one, or may be moved in another way, is unknown."""
    run, seen = frame.run, set() if seen is None else seen
    if id(layer) in seen:
        return
    seen.add(id(layer))
    if not is_layer(layer) or overrides(layer, "_apply"):
        lose_places(run, [layer])
        return
    members = list(members_of(frame, layer))
    containers = [value for value in layer.cells.values() if _is_container(value)]
    if any(isinstance(value, Unknown) or not surely for _, value, surely in members):
        lose_places(run, containers)  # their layers may be among those that are not known
    else:
        lose_places(run, [each for each in containers if _has_runs(each)])
    for name, value, _ in members:
        if type(value) is Tensor:
            for alias in run.tensors.aliases.get(value, ()):
                if alias is not value and (value.is_registered or alias.is_registered):
                    put(run, value if alias.is_registered else alias, ANY_DEVICE)
            if value.is_registered:
                put(run, value, device)
            elif _may_be_registered(layer, name):
                put(run, value, ANY_DEVICE)
        elif type(value) is Instance and (is_layer(value) or value.cls.is_open):
            move(frame, value, device, seen)


def overrides(layer: Instance, name: str) -> bool:
    method = layer.cls.lookup(name)
    return not (type(method) is FunctionValue and method.scope.module.source.is_prelude)


def _is_container(value: Value) -> bool:
    return type(value) in (ListValue, DictValue, tuple, Choice)


def _has_runs(value: Value) -> bool:
    return type(value) is ListValue and has_runs(value.items)


def _may_be_registered(layer: Instance, name: Value) -> bool:
    is_torchs = any(
        base.module is not None and base.module.source.is_prelude and base.name != "Module"
        for base in layer.cls.mro
    )
    is_open = layer.cls.is_open or OPEN in layer.cells
    return is_torchs or is_open or type(name) is not str or BUFFER_MARK + name in layer.cells
