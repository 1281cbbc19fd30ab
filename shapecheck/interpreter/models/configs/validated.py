"""Records that are filled from plain data, with conversion: pydantic's and dacite's."""

from __future__ import annotations

from functools import partial

from shapecheck.interpreter.flow.conditions import or_else, settle
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.models import records
from shapecheck.interpreter.models.configs import declared_types
from shapecheck.interpreter.models.configs.declared_types import ANY, Declared
from shapecheck.interpreter.objects import calls, iteration, mappings
from shapecheck.interpreter.objects.builtin_attributes import object_with
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    ClassValue,
    DictValue,
    FunctionValue,
    Instance,
    Keywords,
    Lazy,
    ListValue,
    Native,
    Unbound,
    Value,
    payload_of,
)
from shapecheck.interpreter.values.table import NATIVES, native
from shapecheck.tensors.unknowns import Unknown

# With any of these settings, no field is sure to hold what it was given.
_UNFOLLOWED = (
    "alias_generator allow_mutation anystr_lower fields str_strip_whitespace str_to_lower "
    "str_to_upper use_enum_values validate_default validate_all"
).split()


def _is_a(value: Value, name: str) -> bool:
    module = value.cls.module if type(value) is Instance else None
    return module is not None and module.source.is_prelude and value.cls.name == name


def _build(frame: Frame, cls: ClassValue, table: DictValue) -> Value:
    if any(type(key) is not str for key in table.cells):
        return Unknown()
    if cls.lookup(records.FIELDS) is not MISSING:
        return _from_dict(frame, cls, table, converts=True)
    return calls.call(frame, cls, [], mappings.contents_of(frame, table))


@native("_shapecheck.fill_model")
def _fill_model(frame: Frame, model: Value, data: Value) -> None:
    if type(model) is Instance:
        _Validation(frame, model).fill(data)


class _Validation:
    def __init__(self, frame: Frame, model: Instance) -> None:
        self.frame = frame
        self.model = model
        self.cls = cls = model.cls
        members = {name: v for base in reversed(cls.mro) for name, v in base.cells.items()}
        forced = (frame.run.force(v) if type(v) is Lazy else v for v in members.values())
        self.validators = [value.cells for value in forced if _is_a(value, "_Validator")]
        self.settings: Keywords = {}
        for base in reversed(cls.mro):
            for name in ("Config", "model_config"):
                self.settings |= getattr(base.cells.get(name), "cells", {})
        self.values: Keywords = {}

    def fill(self, data: Value) -> None:
        frame, heap = self.frame, self.frame.run.heap
        for function in self.applying(None, "before")[::-1]:
            data = self.ask(function, data)
        given = mappings.contents_of(frame, data)
        is_sure = not any(map(self.settings.get, _UNFOLLOWED)) and not self.applying(None, "wrap")
        for name, declared in declared_types.fields_of(frame, self.cls).items():
            if not name.startswith("_") and name != "model_config":
                self.values[name] = self.field(name, declared, given) if is_sure else Unknown()
        for base in self.cls.mro:  # version 1 needs no annotation
            for name in (base.cells.keys() & given.keys()) - self.values.keys():
                self.values[name] = Unknown()
        if self.settings.get("extra", "ignore") not in ("ignore", "forbid"):
            members = (self.cls.lookup(name) for name in self.values)
            used = {*self.values, *(m.cells["alias"] for m in members if _is_a(m, "FieldInfo"))}
            self.values |= {key: v for key, v in given.items() if key not in used}
        for function in self.applying(None, "root"):
            result = self.ask(function, heap.new_dict(self.values))
            unknowns = {name: Unknown() for name in self.values}
            self.values = unknowns | mappings.contents_of(frame, result)
        for name, value in self.values.items():
            heap.write(self.model.cells, name, value)
        for name in {name for base in self.cls.mro for name in base.cells} - self.values.keys():
            if _is_a(self.cls.lookup(name), "FieldInfo"):
                heap.write(self.model.cells, name, self.default(name))
        calls.call_method(frame, self.model, "model_post_init", None)
        for function in self.applying(None, "after"):
            is_bare = type(function) is FunctionValue and len(function.node.parameters) == 1
            if is_bare:
                calls.call(frame, function, [self.model], {})
            else:
                self.ask(function, self.model)

    def applying(self, name: str | None, mode: str) -> list[Value]:
        """The validators of a field, or with None those of the whole model."""
        return [
            validator["function"]
            for validator in self.validators
            if validator["mode"] == mode
            and (name in (fields := validator["fields"]) or (name is not None and "*" in fields))
        ]

    def ask(self, function: Value, value: Value, name: str | None = None) -> Value:
        function = function.function if type(function) is Unbound else function
        if type(function) is not FunctionValue:
            return Unknown()
        names = [p.name for p in function.node.parameters if p.kind not in ("*", "**")]
        start = [self.cls, value] if names[:1] in (["cls"], ["self"]) else [value]
        earlier = self.frame.run.heap.new_dict(self.values)
        info = object_with(self.frame, data=earlier, field_name=name)
        rest = {n: earlier if n == "values" else info for n in names[len(start) :]}
        return calls.call(self.frame, function, start, rest)

    def field(self, name: str, declared: Declared, given: Keywords) -> Value:
        member = self.cls.lookup(name)
        alias = member.cells["alias"] if _is_a(member, "FieldInfo") else None
        if alias is not None and (type(alias) is not str or (name in given and alias not in given)):
            return Unknown()
        value = given.get(alias or name, Unknown() if OPEN in given else MISSING)
        if value is MISSING:
            return self.checked(name, self.default(name), "always")
        if self.applying(name, "wrap") or self.applying(name, "plain"):
            return Unknown()
        value = or_else(self.frame.run, value, self.default(name))
        for function in self.applying(name, "before")[::-1]:
            value = self.ask(function, value, name)
        value = declared_types.converted(self.frame, declared, value, partial(_build, self.frame))
        return self.checked(name, self.checked(name, value, "after"), "always")

    def checked(self, name: str, value: Value, mode: str) -> Value:
        for function in self.applying(name, mode):
            value = self.ask(function, value, name)
        return value

    def default(self, name: str) -> Value:
        frame, value = self.frame, self.cls.lookup(name)
        if _is_a(value, "FieldInfo"):
            if (factory := value.cells["default_factory"]) is not None:
                return calls.call(frame, factory, [], {})
            value = value.cells["default"]
        if value is MISSING or value is ...:
            return Unknown()
        if isinstance(value, ListValue | DictValue | Instance):
            return calls.call(frame, NATIVES["copy.deepcopy"], [value], {})
        return value


@native("pydantic.dataclasses.dataclass")
def _pydantic_dataclass(frame: Frame, cls: Value = None, /, **options: Value) -> Value:
    if cls is None:
        return NATIVES["pydantic.dataclasses.dataclass"]
    made = calls.call(frame, NATIVES["dataclasses.dataclass"], [cls], {})
    if type(made) is ClassValue:
        frame.run.heap.write(made.cells, "__init__", Native("__init__", _initialize, True))
    return made


def _initialize(frame: Frame, self: Value, /, *args: Value, **kwargs: Value) -> None:
    if type(self) is not Instance:
        return
    fields = self.cls.lookup(records.FIELDS).cells
    validation = _Validation(frame, self)
    types = declared_types.fields_of(frame, self.cls)
    given = dict(zip(fields, args, strict=False)) | kwargs
    for name, field in fields.items():
        factory = field.cells["default_factory"] if type(field) is Instance else Unknown()
        if name not in given and OPEN not in given and factory is not records.NO_DEFAULT:
            value = calls.call(frame, factory, [], {})
        else:
            value = validation.field(name, types.get(name, ANY), given)
        validation.values[name] = value
        frame.run.heap.write(self.cells, name, value)
    if self.cls.lookup("__post_init__") is not MISSING:
        calls.call_method(frame, self, "__post_init__")
    for function in validation.applying(None, "after"):
        calls.call(frame, function, [self], {})


@native("_shapecheck.dumped")
def _dumped(frame: Frame, value: Value, depth: int = 0) -> Value:
    """As `model_dump()`."""
    run, value = frame.run, settle(frame.run, value)
    run.budget.spend(1)
    if depth > 16:
        return Unknown()
    if type(value) is tuple or type(value) is ListValue:
        items = tuple(_dumped(frame, item, depth + 1) for item in iteration.items_of(frame, value))
        return items if type(value) is tuple else run.heap.new_list(items)
    base = library.resolve(run, "pydantic.BaseModel")
    is_record = type(value) is Instance and (
        base in value.cls.mro or value.cls.lookup(records.FIELDS) is not MISSING
    )
    if not is_record and (type(value) is not DictValue or value.is_set):
        return value
    kept = (key for key in value.cells if not (is_record and key.startswith("_")))
    return run.heap.new_dict({key: _dumped(frame, value.cells[key], depth + 1) for key in kept})


@native("dacite.from_dict")
def _from_dict(frame: Frame, data_class: Value, data: Value, *, converts: bool = False) -> Value:
    """dacite builds nested dataclasses, and leaves other values as they are."""
    if type(data_class) is not ClassValue or data_class.lookup(records.FIELDS) is MISSING:
        return Unknown()
    given = mappings.contents_of(frame, data)
    fields = {OPEN: given[OPEN]} if OPEN in given else {}
    build = partial(_build if converts else _from_dict, frame)
    for name, declared in declared_types.fields_of(frame, data_class).items():
        if name in given:
            is_nested = any(
                t.kind == "class" for t in (declared.required, *declared.required.parts)
            )
            is_table = isinstance(payload_of(given[name]), DictValue | ListValue)
            fields[name] = given[name]
            if converts or (is_nested and is_table):
                fields[name] = declared_types.converted(frame, declared, given[name], build)
    return calls.call(frame, data_class, [], fields)
