"""Code that nobody is seen to call is tried as its owner would run it: on a GPU."""

from __future__ import annotations

import re

from shapecheck.certainty import conventions
from shapecheck.interpreter.models.devices import move, overrides
from shapecheck.interpreter.objects.moving import lose_places
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Choice, FunctionValue, Instance, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import CALLERS, CALLERS_IF_TENSOR
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_IS_INDEX = re.compile(r"idx|index|indices", re.IGNORECASE)
_COMPUTES = re.compile(r"forward|loss|criterion|^backward$|ing_step$|ation_step$", re.IGNORECASE)
_ABOUT_MODELS = re.compile(r"loss|criteri|metric|functional|layer|module|(^|\.)(ops|nn)($|\.)")


def move_to_callers_device(frame: Frame, layer: Instance) -> None:
    if overrides(layer, "to") or overrides(layer, "cuda"):
        lose_places(frame.run, [layer])
    else:
        move(frame, layer, CALLERS)


def place_inputs(function: FunctionValue, args: list[Value], skip: int, is_layer: bool) -> None:
    """Arguments are on that device too, but for those that the function is seen to move."""
    node, source = function.node, function.scope.module.source
    if node.name == "forward" and not is_layer and conventions.prepares(source.name):
        return  # that of a transform
    is_main = node.name == "forward" or node.name.lower().endswith("loss")
    if not args or not (is_main or _takes_gpu_tensors(function, is_layer)):
        return
    moved, is_fed = _moved_in(source, node), is_layer or _computes(function)
    parameters = [each for each in node.parameters[skip:] if each.name != "ctx"]
    values = args[len(node.parameters) - skip - len(parameters) :]
    for place, (parameter, value) in enumerate(zip(parameters, values, strict=False)):
        is_first, name = is_main and place == 0, parameter.name
        if conventions.stays_on_the_cpu(name) or _IS_INDEX.search(name):
            continue
        if not is_first and (name in moved or (moved and not is_main)):
            continue
        value = value.no if type(value) is Choice else value
        if type(value) is Tensor:
            value.device = CALLERS
        elif type(value) is Unknown:
            is_tensor = is_first or (is_fed and conventions.is_tensor(name))
            value.device = CALLERS if is_tensor else CALLERS_IF_TENSOR
            if value.tensor is not None:
                value.tensor.device = CALLERS


def _takes_gpu_tensors(function: FunctionValue, is_layer: bool) -> bool:
    node, source, owner = function.node, function.scope.module.source, function.scope.owner
    if conventions.prepares(node.name):
        return False
    if _uses_arrays(source, node):
        return _COMPUTES.search(node.name) is not None
    if is_layer or _computes(function):
        return True
    if conventions.prepares(source.name) or (owner and conventions.prepares(owner.name)):
        return False
    return _ABOUT_MODELS.search(source.name) is not None or _follows_input(source, node)


def _computes(function: FunctionValue) -> bool:
    owner = function.scope.owner
    return any(map(_COMPUTES.search, (function.node.name, owner.name if owner else "")))


@queries.kept
def _uses_arrays(source: SourceModule, function: nodes.Function) -> bool:
    names = set(map(queries.last_name, queries.walk(function.body)))
    return "cpu" not in names and not names.isdisjoint(("numpy", "np", "cv2", "plt"))


@queries.kept
def _follows_input(source: SourceModule, function: nodes.Function) -> bool:
    """Whether it reads the device of an argument, or is called by a `forward` of its file."""
    own = {each.name for each in function.parameters} - {"self"}
    return function.name in _called_by_layers(source) or any(
        type(node) is nodes.Attribute and node.name == "device" and queries.root_name(node) in own
        for node in queries.walk(function.body)
    )


@queries.kept
def _called_by_layers(source: SourceModule) -> set[str | None]:
    functions = (each for each in queries.all_definitions(source) if type(each) is nodes.Function)
    computing = (each for each in functions if _COMPUTES.search(each.name))
    return {name for each in computing for name in queries.names_called(source, each)}


@queries.kept
def _moved_in(source: SourceModule, function: nodes.Function) -> set[str | None]:
    """The variables in what it sends to a device. Its loops may take them from any argument."""
    moved: set[str | None] = set()
    for node in queries.walk(function.body):
        match node:
            case nodes.Call(function=nodes.Attribute(value=sent, name="to" | "cuda" | "type_as")):
                moved.update(_values_in(sent))
    return moved


def _values_in(node: nodes.Node) -> set[str | None]:
    """Its variables, less those of which only a size is read."""
    parts = list(queries.walk(node))
    measured = {
        part.value
        for part in parts
        if type(part) is nodes.Attribute and part.name in ("shape", "size", "dtype", "device")
    }
    names = (part for part in parts if type(part) is nodes.Name and part not in measured)
    return {each.name for each in names if each.name != "torch"}
