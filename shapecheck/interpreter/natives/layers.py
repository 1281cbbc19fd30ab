"""Walks over a module's layers and tensors, which would be too slow in the prelude."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter import calls, inspection, tensor_calls
from shapecheck.interpreter.conditions import settle
from shapecheck.interpreter.joins import Joiner, any_of
from shapecheck.interpreter.natives.table import native
from shapecheck.interpreter.run import Frame
from shapecheck.interpreter.values import (
    OPEN,
    Bound,
    Choice,
    ClassValue,
    DictValue,
    FunctionValue,
    Instance,
    Items,
    ListValue,
    Value,
    payload_of,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import ANY_DTYPE, Kind, of_kind
from shapecheck.tensors.tensor import Tensor, unknown_tensor
from shapecheck.tensors.unknowns import Many, Unknown

Member = tuple[Value, Value, bool]  # its name, itself, and whether it is surely there


def is_layer_class(cls: ClassValue) -> bool:
    return any(
        base.name == "Module" and base.module is not None and base.module.source.is_prelude
        for base in cls.mro
    )


def is_layer(value: Value) -> bool:
    return type(value) is Instance and is_layer_class(value.cls)


def _members(frame: Frame, layer: Instance) -> Iterator[Member]:
    """What a layer holds. An unknown in a container stands for further layers."""
    listed, names = layer.cells.get("_members"), layer.cells.get("_names")
    if type(listed) is ListValue and type(names) is ListValue:
        is_aligned = True
        for place, item in enumerate(listed.items):
            is_aligned = is_aligned and not isinstance(item, Many) and place < len(names.items)
            name = (names.items[place] or str(place)) if is_aligned else Unknown()
            element = item.element() if isinstance(item, Many) else item
            yield from _possible(frame, name, element, not isinstance(item, Many))
    for name, value in list(layer.cells.items()):
        if name == OPEN:
            yield Unknown(), Unknown(), False
        elif type(value) in (Instance, Tensor) or isinstance(value, Unknown):
            for member in _possible(frame, name, value, True):
                if not isinstance(member[1], Unknown) or _is_called(layer.cls, name):
                    yield member


def _is_called(cls: ClassValue, name: str) -> bool:
    """Whether an attribute of unknown value is used as a layer is."""
    return any(
        base.name == "ModuleDict"
        if base.module.source.is_prelude
        else name in inspection.attributes_called(base.module.source, base.node)
        for base in cls.mro
        if base.module is not None and base.node is not None
    )


def _possible(frame: Frame, name: Value, value: Value, surely: bool) -> Iterator[Member]:
    value = settle(frame.run, value)
    if type(value) is Choice:
        yield from _possible(frame, name, value.yes, False)
        yield from _possible(frame, name, value.no, False)
    else:
        yield name, value, surely and not isinstance(value, Unknown)


def _walk(frame: Frame, layer: Instance, recurse: bool, seen: set[int]) -> Iterator[Member]:
    frame.run.spend(1)
    for name, value, surely in _members(frame, layer):
        if id(value) not in seen:
            seen.add(id(value))
            yield name, value, surely
            if recurse and is_layer(value):
                for inner, member, also in _walk(frame, value, recurse, seen):
                    is_text = type(name) is str and type(inner) is str
                    yield f"{name}.{inner}" if is_text else Unknown(), member, surely and also


def _pairs(frame: Frame, members: list[Member]) -> Items:
    pairs: list[Value] = []
    for name, value, surely in members:
        if surely:
            pairs.append((name, value))
        elif not isinstance(value, Unknown):
            pairs.append(Many(any_of(frame.run, [(name, value)]), conditional=True))
        elif not pairs or pairs[-1] is not _UNKNOWN_PAIRS:
            pairs.append(_UNKNOWN_PAIRS)
    return tuple(pairs)


_UNKNOWN_PAIRS = Many(lambda: (Unknown(), Unknown()), conditional=True)


@native("_shapecheck.named_layers")
def _named_layers(frame: Frame, layer: Value, recurse: Value) -> Value:
    if type(layer) is not Instance:
        return Unknown()
    found = _walk(frame, layer, recurse is True, {id(layer)})
    return _pairs(frame, [m for m in found if is_layer(m[1]) or isinstance(m[1], Unknown)])


@native("_shapecheck.some_parameter")
def _some_parameter(frame: Frame, layer: Value) -> Value:
    """A tensor of unknown shape, with a dtype that fits each of the layer's floating tensors."""
    if type(layer) is not Instance:
        return Unknown()
    tensors = (m[1] for m in _walk(frame, layer, True, set()) if type(m[1]) is Tensor)
    first = next((tensor for tensor in tensors if tensor.is_registered), None)
    dtype = frame.run.current(first).dtype if first else ANY_DTYPE
    return unknown_tensor(of_kind(dtype.kind) if dtype.kind is Kind.FLOAT else ANY_DTYPE)


@native("_shapecheck.convert")
def _convert(frame: Frame, layer: Value, function: Value) -> None:
    """Apply a conversion in place to the floating parameters and buffers of a layer."""
    run = frame.run
    members = list(_walk(frame, layer, True, set())) if type(layer) is Instance else []
    run.muted += 1
    try:
        for _, tensor, _ in members:
            old = run.current(tensor) if type(tensor) is Tensor else None
            if old is not None and old.dtype.kind in (Kind.FLOAT, None) and not old.is_numpy:
                new = calls.call(frame, function, [tensor], {})
                new = new if type(new) is Tensor else unknown_tensor()
                new.origin = old.origin
                is_sure = tensor.is_registered and old.dtype.kind is Kind.FLOAT
                run.write(run.replaced, tensor, new if is_sure else Joiner(run).tensor(old, new))
    finally:
        run.muted -= 1


@native("_shapecheck.set_everywhere")
def _set_everywhere(frame: Frame, layer: Value, name: Value, value: Value) -> None:
    if type(layer) is Instance:
        for member in (layer, *(found[1] for found in _walk(frame, layer, True, set()))):
            if is_layer(member):
                frame.run.write(member.cells, name, value)


@native("_shapecheck.is_lone_dict")
def _is_lone_dict(frame: Frame, args: Value) -> bool:
    return type(args) is tuple and len(args) == 1 and type(payload_of(args[0])) is DictValue


@native("_shapecheck.is_device")
def _is_device(frame: Frame, value: Value) -> bool:
    return tensor_calls.is_device(settle(frame.run, value))


@native("_shapecheck.only_initializes")
def _only_initializes(frame: Frame, function: Value) -> bool:
    """Whether a function for `Module.apply` assigns no attribute, and so changes no shape."""
    function = function.function if type(function) is Bound else function
    return (
        type(function) is FunctionValue
        and not any(
            isinstance(part, nodes.Call) and inspection.last_name(part) in ("setattr", "add_module")
            for part in inspection.walk(function.node.body)
        )
        and not any(
            isinstance(target, nodes.Attribute)
            for statement in inspection.statements_in(function.node.body)
            for target in inspection.targets_of(statement)
        )
    )
