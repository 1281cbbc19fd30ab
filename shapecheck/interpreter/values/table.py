"""The table of built-in functions and classes. It is shared by all runs, and never changes."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TypeVar

from shapecheck.interpreter.values import Cells, ClassValue, External, Native, Role, Value

Function = TypeVar("Function", bound=Callable[..., Value])

NATIVES: dict[str, Value] = {}
CLASSES: dict[str, ClassValue] = {}
# Names in libraries that differ by run and may be assigned. Each function takes the run.
VARIABLES: dict[str, Callable[..., Value]] = {}

# Models whose functions work on their arguments alone. A call that uses another is not remembered.
_SELF_CONTAINED = frozenset(
    "dicts intrinsics iterators layers numbers records reflection regexes sequences text".split()
)


def is_self_contained(native: Native) -> bool:
    function = getattr(native.function, "func", native.function)
    model = function.__module__.rpartition(".")[2]
    if model == "wrappers":
        return function.__closure__ is None
    return model in _SELF_CONTAINED and native.name != "globals"


def native(names: str, takes_runs: bool = False) -> Callable[[Function], Function]:
    """Register a function under dotted names; a name without a dot is a built-in's."""

    def register(function: Function) -> Function:
        for name in names.split():
            path = name if "." in name else f"builtins.{name}"
            assert path not in NATIVES, f"{path} has two models"
            NATIVES[path] = Native(name, function, takes_runs)
        return function

    return register


def constructor(names: str, takes_runs: bool = False) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        for name in names.split():
            CLASSES[name].construct = Native(name, function, takes_runs)
        return function

    return register


def method(
    owners: str, names: str, receiver: type | tuple[type, ...], takes_runs: bool = False
) -> Callable[[Function], Function]:
    """Register a method of built-in classes. On a subclass it gets the list or dict inside."""

    def register(function: Function) -> Function:
        for owner in owners.split():
            for name in names.split():
                CLASSES[owner].cells[name] = Native(name, function, takes_runs, receiver)
        return function

    return register


def builtin_class(name: str, base: str | None, *paths: str) -> ClassValue:
    cells = Cells()
    cells.born, cells.role = 0, Role.VARIABLES
    cls = CLASSES[name] = ClassValue(name, cells)
    cls.mro = (cls, *(CLASSES[base].mro if base else ()))
    NATIVES.update(dict.fromkeys(paths, cls))
    return cls


def _add_exception(host: type) -> None:
    base = host.__mro__[1]
    if base.__name__ not in CLASSES:
        _add_exception(base)
    if host.__name__ not in CLASSES:
        builtin_class(host.__name__, base.__name__, f"builtins.{host.__name__}")


builtin_class("object", None, "builtins.object")
for _name in ("int", "float", "str", "list", "tuple", "range", "slice", "type"):
    builtin_class(_name, "object", f"builtins.{_name}")
for _name in ("NoneType", "iterator", "function", "Field"):
    builtin_class(_name, "object")
builtin_class("bool", "int", "builtins.bool")
_DICTS = "builtins.dict collections.OrderedDict typing.TypedDict weakref.WeakKeyDictionary"
builtin_class("dict", "object", *_DICTS.split())
builtin_class("set", "object", "builtins.set", "builtins.frozenset")
builtin_class("Size", "tuple", "torch.Size")
builtin_class("NamedTuple", "tuple", "typing.NamedTuple")
builtin_class("Enum", "object", "enum.Enum")
builtin_class("IntEnum", "Enum", "enum.IntEnum", "enum.StrEnum")
for _name in ("bytes", "bytearray", "complex", "memoryview"):
    NATIVES[f"builtins.{_name}"] = External(f"builtins.{_name}")
for _host in vars(builtins).values():
    if isinstance(_host, type) and issubclass(_host, BaseException):
        _add_exception(_host)
