"""Attributes of built-in values, functions and classes."""

from __future__ import annotations

from shapecheck.interpreter.objects import attributes, classes
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    ClassValue,
    DictValue,
    FunctionValue,
    Instance,
    Lazy,
    Native,
    Property,
    Role,
    Value,
)
from shapecheck.interpreter.values.table import CLASSES, NATIVES
from shapecheck.tensors.devices import CALLERS
from shapecheck.tensors.dtypes import Device, DType, Kind
from shapecheck.tensors.unknowns import Unknown

_HOST_TYPES = {"str": str, "list": list, "tuple": tuple, "dict": dict, "set": set, "int": int}


def attribute_of(frame: Frame, owner: Value, name: str) -> Value:
    """An attribute of a built-in value."""
    if isinstance(owner, tuple) and name in getattr(owner, "_fields", ()):
        return getattr(owner, name)
    if isinstance(owner, slice | range) and name in ("start", "stop", "step"):
        return getattr(owner, name)
    if isinstance(owner, FunctionValue):
        return _function_attribute(frame, owner, name)
    if isinstance(owner, Bound):
        own = {"__self__": owner.receiver, "__func__": owner.function}
        return own[name] if name in own else attributes.find(frame, owner.function, name)
    if isinstance(owner, Native) and f"{owner.name}.{name}" in NATIVES:
        return NATIVES[f"{owner.name}.{name}"]
    if isinstance(owner, Property) and name == "setter":
        return Native(name, lambda frame, setter: Property(owner.getter, setter))
    if isinstance(owner, Property) and name in ("fget", "deleter"):
        return owner.getter if name == "fget" else Native(name, lambda frame, deleter: owner)
    if isinstance(owner, DType) and name == "is_floating_point" and owner.kind is not None:
        return owner.kind is Kind.FLOAT
    if isinstance(owner, Device) and name == "type" and owner.kind and owner is not CALLERS:
        return owner.kind
    cls = classes.class_of(owner)
    if cls is None or hasattr(owner, "_fields"):
        return Unknown()
    member = cls.lookup(name)
    if member is not MISSING:
        return Bound(member, owner)
    if name == "__class__":
        return cls
    host = type(None) if owner is None else _HOST_TYPES.get(cls.name)
    if host is not None and not hasattr(host, name) and name != "move_to_end":
        return MISSING
    return Bound(NATIVES["_shapecheck.unknown_method"], owner)


def class_attribute(frame: Frame, cls: ClassValue, name: str) -> Value:
    if name in ("__name__", "__qualname__"):
        return cls.name
    if name == "__module__" and cls.module is not None and not cls.module.source.is_prelude:
        return cls.module.source.name
    if name == "__dict__":
        run = frame.run
        return run.heap.new_dict(
            {k: Unknown() if type(v) is Lazy else v for k, v in cls.cells.items()}
        )
    if name == "__mro__" and not cls.is_open:
        return cls.mro
    return Unknown() if cls.is_open or name.startswith("__") or cls.module is None else MISSING


def dict_of(instance: Instance) -> DictValue:
    return DictValue(instance.cells)


def _function_attribute(frame: Frame, function: FunctionValue, name: str) -> Value:
    if function.cells is not None and name in function.cells:
        return function.cells[name]
    if name == "__name__":
        return function.node.name
    if name == "__module__" and not function.scope.module.source.is_prelude:
        return function.scope.module.cells["__name__"]
    if name == "__code__":
        names = tuple(parameter.name for parameter in function.node.parameters)
        return object_with(frame, co_varnames=names)
    return Unknown() if name.startswith("__") else MISSING


def object_with(frame: Frame, /, **known: Value) -> Instance:
    cells = frame.run.heap.new_cells(Role.CONTENTS, {**known, OPEN: Unknown()})
    return Instance(CLASSES["object"], cells)
