"""Classes: their method order, making instances, and `isinstance`."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import across
from shapecheck.interpreter.objects import attributes, calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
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
    Keywords,
    ListValue,
    Native,
    Operator,
    Role,
    Value,
    is_number,
    kind_of,
)
from shapecheck.interpreter.values.table import CLASSES, NATIVES
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.dtypes import Device, DType, Kind
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Unknown

INTERCEPTORS = ("__getattribute__", "__setattr__")
EMPTY_BASES = frozenset({"abc.ABC", "typing.Generic", "typing.Protocol"})
_BY_KIND = {Kind.BOOL: "bool", Kind.INTEGER: "int", Kind.FLOAT: "float"}
_TENSOR_WORDS = ("Tensor", "Parameter", "Buffer", "Variable", "Uninitialized")
_ABSTRACT = {
    "Iterable": "__iter__",
    "Sized": "__len__",
    "Collection": "__len__",
    "Callable": "__call__",
}
_CONCRETE = {
    "Sequence": ("list", "tuple", "str", "range"),
    "MutableSequence": ("list",),
    "List": ("list",),
    "Tuple": ("tuple",),
    "Dict": ("dict",),
    "Mapping": ("dict",),
    "MutableMapping": ("dict",),
    "Number": ("int", "float"),
    "Real": ("int", "float"),
    "Integral": ("int",),
}


def new_class(run: Run, name: str, bases: list[Value]) -> ClassValue:
    bases = [base for base in bases if not (type(base) is External and base.path in EMPTY_BASES)]
    known = [base for base in bases if isinstance(base, ClassValue)]
    cls = ClassValue(name, run.heap.new_cells(Role.VARIABLES))
    cls.is_open = len(known) < len(bases) or any(base.is_open for base in known)
    cls.is_open |= any(
        base.name in ("str", "int", "float", "set") and not base.module for base in known
    )
    if cls.is_open:
        cls.loss = next(filter(None, (getattr(base, "loss", None) for base in bases)), None)
    cls.mro = (cls, *_linearize(known or [CLASSES["object"]]))
    cls.intercepts = frozenset().union(*(base.intercepts for base in known))
    return cls


def note_interceptors(cls: ClassValue) -> None:
    cls.intercepts |= {name for name in INTERCEPTORS if name in cls.cells}


def is_plain_metaclass(metaclass: Value) -> bool:
    return metaclass is None or (type(metaclass) is External and metaclass.path == "abc.ABCMeta")


def _linearize(bases: list[ClassValue]) -> list[ClassValue]:
    """Python's C3 order."""
    if len(bases) == 1:
        return list(bases[0].mro)
    lines = [*(list(base.mro) for base in bases), list(bases)]
    order = []
    while lines := [line for line in lines if line]:
        free = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        head = next(free, lines[0][0])
        order.append(head)
        lines = [[cls for cls in line if cls is not head] for line in lines]
    return order


def instantiate(frame: Frame, cls: ClassValue, args: list[Value], kwargs: Keywords) -> Value:
    if cls.construct is not None:
        return calls.call(frame, cls.construct, args, kwargs)
    run, depth = frame.run, frame.run.exploration.layer_depth
    if (
        depth is None
        or cls.module is None
        or cls.module.source.is_prelude
        or cls.lookup("forward") is MISSING
    ):
        return _construct(frame, cls, args, kwargs)
    is_symbolic = any(isinstance(value, Poly | Unknown) for value in (*args, *kwargs.values()))
    if depth <= 0 and is_symbolic:
        return Unknown()
    run.exploration.layer_depth = depth - (cls.module.source is run.entry)
    try:
        return _construct(frame, cls, args, kwargs)
    finally:
        run.exploration.layer_depth = depth


def _construct(frame: Frame, cls: ClassValue, args: list[Value], kwargs: Keywords) -> Value:
    if cls.lookup("__new__") is CLASSES["object"].cells["__new__"]:
        instance = allocate(frame.run, cls)
    else:
        instance = calls.call(frame, attributes.get(frame, cls, "__new__"), [cls, *args], kwargs)
    if isinstance(instance, Instance) and cls in instance.cls.mro:
        initializer = attributes.from_class(frame, instance, instance.cls.lookup("__init__"))
        calls.call(frame, initializer, args, kwargs)
    return instance


def allocate(run: Run, cls: ClassValue) -> Instance:
    instance = Instance(cls, run.heap.new_cells(Role.CONTENTS))
    if CLASSES["dict"] in cls.mro:
        instance.payload = run.heap.new_dict()
    elif CLASSES["list"] in cls.mro:
        instance.payload = run.heap.new_list(())
    return instance


def is_open(value: Value) -> bool:
    """Whether an object or class may have attributes that are not known."""
    if type(value) is Instance:
        return value.cls.is_open or OPEN in value.cells
    return type(value) is ClassValue and value.is_open


def is_enum(value: Value) -> bool:
    return type(value) is ClassValue and "_members_" in value.cells


def class_of(value: Value) -> ClassValue | None:
    """The class of an instance, or of a built-in value."""
    if type(value) is Instance:
        return value.cls
    if isinstance(value, ListValue):
        return CLASSES["iterator" if value.is_iterator else "list"]
    if isinstance(value, DictValue):
        return CLASSES["set" if value.is_set else "dict"]
    if isinstance(value, tuple):
        return CLASSES["Size" if type(value) is TorchSize else "tuple"]
    if isinstance(value, Poly | Unknown):
        kind = kind_of(value) if is_number(value) else None
        return CLASSES[_BY_KIND[kind]] if kind in _BY_KIND else None
    if isinstance(value, FunctionValue | Native | Bound | ClassValue):
        return CLASSES["type" if isinstance(value, ClassValue) else "function"]
    return CLASSES.get(type(value).__name__)


def is_instance(frame: Frame, value: Value, wanted: Value) -> Value:
    run = frame.run

    def decide(value: Value) -> Value:
        options = wanted if isinstance(wanted, tuple) else (wanted,)
        answers = [_is_instance(frame, value, option) for option in options]
        if True in answers or None not in answers:
            return True in answers
        if isinstance(value, Unknown) and len(options) == 1 and _names(wanted, "torch.Tensor"):
            return run.derive("is tensor", value)
        return run.derive("isinstance", value, wanted if isinstance(value, Unknown) else Unknown())

    answer = across(run, value, decide)
    if isinstance(value, Unknown) and isinstance(answer, Unknown) and value.from_caller:
        answer.from_caller = True
    return answer


def _names(wanted: Value, *names: str) -> bool:
    name = wanted.path if type(wanted) is External else type(wanted) is Operator and wanted.name
    return name in names


def _is_instance(frame: Frame, value: Value, wanted: Value) -> bool | None:
    if type(wanted) is Choice:
        yes, no = (_is_instance(frame, value, arm) for arm in (wanted.yes, wanted.no))
        return yes if yes is no else None
    if value is None and isinstance(wanted, Unknown):
        return False
    if isinstance(wanted, tuple):
        answers = [_is_instance(frame, value, option) for option in wanted]
        return True if True in answers else None if None in answers else False
    cls = None if isinstance(value, NumpyScalar) else class_of(value)
    if _names(wanted, "enum.EnumMeta", "enum.EnumType") and not isinstance(value, Unknown):
        return type(value) is ClassValue and (is_enum(value) or (value.is_open and None))
    if isinstance(value, Unknown) and cls is None:
        is_numeric = wanted in (CLASSES["int"], CLASSES["float"]) or type(wanted) is External
        return False if value.is_number and not is_numeric else None
    if isinstance(value, Tensor):
        return _is_tensor_instance(value, wanted)
    if isinstance(wanted, ClassValue):
        if wanted is CLASSES["object"] or (cls is not None and wanted in cls.mro):
            return True
        if wanted.module is not None and wanted.module.source.name == "collections.abc":
            return _is_abstract_instance(cls, wanted.name)
        return None if cls is not None and cls.is_open else False
    if type(wanted) is External and wanted.path.startswith(("typing.", "collections.", "numbers.")):
        return _is_abstract_instance(cls, wanted.path.rpartition(".")[2])
    if isinstance(value, DType | Device):
        own = "torch.dtype" if isinstance(value, DType) else "torch.device"
        return _names(wanted, own) or wanted is NATIVES.get(own, MISSING)
    is_library = isinstance(wanted, Operator | Native) or (
        type(wanted) is External and not wanted.is_result
    )
    is_builtin = cls is not None and not isinstance(value, Instance)
    if is_library and (is_builtin or (cls is not None and not cls.is_open)):
        may_be_either = _names(wanted, "types.FunctionType", "types.GeneratorType")
        return None if may_be_either and type(value) is not ClassValue else False
    return None


def _is_tensor_instance(value: Tensor, wanted: Value) -> bool | None:
    if _names(wanted, "torch.Tensor", "numpy.ndarray"):
        return _names(wanted, "numpy.ndarray") == value.is_numpy
    if isinstance(wanted, ClassValue):
        return None if wanted.is_open else wanted is CLASSES["object"]
    if type(wanted) is not External:
        return None
    is_modelled = wanted.path.startswith(("torch.", "builtins.")) and not wanted.is_result
    is_other_class = is_modelled and not any(word in wanted.path for word in _TENSOR_WORDS)
    return False if is_other_class or wanted.path.rpartition(".")[2] in _CONCRETE else None


def _is_abstract_instance(cls: ClassValue | None, name: str) -> bool | None:
    if name == "Hashable" and cls is not None and (cls.module is None or is_enum(cls)):
        return None if cls.name in ("slice", "set") else cls.name not in ("list", "dict")
    if cls is None or cls.is_open:
        return None
    if name in _CONCRETE:
        return any(base.name in (name, *_CONCRETE[name]) for base in cls.mro)
    if name not in _ABSTRACT:
        return None
    if cls.module is None and name != "Callable":
        return cls.name in ("list", "tuple", "Size", "str", "range", "dict", "set", "iterator")
    return cls.name in ("function", "type") or cls.lookup(_ABSTRACT[name]) is not MISSING
