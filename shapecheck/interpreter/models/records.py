"""Classes that Python generates from fields: dataclasses and named tuples."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from shapecheck.interpreter.flow.conditions import across, or_else
from shapecheck.interpreter.objects import attributes, calls, classes, iteration, subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    ClassValue,
    DictValue,
    External,
    Instance,
    Keywords,
    ListValue,
    Native,
    Property,
    Role,
    Unbound,
    Value,
    has_runs,
    is_record,
    payload_of,
    queries,
)
from shapecheck.interpreter.values.table import CLASSES, NATIVES, native
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Many, Unknown

FIELDS = "__dataclass_fields__"
NO_DEFAULT = NATIVES["dataclasses.MISSING"] = External("dataclasses.MISSING")


def _annotated(cls: ClassValue) -> Iterator[tuple[str, str | None]]:
    for statement in cls.node.body if cls.node else ():
        if isinstance(statement, nodes.Annotated) and isinstance(statement.target, nodes.Name):
            annotation = statement.annotation
            text = annotation.value if isinstance(annotation, nodes.Constant) else None
            wrapper = str(text).partition("[")[0] if text else queries.last_name(annotation)
            if wrapper != "ClassVar":
                yield statement.target.name, wrapper


def _arguments(names: list[str], args: tuple[Value, ...], kwargs: Keywords) -> Keywords:
    if has_runs(args):
        return {name: kwargs.get(name, Unknown()) for name in names}
    return dict(zip(names, args, strict=False)) | kwargs


@native("dataclasses.field")
def _field(frame: Frame, **settings: Value) -> Instance:
    cells = {"default": NO_DEFAULT, "default_factory": NO_DEFAULT, "init": True, "kw_only": False}
    cells |= {
        "metadata": frame.run.heap.new_dict(),
        "type": Unknown(),
        "is_stored": True,
        **settings,
    }
    return Instance(CLASSES["Field"], frame.run.heap.new_cells(Role.CONTENTS, cells))


@native("dataclasses.dataclass")
def _dataclass(frame: Frame, cls: Value = None, /, **options: Value) -> Value:
    if cls is None:
        return Native("dataclass", partial(_dataclass, **options))
    if type(cls) is not ClassValue or cls.module is None:
        return Unknown()
    run = frame.run
    fields: dict[str, Instance] = {}
    for base in reversed(cls.mro[1:]):
        fields |= _inherited(frame, base)
    keyword_only = options.get("kw_only", False)
    for name, wrapper in _annotated(cls):
        if wrapper == "KW_ONLY":
            keyword_only = True
            continue
        field = cls.lookup(name)
        if type(field) is not Instance or field.cls is not CLASSES["Field"]:
            field = _field(frame) if field is MISSING else _field(frame, default=field)
        elif name in cls.cells:
            default = field.cells["default"]
            run.heap.write(cls.cells, name, MISSING if default is NO_DEFAULT else default)
        field.cells.update(name=name, is_stored=wrapper != "InitVar")
        field.cells["kw_only"] = field.cells["kw_only"] or keyword_only
        fields[name] = field
    run.budget.spend(len(fields))
    run.heap.write(cls.cells, FIELDS, run.heap.new_dict(fields))
    run.heap.write(cls.cells, "__dataclass_params__", Unknown())
    if "__init__" not in cls.cells and options.get("init", True) is True:
        run.heap.write(
            cls.cells, "__init__", Native("__init__", partial(_initialize, fields), True)
        )
    return cls


def _inherited(frame: Frame, base: ClassValue) -> dict[str, Instance]:
    """A table that went through unknown code still has its names, in their order."""
    table = base.cells.get(FIELDS)
    return {
        name: field if type(field) is Instance else _field(frame, name=name, default=Unknown())
        for name, field in (table.cells.items() if type(table) is DictValue else ())
        if name != OPEN
    }


def _initialize(
    fields: dict[str, Instance], frame: Frame, self: Value, /, *args: Value, **kwargs: Value
) -> None:
    if type(self) is not Instance:
        return
    described = {name: field.cells for name, field in fields.items()}
    positional = [
        name for name, field in described.items() if field["init"] and not field["kw_only"]
    ]
    given = _arguments(positional, args, kwargs)
    is_unsure = OPEN in kwargs or (self.cls.is_open and bool(args))
    passed_on = []
    for name, field in described.items():
        if is_unsure and (name not in kwargs):
            value = Unknown()
        elif field["default_factory"] is not NO_DEFAULT:
            made = MISSING if name in given else calls.call(frame, field["default_factory"], [], {})
            value = or_else(frame.run, given.get(name, made), Unknown())
        else:
            default = Unknown() if field["default"] is NO_DEFAULT else field["default"]
            if frame.run.presumed and type(default) is int and default < 0:
                default = Unknown()  # a placeholder, which the real caller fills in
            value = or_else(frame.run, given.get(name, MISSING), default)
        if field["is_stored"]:
            attributes.store(frame, self, name, value)
        else:
            passed_on.append(value)
    if self.cls.lookup("__post_init__") is not MISSING:
        calls.call_method(frame, self, "__post_init__", *passed_on)


def _fields_of(value: Value) -> dict[str, Instance] | None:
    cls = value.cls if type(value) is Instance else value
    fields = cls.lookup(FIELDS) if type(cls) is ClassValue else MISSING
    if type(fields) is not DictValue or OPEN in fields.cells:
        return None
    return {name: field for name, field in fields.cells.items() if field.cells["is_stored"] is True}


@native("dataclasses.fields")
def _fields(frame: Frame, value: Value) -> Value:
    fields = _fields_of(value)
    return Unknown() if fields is None else tuple(fields.values())


@native("dataclasses.is_dataclass")
def _is_dataclass(frame: Frame, value: Value) -> Value:
    return Unknown() if isinstance(value, Unknown) else _fields_of(value) is not None


@native("dataclasses.asdict")
def _asdict(frame: Frame, value: Value) -> Value:
    return Unknown() if _fields_of(value) is None else _as_plain(frame, value, True)


@native("dataclasses.astuple")
def _astuple(frame: Frame, value: Value) -> Value:
    return Unknown() if _fields_of(value) is None else _as_plain(frame, value, False)


def _as_plain(frame: Frame, value: Value, has_names: bool) -> Value:
    """A deep copy, with a dict or a tuple in place of each dataclass."""
    heap = frame.run.heap
    frame.run.budget.spend(1)

    def plain(part: Value) -> Value:
        if isinstance(part, Many):
            return Many(conditional=part.conditional)
        return _as_plain(frame, part, has_names)

    if type(value) is Instance and (fields := _fields_of(value)) is not None:
        items = {name: plain(attributes.get(frame, value, name)) for name in fields}
        return heap.new_dict(items) if has_names else tuple(items.values())
    if type(value) is tuple:
        return tuple(map(plain, value))
    if is_record(value):
        return Instance(value.cls, heap.new_cells(Role.CONTENTS), plain(value.payload))
    if type(value) is ListValue:
        return heap.new_list(plain(value.items), value.is_iterator)
    if type(value) is DictValue:
        return heap.new_dict({key: plain(item) for key, item in value.cells.items()}, value.is_set)
    if type(value) is Choice:
        return across(frame.run, value, plain)
    return calls.call(frame, NATIVES["copy.deepcopy"], [value], {})


@native("dataclasses.replace")
def _replace(frame: Frame, value: Value, /, **changes: Value) -> Value:
    fields = _fields_of(value)
    if fields is None or type(value) is not Instance:
        return Unknown()
    kept = {
        n: attributes.get(frame, value, n) for n, field in fields.items() if field.cells["init"]
    }
    return calls.call(frame, value.cls, [], kept | changes)


def _make_named_tuple(cls: ClassValue, names: list[str], defaults: Keywords) -> None:
    def new(frame: Frame, cls: Value, /, *args: Value, **kwargs: Value) -> Value:
        if type(cls) is not ClassValue:
            return Unknown()
        given = ({} if OPEN in kwargs else defaults) | _arguments(names, args, kwargs)
        instance = classes.allocate(frame.run, cls)
        instance.payload = tuple(
            or_else(frame.run, given.get(n, MISSING), Unknown()) for n in names
        )
        return instance

    def make(frame: Frame, cls: Value, iterable: Value) -> Value:
        return new(frame, cls, *iteration.consume(frame, iterable))

    def item(place: int, frame: Frame, self: Value) -> Value:
        values = payload_of(self)
        return subscripts.get_item(frame, values, place) if type(values) is tuple else Unknown()

    def fields(frame: Frame, self: Value) -> Keywords:
        return {name: item(place, frame, self) for place, name in enumerate(names)}

    def replace(frame: Frame, self: Value, /, **changes: Value) -> Value:
        return new(frame, classes.class_of(self), **fields(frame, self) | changes)

    cls.cells.update(
        {name: Property(Native(name, partial(item, place))) for place, name in enumerate(names)},
        __new__=Unbound(Native("__new__", new, takes_runs=True), takes_class=False),
        _make=Unbound(Native("_make", make), takes_class=True),
        _fields=tuple(names),
        _replace=Native("_replace", replace),
        _asdict=Native("_asdict", lambda frame, self: frame.run.heap.new_dict(fields(frame, self))),
    )


@native("collections.namedtuple")
def _namedtuple(
    frame: Frame, typename: Value, field_names: Value, *, defaults: Value = ()
) -> Value:
    spelt = field_names.replace(",", " ").split() if type(field_names) is str else None
    names = list(spelt or iteration.items_of(frame, field_names))
    values = iteration.items_of(frame, defaults or ())
    if not all(type(name) is str for name in (typename, *names)) or has_runs(values):
        return Unknown()
    cls = classes.new_class(frame.run, typename, [CLASSES["tuple"]])
    _make_named_tuple(cls, names, dict(zip(names[::-1], values[::-1], strict=False)))
    return cls


def _named_tuple_subclass(frame: Frame, cls: ClassValue) -> None:
    if cls.mro[1] is CLASSES["NamedTuple"]:
        names = [name for name, _ in _annotated(cls)]
        _make_named_tuple(
            cls, names, {name: cls.cells[name] for name in names if name in cls.cells}
        )


CLASSES["NamedTuple"].cells["__init_subclass__"] = Unbound(Native("", _named_tuple_subclass), True)
CLASSES["NamedTuple"].construct = Native("NamedTuple", lambda frame, *args, **kwargs: Unknown())
