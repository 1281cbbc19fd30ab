"""The methods of `DictConfig` and `ListConfig`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import across, or_else, settle, without_absence
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs import nodes, resolution
from shapecheck.interpreter.objects import (
    arithmetic,
    attributes,
    calls,
    comparisons,
    iteration,
    mappings,
    subscripts,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    DictValue,
    Instance,
    ListValue,
    Native,
    Value,
)
from shapecheck.interpreter.values.table import constructor, method
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.tensors.unknowns import Unknown

nodes.DICT_CONFIG.intercepts = frozenset({"__setattr__"})


@constructor("DictConfig ListConfig")
def _construct(frame: Frame, content: Value, **options: Value) -> Value:
    node = nodes.wrapped(frame, content)
    return node if nodes.is_node(node) else Unknown(loss=getattr(content, "loss", None))


def _item(frame: Frame, self: Instance, key: Value) -> Value:
    if type(key := settle(frame.run, key)) is Choice:
        return paths.split(frame, key, partial(_item, frame, self))
    return resolution.item_of(frame, self, key)


def _required(error: str, frame: Frame, self: Instance, key: Value) -> Value:
    value = without_absence(_item(frame, self, key))
    if value is not MISSING:
        return value
    exceptions.python_error(frame, error)
    return locations.lost(frame, Cause.UNKNOWN_OPTION, f"`{nodes.name_of(self, key)}` has no value")


@method("DictConfig", "__getattr__", Instance)
def _attribute(frame: Frame, self: Instance, name: Value) -> Value:
    """The lookup itself waits for an AttributeError, which would lose the cause."""
    lookup = frame.run.verdicts.handlers.pop() if frame.run.verdicts.handlers else None
    try:
        return _required("AttributeError", frame, self, name)
    finally:
        frame.run.verdicts.handlers += [lookup] if lookup else []


method("DictConfig", "__getitem__", Instance)(partial(_required, "KeyError"))


@method("DictConfig", "get", Instance)
def _get(frame: Frame, self: Instance, key: Value, default_value: Value = None) -> Value:
    return or_else(frame.run, _item(frame, self, key), default_value)


@method("DictConfig", "__setattr__ __setitem__ __delitem__", Instance)
def _set(frame: Frame, self: Instance, key: Value, value: Value = MISSING) -> None:
    nodes.store(frame, self, key, value)


nodes.DICT_CONFIG.cells["__delattr__"] = nodes.DICT_CONFIG.cells["__delitem__"]


@method("DictConfig", "pop", Instance)
def _pop(frame: Frame, self: Instance, key: Value, default: Value = MISSING) -> Value:
    is_required = default is MISSING
    value = (
        _required("KeyError", frame, self, key) if is_required else _get(frame, self, key, default)
    )
    nodes.store(frame, self, key, MISSING)
    return value


@method("DictConfig", "setdefault", Instance)
def _setdefault(frame: Frame, self: Instance, key: Value, default: Value = None) -> Value:
    if nodes.stored(frame, self, key) is MISSING:
        nodes.store(frame, self, key, default)
    return _get(frame, self, key, default)


@method("DictConfig", "update", Instance, takes_runs=True)
def _update(frame: Frame, self: Instance, other: Value = (), /, **kwargs: Value) -> None:
    entries = frame.run.heap.new_dict()
    for source in (other, frame.run.heap.new_dict(kwargs)):
        mappings.update(frame, entries, source)
    for key, value in entries.cells.items():
        nodes.store(frame, self, key, or_else(frame.run, value, Unknown()))


@method("DictConfig", "merge_with", Instance)
def _merge_with(frame: Frame, self: Instance, *others: Value) -> None:
    for other in others:
        nodes.merge_into(frame, self, nodes.wrapped(frame, other))


@method("DictConfig", "__contains__", Instance)
def _contains(frame: Frame, self: Instance, key: Value) -> Value:
    held = nodes.stored(frame, self, key)
    if isinstance(held, Unknown) and type(held) is not Choice:
        return mappings.has_key(frame, nodes.table_of(frame, self), key)
    return across(frame.run, held, lambda arm: arm is not MISSING and not nodes.is_mandatory(arm))


@method("DictConfig", "keys", Instance)
def _keys(frame: Frame, self: Instance) -> Value:
    return DictValue(nodes.table_of(frame, self).cells, is_set=True)


@method("DictConfig", "items", Instance)
def _items(frame: Frame, self: Instance) -> Value:
    return mappings.entries(frame, resolution.entries_of(frame, self), lambda *pair: pair)


@method("DictConfig", "values", Instance)
def _values(frame: Frame, self: Instance) -> Value:
    return mappings.entries(frame, resolution.entries_of(frame, self), lambda key, value: value)


@method("DictConfig ListConfig", "__iter__", Instance)
def _iterate(frame: Frame, self: Instance) -> Value:
    if nodes.is_mapping(self):
        return frame.run.heap.new_list(iteration.items_of(frame, _keys(frame, self)), True)
    return frame.run.heap.new_list(resolution.items_of(frame, self), True)


@method("DictConfig ListConfig", "__len__", Instance)
def _length(frame: Frame, self: Instance) -> Value:
    return iteration.length_of(frame, nodes.content_of(frame, self))


@method("DictConfig ListConfig", "copy __copy__", Instance)
def _copy(frame: Frame, self: Instance) -> Value:
    return nodes.copied(frame, self)


def _compare(symbol: str, frame: Frame, self: Instance, other: Value) -> Value:
    if type(other) is tuple:
        other = frame.run.heap.new_list(other)
    sides = (resolution.plain(frame, side, True, False) for side in (self, other))
    return comparisons.compare(frame, symbol, *sides)


method("DictConfig ListConfig", "__eq__", Instance)(partial(_compare, "=="))
method("DictConfig ListConfig", "__ne__", Instance)(partial(_compare, "!="))


def _as_list(frame: Frame, value: Value) -> Value:
    is_list = nodes.is_node(value) and not nodes.is_mapping(value)
    return frame.run.heap.new_list(resolution.items_of(frame, value)) if is_list else value


@method("ListConfig", "__getitem__", Instance)
def _index(frame: Frame, self: Instance, index: Value) -> Value:
    value = subscripts.get_item(frame, _as_list(frame, self), index)
    return nodes.wrapped(frame, value) if type(index) is slice else value


def _reading(name: str, frame: Frame, self: Instance, *args: Value) -> Value:
    return calls.call(frame, attributes.get(frame, _as_list(frame, self), name), list(args), {})


def _changing(name: str, frame: Frame, self: Instance, *args: Value) -> Value:
    """Interpolations among the items keep the values that they have now."""
    items = _as_list(frame, self)
    result = calls.call(frame, attributes.get(frame, items, name), list(args), {})
    kept = (i if nodes.is_node(i) else nodes.wrapped(frame, i, self) for i in items.items)
    if type(content := nodes.content_of(frame, self)) is ListValue:
        frame.run.heap.set_items(content, tuple(kept))
    return result


def _joining(is_reflected: bool, frame: Frame, self: Instance, other: Value) -> Value:
    sides = [_as_list(frame, self), frame.run.heap.new_list(iteration.items_of(frame, other))]
    return nodes.wrapped(frame, arithmetic.binary(frame, "+", *sides[:: -1 if is_reflected else 1]))


def _list_methods(names: str, function: Callable[..., Value]) -> None:
    for name in names.split():
        nodes.LIST_CONFIG.cells[name] = Native(name, partial(function, name), receiver=Instance)


_list_methods("__contains__ count index", _reading)
_list_methods(
    "__delitem__ __setitem__ append clear extend insert pop remove reverse sort", _changing
)
method("ListConfig", "__add__", Instance)(partial(_joining, False))
method("ListConfig", "__radd__", Instance)(partial(_joining, True))
