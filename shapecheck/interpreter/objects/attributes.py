"""Reading and writing attributes."""

from __future__ import annotations

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import (
    across,
    is_present,
    or_else,
    settle,
    without_absence,
)
from shapecheck.interpreter.objects import (
    builtin_attributes,
    calls,
    classes,
    tensor_calls,
    unproven,
)
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Lazy,
    ModuleValue,
    Native,
    Operator,
    Property,
    Role,
    Super,
    Unbound,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.table import CLASSES
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

CODE = (FunctionValue, Native, Property, Lazy, Unbound)
EMPTIED = "_emptied"  # the cell with the names of the layers that were set to None


def get(frame: Frame, owner: Value, name: str) -> Value:
    value = find(frame, owner, name)
    if isinstance(value, Unknown):
        value = settle(frame.run, value)
        value = value if is_present(value) else without_absence(value)
    return exceptions.python_error(frame, "AttributeError") if value is MISSING else value


def probe(frame: Frame, owner: Value, name: str) -> Value:
    """As `find`, but an AttributeError from the object's own hooks also gives MISSING."""
    if type(owner) is Choice:
        return paths.branch(
            frame,
            owner.condition,
            lambda: probe(frame, owner.yes, name),
            lambda: probe(frame, owner.no, name),
            trusted=False,
        )
    frame.run.verdicts.handlers.append((frame, frozenset({"AttributeError"})))
    try:
        return settle(frame.run, find(frame, owner, name))
    except RaisedError:
        return MISSING
    finally:
        frame.run.verdicts.handlers.pop()


def find(frame: Frame, owner: Value, name: str) -> Value:
    """The attribute, or MISSING if there surely is none."""
    kind = type(owner)
    if kind is Instance:
        return _of_instance(frame, owner, name)
    if kind is Tensor:
        return tensor_calls.attribute_of(frame, owner, name)
    if kind is ModuleValue or (kind is External and not unproven.may_be_tensor(frame, owner, name)):
        return frame.run.evaluator.member_of(frame, owner, name)
    if kind is ClassValue:
        return _of_class(frame, owner, name)
    if kind is Super:
        return _of_super(frame, owner, name)
    if isinstance(owner, Unknown):
        settled = settle(frame.run, owner)
        if settled is not owner:
            return find(frame, settled, name)
        if kind is Choice:
            return paths.split(frame, owner, lambda arm: find(frame, arm, name))
        return unproven.attribute_of(frame, owner, name)
    return builtin_attributes.attribute_of(frame, owner, name)


def plain_attribute(frame: Frame, instance: Instance, name: str) -> Value:
    """As `object.__getattribute__`."""
    value = instance.cells.get(name, MISSING)
    if value is MISSING:
        return _inherited(frame, instance, name)
    if type(value) is Choice and not is_present(value):
        return or_else(frame.run, value, _inherited(frame, instance, name))
    return value


def _inherited(frame: Frame, instance: Instance, name: str) -> Value:
    value = instance.cls.lookup(name)
    if value is MISSING:
        if name == "__class__":
            return instance.cls
        if name == "__dict__":
            return builtin_attributes.dict_of(instance)
        if name in ("__module__", "__doc__"):
            return builtin_attributes.class_attribute(frame, instance.cls, name)
    elif OPEN not in instance.cells or isinstance(value, CODE):
        result = from_class(frame, instance, value)
        member = value.value if type(value) is Lazy else value
        if type(member) is Property and member.is_cached:
            frame.run.heap.write(instance.cells, name, result)
        return result
    if OPEN in instance.cells or instance.cls.is_open:
        rest = instance.cells.get(OPEN, Unknown(loss=instance.cls.loss))
        return frame.run.derive("attribute", rest, name, name=name if name == "device" else None)
    return MISSING


def from_class(frame: Frame, receiver: Value, value: Value) -> Value:
    """What a class's member becomes when it is read through an instance."""
    kind = type(value)
    if kind is FunctionValue or kind is Native:
        return Bound(value, receiver)
    if kind is Lazy:
        return from_class(frame, receiver, frame.run.force(value))
    if kind is Property:
        return calls.call(frame, value.getter, [receiver], {})
    if kind is Unbound:
        cls = receiver if type(receiver) is ClassValue else classes.class_of(receiver)
        return Bound(value.function, cls) if value.takes_class else value.function
    if kind is Choice:
        return across(frame.run, value, lambda arm: from_class(frame, receiver, arm))
    if kind is Instance and value.cls.lookup("__get__") is not MISSING:
        return calls.call_method(frame, value, "__get__", receiver, classes.class_of(receiver))
    return value


def _of_instance(frame: Frame, instance: Instance, name: str) -> Value:
    if "__getattribute__" in instance.cls.intercepts:
        value = _ask(frame, instance, "__getattribute__", name)
    else:
        value = plain_attribute(frame, instance, name)
    if value is MISSING and instance.cls.lookup("__getattr__") is not MISSING:
        return _ask(frame, instance, "__getattr__", name)
    return value


def _ask(frame: Frame, instance: Instance, hook: str, name: str) -> Value:
    frame.run.verdicts.handlers.append((frame, frozenset({"AttributeError"})))
    try:
        return calls.call_method(frame, instance, hook, name)
    except RaisedError:
        return MISSING
    finally:
        frame.run.verdicts.handlers.pop()


def _of_class(frame: Frame, cls: ClassValue, name: str, start: int = 0) -> Value:
    value = cls.lookup(name, start)
    if type(value) is Lazy:
        value = frame.run.force(value)
    if type(value) is Unbound:
        return from_class(frame, cls, value)
    return builtin_attributes.class_attribute(frame, cls, name) if value is MISSING else value


def _of_super(frame: Frame, parent: Super, name: str) -> Value:
    receiver = parent.receiver
    cls = receiver.cls if type(receiver) is Instance else receiver
    if type(cls) is not ClassValue or parent.after not in cls.mro:
        return Unknown()
    start = cls.mro.index(parent.after) + 1
    if receiver is cls:
        return _of_class(frame, cls, name, start)
    value = cls.lookup(name, start)
    if value is MISSING and name == "__getattr__":
        value = cls.mro[-1].cells["__getattribute__"]
    if cls.is_open and (value is MISSING or (name == "__init__" and type(value) is Native)):
        return Unknown()
    return value if value is MISSING else from_class(frame, receiver, value)


def store(frame: Frame, owner: Value, name: str, value: Value) -> None:
    """Set an attribute, or delete it if the value is MISSING."""
    run = frame.run
    if type(owner) is Instance:
        if "__setattr__" in owner.cls.intercepts and value is not MISSING:
            calls.call_method(frame, owner, "__setattr__", name, value)
        elif value is MISSING and type(owner.cls.lookup("__delattr__")) is FunctionValue:
            calls.call_method(frame, owner, "__delattr__", name)
        else:
            plain_store(frame, owner, name, value)
        return
    owner = settle(run, owner)
    if type(owner) is Instance:
        store(frame, owner, name, value)
    elif type(owner) is ClassValue and owner is not CLASSES.get(owner.name):
        run.heap.write(owner.cells, name, value)
        classes.note_interceptors(owner)
    elif type(owner) is FunctionValue:
        if owner.cells is None:
            owner.cells = run.heap.new_cells(Role.CONTENTS)
        run.heap.write(owner.cells, name, value)
    elif type(owner) is Tensor:
        tensor_calls.store_attribute(frame, owner, name, value)
    elif type(owner) is Choice:
        paths.split(frame, owner, lambda arm: store(frame, arm, name, value))
    elif type(owner) in (ModuleValue, Operator) or (
        type(owner) is External and not owner.is_result
    ):
        run.evaluator.set_member(frame, owner, name, value)
    elif isinstance(owner, Unknown):
        unproven.note_changed(run, owner)
        if name == "requires_grad":
            tensor_calls.switch_gradient(frame, owner, value)


def plain_store(frame: Frame, instance: Instance, name: str, value: Value) -> None:
    """As `object.__setattr__`."""
    if name == "__class__":  # on every path, since an object's class cannot be taken back
        instance.cls = classes.new_class(frame.run, instance.cls.name, [Unknown()])
        return
    if name == "__dict__":  # as in `self.__dict__ = self`; likewise on every path
        table = payload_of(value)
        unknown = frame.run.heap.new_cells(Role.CONTENTS, {OPEN: Unknown()})
        instance.cells = table.cells if type(table) is DictValue else unknown
        return
    member = instance.cls.lookup(name)
    if member is not MISSING and value is not MISSING:
        member = frame.run.force(member) if type(member) is Lazy else member
        if type(member) is Property and member.setter is not None:
            calls.call(frame, member.setter, [instance, value], {})
            return
        if type(member) is Instance and member.cls.lookup("__set__") is not MISSING:
            calls.call_method(frame, member, "__set__", instance, value)
            return
    if frame.run.presumed and type(value) is Tensor and value.dims == (0,):
        value = Unknown()  # a placeholder, which is filled before the object is used
    if (value is None or type(value) is Instance) and name in instance.cells:
        _keep_order_of_layers(frame, instance, name, value)
    frame.run.heap.write(instance.cells, name, value)


def _keep_order_of_layers(frame: Frame, owner: Instance, name: str, value: Value) -> None:
    """A name takes its place among a module's layers when it first holds one, and keeps it."""

    def is_module(value: Value) -> bool:
        return type(value) is Instance and value.cls.lookup("add_module") is not MISSING

    old, emptied = owner.cells[name], owner.cells.get(EMPTIED, ())
    if not is_module(owner) or type(emptied) is not tuple or name in emptied:
        return
    if value is None and is_module(old):
        frame.run.heap.write(owner.cells, EMPTIED, (*emptied, name))
    elif is_module(value) and not is_module(old) and not isinstance(old, Unknown):
        frame.run.heap.write(owner.cells, name, MISSING)
