"""What a layer holds at this moment: other layers, parameters, and what may be either."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter import libraries
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models.devices import BUFFER_MARK
from shapecheck.interpreter.models.layers import UNLISTED, is_layer, members_of
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.summaries.parameters import Parameters
from shapecheck.interpreter.values import (
    OPEN,
    Choice,
    External,
    Instance,
    Value,
    is_number,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_STATISTICS = ("running_mean", "running_var", "num_batches_tracked")
_WEIGHTS = ("weight", "bias", "in_proj_")
_MAY_GIVE_LAYERS = frozenset(Cause) - {
    Cause.MISSING_FILE,
    Cause.UNKNOWN_OPTION,
    Cause.UNKNOWN_VALUE,
    Cause.UNREAD_FILE,
}
_WITH_LAYERS = ("torch.nn.", "torch.hub.", "torch.jit.", "torch.load", "torch.ao.")


@dataclass
class Contents:
    parameters: dict[str, Tensor] = field(default_factory=dict)
    layers: dict[str, Value] = field(default_factory=dict)  # an unknown one may be a layer
    possible: list[Instance] = field(default_factory=list)  # the layers that it may hold
    unsure: set[Instance] = field(default_factory=set)  # of `layers`: it may be another, or none
    is_whole: bool = True
    loss: Loss | None = None  # why it is not


def contents_of(frame: Frame, layer: Instance, parameters: Parameters) -> Contents:
    found = Contents(is_whole=not layer.cls.is_open and UNLISTED not in layer.cells)
    found.loss = getattr(layer.cells.get(OPEN), "loss", None) or layer.cls.loss
    for name, value, is_sure in members_of(frame, layer):
        if is_layer(value):
            found.possible.append(value)
        is_parameter = type(value) is Tensor and value.is_registered
        if is_parameter and (value in parameters.buffers or _is_buffer(layer, name)):
            continue
        if type(name) is not str or (is_parameter and not is_sure):
            found.is_whole = False
        elif is_parameter:
            found.parameters[name] = value
        elif is_layer(value):
            if not is_sure and not _is_bare(frame, value, parameters):
                found.layers[name] = Unknown()
            found.layers.setdefault(name, value)
            found.unsure.update(() if is_sure else [value])
        elif isinstance(value, Unknown) and _may_hold_parameters(value):
            found.layers[name] = Unknown(loss=value.loss)
        elif type(value) is Instance and value.cls.is_open and _may_give_layers(value.cls.loss):
            found.layers[name] = Unknown(loss=value.cls.loss)
    if OPEN not in layer.cells:
        _add_doubtful(frame, layer, found)
    return found


def _add_doubtful(frame: Frame, layer: Instance, found: Contents) -> None:
    """Unknown attributes that are never called may still be layers or parameters."""
    for name, held in layer.cells.items():
        value = settle(frame.run, held)
        if not isinstance(value, Unknown) or type(value) is Choice or _is_buffer(layer, name):
            continue
        if name.startswith(_WEIGHTS) and _is_torchs(layer) and "Loss" not in layer.cls.name:
            found.is_whole = False
        elif _may_give_layers(value.loss) and _may_hold_parameters(value):
            bodies = (
                (base.module.source, base.node)
                for base in layer.cls.mro
                if base.module and base.node
            )
            if not any(name in _other_attributes(*body) for body in bodies):
                found.layers.setdefault(name, Unknown(loss=value.loss))


@queries.kept
def _other_attributes(source: SourceModule, cls: nodes.Class) -> frozenset[str | None]:
    """Those that are no layers: the flags that a class tests, and all that the prelude names."""
    methods = [each for each in cls.body if type(each) is nodes.Function]
    tests: list[nodes.Node] = []
    for node in queries.walk(methods):
        if source.is_prelude:
            tests.append(node)
        elif isinstance(node, nodes.If | nodes.Conditional):
            tests.append(node.test)
        elif type(node) is nodes.Boolean:
            tests += node.left, node.right
        elif type(node) is nodes.Unary:
            tests.append(node.operand)
    return frozenset(test.name for test in tests if type(test) is nodes.Attribute)


def _is_bare(frame: Frame, layer: Instance, parameters: Parameters) -> bool:
    """Whichever of several such layers is the real one, no count changes."""
    if any(is_layer(value) for _, value, _ in members_of(frame, layer)):
        return False
    held = contents_of(frame, layer, parameters)
    return held.is_whole and not (held.layers or held.parameters)


def _may_give_layers(loss: Loss | None) -> bool:
    return loss is not None and loss.cause in _MAY_GIVE_LAYERS


def _may_hold_parameters(value: Unknown) -> bool:
    if type(value) is External and libraries.only_reads(value.path):
        is_function = value.path.startswith("torch.nn.functional.")
        return value.path.startswith(_WITH_LAYERS) and not is_function
    return not is_number(value)


def _is_torchs(layer: Instance) -> bool:
    return any(
        base.module is not None and base.module.source.name.startswith("torch.")
        for base in layer.cls.mro
        if base.name != "Module"
    )


def _is_buffer(layer: Instance, name: Value) -> bool:
    if type(name) is not str:
        return False
    return BUFFER_MARK + name in layer.cells or (name in _STATISTICS and _is_torchs(layer))


def walk(
    frame: Frame, layer: Value, parameters: Parameters, seen: set[int], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Value, Contents]]:
    """As `named_modules()`: a layer before those that it holds, and a shared one only once."""
    if type(layer) is not Instance:
        yield path, layer, Contents(is_whole=False, loss=layer.loss)
    elif id(layer) not in seen:
        seen.add(id(layer))
        contents = contents_of(frame, layer, parameters)
        yield path, layer, contents
        for name, inner in contents.layers.items():
            yield from walk(frame, inner, parameters, seen, (*path, name))
