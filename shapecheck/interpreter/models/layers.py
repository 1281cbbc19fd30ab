"""Walks over a module's layers and tensors, which would be too slow in the prelude."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from shapecheck.certainty import conventions
from shapecheck.certainty.assumptions import KEPT_PARAMETER, PLAIN_INITIALIZER
from shapecheck.findings import codes
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import Joiner, any_of
from shapecheck.interpreter.objects import (
    attributes,
    calls,
    iteration,
    moving,
    subscripts,
    tensor_calls,
)
from shapecheck.interpreter.state.frame import Frame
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
    has_runs,
    payload_of,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import ANY_DTYPE, Kind, of_kind
from shapecheck.tensors.tensor import Tensor, unknown_tensor
from shapecheck.tensors.unknowns import Many, Unknown

Member = tuple[Value, Value, bool]  # its name, itself, and whether it is surely there

UNLISTED = "_has_unlisted_parameters"  # a cell that says that the real layer may have others

_READING_CALLS = frozenset(
    (
        "dim endswith find float getattr hasattr int isinstance issubclass len log max min no_grad "
        "numel pow print size sqrt startswith type"
    ).split()
)
_LOADING_METHODS = ("_load_from_state_dict", "set_extra_state")


def is_layer_class(cls: ClassValue) -> bool:
    return any(
        base.name == "Module" and base.module is not None and base.module.source.is_prelude
        for base in cls.mro
    )


def is_layer(value: Value) -> bool:
    return type(value) is Instance and is_layer_class(value.cls)


def members_of(frame: Frame, layer: Instance) -> Iterator[Member]:
    """What a layer holds. An unknown in a container stands for further layers."""
    listed, names = layer.cells.get("_members"), layer.cells.get("_names")
    named: Items = ()
    if type(listed) is ListValue and type(names) is ListValue:
        is_aligned, named = True, names.items
        for place, item in enumerate(listed.items):
            is_aligned = is_aligned and not isinstance(item, Many) and place < len(names.items)
            name = (names.items[place] or str(place)) if is_aligned else Unknown()
            element = item.element() if isinstance(item, Many) else item
            yield from _possible(frame, name, element, not isinstance(item, Many))
    emptied = layer.cells.get(attributes.EMPTIED, ())
    for name, value in list(layer.cells.items()):
        if name == OPEN or (name == attributes.EMPTIED and type(value) is not tuple):
            yield Unknown(), Unknown(), False
        elif value is None and type(emptied) is tuple and name in emptied:
            yield name, None, True
        elif name not in named and (
            type(value) in (Instance, Tensor) or isinstance(value, Unknown)
        ):
            for member in _possible(frame, name, value, True):
                is_held = member[1] is not None
                if is_held and (not isinstance(member[1], Unknown) or _is_called(layer.cls, name)):
                    yield member


def _is_called(cls: ClassValue, name: str) -> bool:
    """Whether an attribute of unknown value is used as a layer is."""
    return any(
        base.name == "ModuleDict"
        if base.module.source.is_prelude
        else name in queries.attributes_called(base.module.source, base.node)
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


def _walk(frame: Frame, layer: Instance, recurse: bool, seen: set[int] | None) -> Iterator[Member]:
    """Without a set of what is `seen`, a shared member comes under each of its names."""
    frame.run.budget.spend(1)
    for name, value, surely in members_of(frame, layer):
        if seen is not None:
            if id(value) in seen:
                continue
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
def _named_layers(frame: Frame, layer: Value, recurse: Value, is_unique: Value = True) -> Value:
    if type(layer) is not Instance or type(is_unique) is not bool:
        return Unknown()
    found = _walk(frame, layer, recurse is True, {id(layer)} if is_unique else None)
    return _pairs(frame, [m for m in found if is_layer(m[1]) or isinstance(m[1], Unknown)])


@native("_shapecheck.registered_layers")
def _registered_layers(frame: Frame, layer: Value) -> Value:
    """As `_modules`, which keeps shared layers and the places of those set to None."""
    if type(layer) is not Instance:
        return Unknown()
    found = members_of(frame, layer)
    kept = [m for m in found if m[1] is None or is_layer(m[1]) or isinstance(m[1], Unknown)]
    return _pairs(frame, kept)


@native("_shapecheck.some_parameter")
def _some_parameter(frame: Frame, layer: Value) -> Value:
    """A tensor of unknown shape, with a dtype that fits each of the layer's floating tensors."""
    if type(layer) is not Instance:
        return Unknown()
    tensors = (m[1] for m in _walk(frame, layer, True, set()) if type(m[1]) is Tensor)
    first = next((tensor for tensor in tensors if tensor.is_registered), None)
    dtype = frame.run.current(first).dtype if first else ANY_DTYPE
    stand_in = unknown_tensor(of_kind(dtype.kind) if dtype.kind is Kind.FLOAT else ANY_DTYPE)
    if first and (device := frame.run.current(first).device).kind != "cpu":
        stand_in.device = device
    frame.run.tensors.stand_ins[stand_in] = partial(_replace_data, layer)
    return stand_in


@native("_shapecheck.some_tensor")
def _some_tensor(frame: Frame, layer: Value) -> Value:
    stand_in = unknown_tensor()
    frame.run.tensors.stand_ins[stand_in] = partial(_replace_data, layer)
    return stand_in


def _replace_data(layer: Value, frame: Frame, old: Tensor, new: Tensor) -> None:
    """Any of a layer's tensors got new data, and loses whatever that did not keep."""
    if old.device is not new.device or new.device.kind is None:
        moving.lose_places(frame.run, [layer])
    if old.dims != new.dims and not (_is_update(new) and frame.run.assume(KEPT_PARAMETER)):
        _forget_tensors(frame, layer)
    elif old.dtype is not new.dtype and type(layer) is Instance:
        calls.call_method(frame, layer, "_lose_dtype")


def _is_update(new: Tensor) -> bool:
    """As a moving average of weights, or a step of gradient descent."""
    operator = new.origin.operator.rpartition(".")[2].strip("_") if new.origin else ""
    return new.rank is None and operator in ("add", "sub", "lerp")


def _forget_tensors(frame: Frame, layer: Value) -> None:
    for _, tensor, _ in list(_walk(frame, layer, True, set())) if type(layer) is Instance else ():
        if type(tensor) is Tensor:
            frame.run.heap.write(frame.run.tensors.replaced, tensor, unknown_tensor())


@native("torch.nn.utils.vector_to_parameters")
def _vector_to_parameters(frame: Frame, vec: Value, parameters: Value) -> None:
    dtype = attributes.get(frame, vec, "dtype")
    for item in iteration.consume(frame, parameters):
        tensor = item.element() if isinstance(item, Many) else item
        if type(tensor) is Tensor:
            data = tensor_calls.by_name(frame, "Tensor.to", tensor, dtype)
            tensor_calls.store_attribute(frame, tensor, "data", data)


@native("_shapecheck.load_state")
def _load_state(frame: Frame, layer: Value) -> None:
    """Loading raises unless the shapes agree, but a layer's own code may make them agree."""
    frame.run.verdicts.hazards += 1
    found = [member[1] for member in _walk(frame, layer, True, set())] if is_layer(layer) else []
    for part in filter(is_layer, (layer, *found)):
        if "_has_loading_hook" in part.cells or any(
            type(part.cls.lookup(name)) is FunctionValue for name in _LOADING_METHODS
        ):
            _forget_tensors(frame, part)


@native("_shapecheck.convert")
def _convert(frame: Frame, layer: Value, function: Value) -> None:
    """Apply a conversion in place to the floating parameters and buffers of a layer."""
    run = frame.run
    members = list(_walk(frame, layer, True, set())) if type(layer) is Instance else []
    with run.verdicts.muted():
        for _, tensor, _ in members:
            old = run.current(tensor) if type(tensor) is Tensor else None
            if old is not None and old.dtype.kind in (Kind.FLOAT, None) and not old.is_numpy:
                new = calls.call(frame, function, [tensor], {})
                new = new if type(new) is Tensor else unknown_tensor()
                new.origin, new.is_registered = old.origin, old.is_registered
                is_sure = tensor.is_registered and old.dtype.kind is Kind.FLOAT
                run.heap.write(
                    run.tensors.replaced, tensor, new if is_sure else Joiner(run).tensor(old, new)
                )


@native("_shapecheck.set_mode")
def _set_mode(frame: Frame, layer: Value, mode: Value) -> None:
    """As `Module.train`, which reaches each child through the child's own `train`."""
    seen: set[int] = set()
    pending = [layer] if type(layer) is Instance else []
    while pending:
        current = pending.pop()
        frame.run.heap.write(current.cells, "training", mode)
        for _, child, surely in _walk(frame, current, False, seen):
            train = child.cls.lookup("train") if is_layer(child) else None
            if type(train) is FunctionValue and not train.scope.module.source.is_prelude and surely:
                calls.call_method(frame, child, "train", mode)
            elif train is not None:
                pending.append(child)


@native("_shapecheck.is_lone_dict")
def _is_lone_dict(frame: Frame, args: Value) -> bool:
    return type(args) is tuple and len(args) == 1 and type(payload_of(args[0])) is DictValue


@native("_shapecheck.is_device")
def _is_device(frame: Frame, value: Value) -> bool:
    return tensor_calls.is_device(settle(frame.run, value))


@native("_shapecheck.only_initializes")
def _only_initializes(frame: Frame, function: Value) -> bool:
    """Whether a function for `Module.apply` only fills weights, and need not be followed."""
    function = settle(frame.run, function)
    function = function.function if type(function) is Bound else function
    if type(function) is not FunctionValue:
        is_unread = isinstance(function, Unknown) and type(function) is not Choice
        return is_unread and frame.run.assume(PLAIN_INITIALIZER)
    others = _other_calls(function.scope.module.source, function.node)
    if others is None or not all(map(conventions.fills_weights, others)):
        return False
    return not others or frame.run.assume(PLAIN_INITIALIZER)


@queries.kept
def _other_calls(source: SourceModule, function: nodes.Function) -> list[str] | None:
    """The calls that do more than read or fill a tensor; None if the function itself does."""
    for statement in queries.statements_in(function.body):
        targets = queries.targets_of(statement)
        if type(statement) is nodes.Declare or any(type(t) is not nodes.Name for t in targets):
            return None
    calls_made = (part for part in queries.walk(function.body) if isinstance(part, nodes.Call))
    return [queries.last_name(call) or "" for call in calls_made if not _is_harmless(call)]


def _is_harmless(call: nodes.Call) -> bool:
    name = queries.last_name(call) or ""
    owner = call.function.value if isinstance(call.function, nodes.Attribute) else None
    if queries.last_name(owner) in ("init", "math"):
        return True
    if name in ("requires_grad_", "detach_"):
        return False
    fills = name.endswith("_") and not name.endswith("__") and name not in queries.RESHAPERS
    return fills or (
        name in _READING_CALLS and not (owner is not None and name in ("float", "type"))
    )


@native("_shapecheck.member_at")
def _member_at(frame: Frame, members: Value, index: Value) -> Value:
    """An empty container is left alone: code that was not followed may have filled it."""
    if type(members) is ListValue and type(index) is int:
        items = iteration.items_of(frame, members)
        if items and not has_runs(items) and not -len(items) <= index < len(items):
            message = f"index {index} is out of range for a container of length {len(items)}"
            failures.report(frame, ViolationError(codes.INDEX_VALUE, message))
    return subscripts.get_item(frame, members, index)
