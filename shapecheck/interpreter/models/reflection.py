"""Looking at objects and classes: `getattr`, `isinstance`, `super`, `property` and their kin."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import across, or_else, settle
from shapecheck.interpreter.imports import members
from shapecheck.interpreter.language import comprehensions, functions
from shapecheck.interpreter.models import namespaces
from shapecheck.interpreter.objects import attributes, classes, forgetting
from shapecheck.interpreter.objects.builtin_attributes import object_with
from shapecheck.interpreter.objects.comparisons import TENSOR_CLASS
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    ModuleValue,
    Native,
    Operator,
    Property,
    Super,
    Unbound,
    Value,
    is_number,
)
from shapecheck.interpreter.values.table import CLASSES, NATIVES, constructor, method, native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_LEFT_OUT_OF_MODELS = frozenset(
    (
        "_apply _backward_hooks all_weights flatten_parameters mode output_padding padding_mode "
        "reset_parameters reset_running_stats transposed"
    ).split()
)
NO_DEFAULT = External("inspect.Parameter.empty")
NATIVES.update(dict.fromkeys((NO_DEFAULT.path, "inspect.Signature.empty"), NO_DEFAULT))


@native("_shapecheck.unknown_method", takes_runs=True)
def _unknown_method(frame: Frame, /, *args: Value, **kwargs: Value) -> Value:
    return forgetting.unknown_call(frame, Unknown(), list(args[:1]), {})


@native("getattr")
def _getattr(frame: Frame, owner: Value, name: Value, default: Value = MISSING) -> Value:
    if type(name) is Choice:
        return across(frame.run, name, lambda arm: _getattr(frame, owner, arm, default))
    if type(name) is not str:
        return Unknown()
    if default is MISSING:
        return attributes.get(frame, owner, name)
    value = attributes.probe(frame, owner, name)
    return Unknown() if _is_unlisted(owner, name, value) else or_else(frame.run, value, default)


@native("hasattr")
def _hasattr(frame: Frame, owner: Value, name: Value) -> Value:
    if type(name) is not str:
        return Unknown()
    if isinstance(owner, Unknown) and type(owner) not in (Choice, External):
        return frame.run.derive("has", owner, name)
    value = attributes.probe(frame, owner, name)
    is_vague = isinstance(owner, ModuleValue) or classes.is_open(owner) or _makes_up(owner, name)
    if _is_unlisted(owner, name, value) or (is_vague and isinstance(value, Unknown)):
        answer = frame.run.derive("has", owner, name)
        answer.from_caller = False  # it is fixed, though not known
        return answer
    return across(frame.run, value, lambda arm: arm is not MISSING)


def _makes_up(owner: Value, name: str) -> bool:
    """Whether this is the model of a data library's object, which answers to any name."""
    if type(owner) is not Instance or name in owner.cells or owner.cls.lookup(name) is not MISSING:
        return False
    hook = owner.cls.lookup("__getattr__")
    source = hook.scope.module.source if type(hook) is FunctionValue else None
    return source is not None and source.is_prelude and not source.name.startswith("torch.")


def _is_unlisted(owner: Value, name: str, value: Value) -> bool:
    """Whether this is a library's attribute that no model has, and that may not exist."""
    if type(owner) is Instance and value is MISSING and name in _LEFT_OUT_OF_MODELS:
        return any(base.module and base.module.source.is_prelude for base in owner.cls.mro)
    return isinstance(owner, Tensor | External) and type(value) is External and name != "__file__"


@native("setattr")
def _setattr(frame: Frame, owner: Value, name: Value, value: Value) -> None:
    if type(name) is str:
        attributes.store(frame, owner, name, value)
    elif type(owner) is ModuleValue:
        members.forget_members(frame.run, owner)
    elif type(owner) is Choice:
        for arm in (owner.yes, owner.no):
            _setattr(frame, arm, name, value)
    elif type(owner) is Instance and type(value) is Instance and _is_numbered(name):
        prefix = name.operands[0] if type(name.operands[0]) is str else ""
        for key in (*(key for key in owner.cells if key.startswith(prefix) and prefix), OPEN):
            frame.run.heap.write(owner.cells, key, Unknown())  # a new layer, as in f"block{i}"
    elif type(owner) is Instance and type(value) is Tensor:
        for key, old in list(owner.cells.items()):
            if type(old) is Tensor or old is None:
                frame.run.heap.write(owner.cells, key, Unknown())
    else:
        forgetting.forget(frame.run, owner)


def _is_numbered(name: Value) -> bool:
    return getattr(name, "operator", None) == "format"


@native("delattr")
def _delattr(frame: Frame, owner: Value, name: Value) -> None:
    _setattr(frame, owner, name, MISSING)


@native("vars")
def _vars(frame: Frame, owner: Value) -> Value:
    return attributes.get(frame, owner, "__dict__")


@native("isinstance")
def _isinstance(frame: Frame, value: Value, wanted: Value) -> Value:
    return classes.is_instance(frame, value, wanted)


@native("torch.is_tensor")
def _is_tensor(frame: Frame, obj: Value) -> Value:
    return classes.is_instance(frame, obj, External("torch.Tensor"))


@native("issubclass")
def _issubclass(frame: Frame, cls: Value, wanted: Value) -> Value:
    if type(cls) is not ClassValue:
        return Unknown()
    return classes.is_instance(frame, classes.allocate(frame.run, cls), wanted)


@native("callable")
def _callable(frame: Frame, value: Value) -> Value:
    def decide(value: Value) -> Value:
        if isinstance(value, Instance):
            return value.cls.lookup("__call__") is not MISSING or (value.cls.is_open and Unknown())
        if isinstance(value, Unknown) and not is_number(value):
            return frame.run.derive("callable", value)
        return isinstance(value, FunctionValue | Bound | Native | Operator | ClassValue | Unbound)

    return across(frame.run, value, decide)


@constructor("type")
def _type(frame: Frame, value: Value) -> Value:
    def class_of(arm: Value) -> Value:
        if type(arm) is Tensor:  # it may be of a subclass, such as `Parameter`
            return frame.run.derive(TENSOR_CLASS, Unknown())
        return classes.class_of(arm) or Unknown()

    return across(frame.run, value, class_of)


@native("super")
def _super(frame: Frame, after: Value = MISSING, receiver: Value = MISSING) -> Value:
    if after is MISSING:
        scope = comprehensions.enclosing(frame)
        function = scope.function
        if function is None or not function.node.parameters:
            return Unknown()
        after, receiver = function.scope.owner, scope.cells.get(function.node.parameters[0].name)
    return Super(after, settle(frame.run, receiver)) if type(after) is ClassValue else Unknown()


@native("property")
def _property(frame: Frame, fget: Value, fset: Value = None, *rest: Value, **named: Value) -> Value:
    return Property(fget, fset)


@native("functools.cached_property")
def _cached_property(frame: Frame, getter: Value) -> Value:
    return Property(getter, is_cached=True)


@native("staticmethod")
def _staticmethod(frame: Frame, function: Value) -> Value:
    return Unbound(function, takes_class=False)


@native("classmethod")
def _classmethod(frame: Frame, function: Value) -> Value:
    return Unbound(function, takes_class=True)


@native("dir")
def _dir(frame: Frame, owner: Value) -> Value:
    if type(owner) in (ModuleValue, External):
        return frame.run.heap.new_list(namespaces.sorted_names(frame, owner))
    if type(owner) is not ClassValue or owner.is_open:
        return Unknown()
    return frame.run.heap.new_list(tuple(sorted({name for cls in owner.mro for name in cls.cells})))


@native("inspect.signature")
def _signature(frame: Frame, function: Value) -> Value:
    """The parameters' names and defaults. A wrapper reports those of what it wraps: unknown."""
    if type(function) is ClassValue and not function.is_open:
        is_plain = function.lookup("__new__") is CLASSES["object"].cells["__new__"]
        function = (
            Bound(attributes.get(frame, function, "__init__"), function) if is_plain else None
        )
    is_bound = type(function) is Bound
    function = function.function if is_bound else function
    if type(function) is not FunctionValue or function.scope.function is not None:
        return Unknown()
    is_model = function.scope.module.source.is_prelude
    parameters = {}
    for parameter in function.node.parameters[is_bound:]:
        if is_model and parameter.kind in ("*", "**"):
            return Unknown()  # it stands for parameters that the real one names
        default = Unknown() if is_model else functions.default_of(frame, function, parameter.name)
        default = NO_DEFAULT if default is MISSING else default
        parameters[parameter.name] = object_with(frame, name=parameter.name, default=default)
    return object_with(frame, parameters=frame.run.heap.new_dict(parameters))


@native("locals")
def _locals(frame: Frame) -> Value:
    return frame.run.heap.new_dict(frame.cells) if frame.function and not frame.owner else Unknown()


def _nothing(frame: Frame, /, *args: Value, **kwargs: Value) -> None:
    return None


def _new(frame: Frame, cls: Value, /, *args: Value, **kwargs: Value) -> Value:
    return classes.allocate(frame.run, cls) if type(cls) is ClassValue else Unknown()


CLASSES["object"].cells.update(
    __init__=Native("__init__", _nothing, takes_runs=True),
    __init_subclass__=Unbound(Native("__init_subclass__", _nothing, takes_runs=True), False),
    __new__=Unbound(Native("__new__", _new, takes_runs=True), takes_class=False),
)
NATIVES["builtins.print"] = Native("print", _nothing, takes_runs=True)


@method("object", "__getattribute__", Instance)
def _plain_getattr(frame: Frame, self: Instance, name: Value) -> Value:
    value = attributes.plain_attribute(frame, self, name) if type(name) is str else Unknown()
    return exceptions.python_error(frame, "AttributeError") if value is MISSING else value


@method("object", "__setattr__", Instance)
def _plain_setattr(frame: Frame, self: Instance, name: Value, value: Value) -> None:
    if type(name) is str:
        attributes.plain_store(frame, self, name, value)
    else:
        forgetting.forget(frame.run, self)


@method("object", "__delattr__", Instance)
def _plain_delattr(frame: Frame, self: Instance, name: Value) -> None:
    _plain_setattr(frame, self, name, MISSING)
