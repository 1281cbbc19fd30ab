"""Looking at objects and classes: `getattr`, `isinstance`, `super`, `property` and their kin."""

from __future__ import annotations

from shapecheck.interpreter import (
    attributes,
    calls,
    classes,
    comprehensions,
    forgetting,
    handlers,
    inspection,
    modules,
)
from shapecheck.interpreter.conditions import across, or_else, settle
from shapecheck.interpreter.natives.table import CLASSES, NATIVES, constructor, method, native
from shapecheck.interpreter.run import Frame
from shapecheck.interpreter.sources import SourceModule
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
    is_number,
)
from shapecheck.tensors.dtypes import DType, Kind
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
        return run.new_dict({k: Unknown() if type(v) is Lazy else v for k, v in cls.cells.items()})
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
        return _object_with(frame, co_varnames=names)
    return Unknown() if name.startswith("__") else MISSING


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
    is_vague = isinstance(owner, ModuleValue) or classes.is_open(owner)
    if _is_unlisted(owner, name, value) or (is_vague and isinstance(value, Unknown)):
        answer = frame.run.derive("has", owner, name)
        answer.from_caller = False  # it is fixed, though not known
        return answer
    return across(frame.run, value, lambda arm: arm is not MISSING)


def _is_unlisted(owner: Value, name: str, value: Value) -> bool:
    """Whether this is a library's attribute that no model has, and that may not exist."""
    if type(owner) is Instance and value is MISSING and name in _LEFT_OUT_OF_MODELS:
        return any(base.module and base.module.source.is_prelude for base in owner.cls.mro)
    return isinstance(owner, Tensor | External) and type(value) is External and name != "__file__"


@native("setattr")
def _setattr(frame: Frame, owner: Value, name: Value, value: Value) -> None:
    if type(name) is str:
        attributes.store(frame, owner, name, value)
    elif type(owner) is Choice:
        for arm in (owner.yes, owner.no):
            _setattr(frame, arm, name, value)
    elif type(owner) is Instance and type(value) is Instance and _is_numbered(name):
        prefix = name.operands[0] if type(name.operands[0]) is str else ""
        for key in (*(key for key in owner.cells if key.startswith(prefix) and prefix), OPEN):
            frame.run.write(owner.cells, key, Unknown())  # a new layer, as in f"block{i}"
    elif type(owner) is Instance and type(value) is Tensor:
        for key, old in list(owner.cells.items()):
            if type(old) is Tensor or old is None:
                frame.run.write(owner.cells, key, Unknown())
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
    return across(frame.run, value, lambda arm: classes.class_of(arm) or Unknown())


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


@native("exec")
def _exec(frame: Frame, source: Value, *scopes: Value) -> None:
    """Code that is not read may rebind any global that holds data."""
    forgetting.forget_globals(frame.run, frame.module)


@native("globals")
def _globals(frame: Frame) -> Value:
    if not frame.module.is_lazy and _edits_globals(frame.module.source):
        forgetting.forget_globals(frame.run, frame.module)
    return Unknown()


@inspection.kept
def _edits_globals(source: SourceModule) -> bool:
    definitions = inspection.definitions_in(source.tree.body)
    return any(
        inspection.last_name(changed) == "globals"
        for body in (source.tree.body, *(d.body for d in definitions))
        for statement in inspection.statements_in(body)
        for changed in inspection.changed_objects(statement)
    )


@native("dir")
def _dir(frame: Frame, owner: Value) -> Value:
    if type(owner) is not ClassValue or owner.is_open:
        return Unknown()
    return frame.run.new_list(tuple(sorted({name for cls in owner.mro for name in cls.cells})))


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
        default = Unknown() if is_model else calls.default_of(frame, function, parameter.name)
        default = NO_DEFAULT if default is MISSING else default
        parameters[parameter.name] = _object_with(frame, name=parameter.name, default=default)
    return _object_with(frame, parameters=frame.run.new_dict(parameters))


def _object_with(frame: Frame, /, **known: Value) -> Instance:
    cells = frame.run.new_cells(Role.CONTENTS, {**known, OPEN: Unknown()})
    return Instance(CLASSES["object"], cells)


@native("importlib.util.find_spec")
def _find_spec(frame: Frame, name: Value) -> Value:
    if type(name) is not str or not name.isidentifier():
        return Unknown()
    if not modules.is_installed(frame, name):
        return None
    return _object_with(frame)


@native("importlib.import_module")
def _import_module(frame: Frame, name: Value, package: Value = None) -> Value:
    if type(name) is not str or not all(map(str.isidentifier, name.split("."))):
        return Unknown()
    return modules.import_by_name(frame, name)


@native("__import__")
def _import(frame: Frame, name: Value) -> Value:
    return _import_module(frame, name.partition(".")[0] if type(name) is str else name)


@native("locals")
def _locals(frame: Frame) -> Value:
    return frame.run.new_dict(frame.cells) if frame.function and not frame.owner else Unknown()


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
    return handlers.python_error(frame, "AttributeError") if value is MISSING else value


@method("object", "__setattr__", Instance)
def _plain_setattr(frame: Frame, self: Instance, name: Value, value: Value) -> None:
    if type(name) is str:
        attributes.plain_store(frame, self, name, value)
    else:
        forgetting.forget(frame.run, self)


@method("object", "__delattr__", Instance)
def _plain_delattr(frame: Frame, self: Instance, name: Value) -> None:
    _plain_setattr(frame, self, name, MISSING)
