"""The methods of dicts and sets."""

from __future__ import annotations

from shapecheck.interpreter.objects import calls, iteration, mappings, subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    DictValue,
    Instance,
    Native,
    Unbound,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.table import CLASSES, constructor, method
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.tensors.unknowns import Unknown


@constructor("dict", takes_runs=True)
def _dict(frame: Frame, source: Value = (), /, **kwargs: Value) -> Value:
    result = frame.run.heap.new_dict()
    _update(frame, result, source, **kwargs)
    return result


@method("dict", "update __init__", DictValue, takes_runs=True)
def _update(frame: Frame, self: DictValue, source: Value = (), /, **kwargs: Value) -> None:
    mappings.update(frame, self, source)
    mappings.update(frame, self, frame.run.heap.new_dict(kwargs))


@method("dict", "__getitem__", (DictValue, Instance))
def _getitem(frame: Frame, self: Value, key: Value) -> Value:
    table = payload_of(self)
    if type(table) is not DictValue:
        return Unknown()
    if table is not self and self.cls.lookup("__missing__") is not MISSING:
        is_held = mappings.has_key(frame, table, key)
        if is_held is False:
            return calls.call_method(frame, self, "__missing__", key)
        if is_held is not True:
            return Unknown()
    return subscripts.get_item(frame, table, key)


@method("dict", "__setitem__ __delitem__", DictValue)
@method("set", "discard remove", DictValue)
def _setitem(frame: Frame, self: DictValue, key: Value, value: Value = MISSING) -> None:
    mappings.store(frame, self, key, value)


@method("dict", "get", DictValue)
def _get(frame: Frame, self: DictValue, key: Value, default: Value = None) -> Value:
    return mappings.lookup(frame, self, key, default)


@method("dict", "pop", DictValue)
def _pop(frame: Frame, self: DictValue, key: Value, default: Value = MISSING) -> Value:
    value = mappings.lookup(frame, self, key, default)
    mappings.store(frame, self, key, MISSING)
    return exceptions.python_error(frame, "KeyError") if value is MISSING else value


@method("dict", "setdefault", DictValue)
def _setdefault(frame: Frame, self: DictValue, key: Value, default: Value = None) -> Value:
    value = mappings.lookup(frame, self, key, default)
    mappings.store(frame, self, key, value)
    return value


@method("dict", "keys", DictValue)
def _keys(frame: Frame, self: DictValue) -> Value:
    return DictValue(self.cells, is_set=True)


@method("dict", "values", DictValue)
def _values(frame: Frame, self: DictValue) -> Value:
    return mappings.entries(frame, self, lambda key, value: value)


@method("dict", "items", DictValue)
def _items(frame: Frame, self: DictValue) -> Value:
    return mappings.entries(frame, self, lambda key, value: (key, value))


@method("dict set", "copy", DictValue)
def _copy(frame: Frame, self: DictValue) -> Value:
    return frame.run.heap.new_dict(self.cells, self.is_set)


@method("dict set", "clear", DictValue)
def _clear(frame: Frame, self: DictValue) -> None:
    mappings.replace(frame, self, frame.run.heap.new_dict())


def _fromkeys(frame: Frame, keys: Value, value: Value = None) -> Value:
    result = frame.run.heap.new_dict()
    for key in iteration.consume(frame, keys):
        mappings.store(frame, result, key, value)
    return result


CLASSES["dict"].cells["fromkeys"] = Unbound(Native("fromkeys", _fromkeys), takes_class=False)


@constructor("set")
def _set(frame: Frame, iterable: Value = ()) -> DictValue:
    return mappings.new_set(frame, iteration.consume(frame, iterable))


@method("set", "add", DictValue)
def _add(frame: Frame, self: DictValue, item: Value) -> None:
    mappings.store(frame, self, item, True)


@method("set", "update", DictValue)
def _add_all(frame: Frame, self: DictValue, iterable: Value) -> None:
    mappings.update(frame, self, _set(frame, iterable))


def _combining(name: str, symbol: str) -> None:
    @method("set", name, DictValue)
    def combine(frame: Frame, self: DictValue, other: Value) -> Value:
        return mappings.combine(frame, symbol, self, _set(frame, other))


_combining("union", "|")
_combining("intersection", "&")
_combining("difference", "-")
