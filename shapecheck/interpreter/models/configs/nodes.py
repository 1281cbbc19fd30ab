"""OmegaConf's containers. A leaf from a file becomes a value only when it is read."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.flow.conditions import across, is_present, or_else, settle
from shapecheck.interpreter.models import records
from shapecheck.interpreter.models.configs import declared_types
from shapecheck.interpreter.models.configs.declared_types import ANY, Declared
from shapecheck.interpreter.models.configs.documents import name_within
from shapecheck.interpreter.objects import attributes, calls, iteration, mappings
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MAX_ITEMS,
    MISSING,
    OPEN,
    Choice,
    ClassValue,
    DictValue,
    Instance,
    ListValue,
    Role,
    Value,
    has_runs,
    payload_of,
)
from shapecheck.interpreter.values.table import builtin_class
from shapecheck.readers.documents import MAX_NESTING, Leaf
from shapecheck.tensors.unknowns import Many, Unknown

MANDATORY = "???"

builtin_class("Container", "object", "omegaconf.Container", "omegaconf.BaseContainer")
for _name, _base in (("Mapping", "Container"), ("Sequence", "Container")):
    builtin_class(_name, _base)
    builtin_class(f"Mutable{_name}", _name)
DICT_CONFIG = builtin_class("DictConfig", "MutableMapping", "omegaconf.DictConfig")
LIST_CONFIG = builtin_class("ListConfig", "MutableSequence", "omegaconf.ListConfig")


def is_node(value: Value) -> bool:
    return type(value) is Instance and value.cls in (DICT_CONFIG, LIST_CONFIG)


def is_mapping(value: Value) -> bool:
    return type(value) is Instance and value.cls is DICT_CONFIG


def content_of(frame: Frame, node: Instance) -> Value:
    """A dict or a list of what is stored, or an unknown once unknown code has had the node."""
    content = settle(frame.run, node.cells["_content"])
    return content if isinstance(content, DictValue | ListValue) else Unknown()


def table_of(frame: Frame, node: Instance) -> DictValue:
    if type(content := content_of(frame, node)) is not DictValue:
        content = frame.run.heap.new_dict({OPEN: content})
        frame.run.heap.write(node.cells, "_content", content)
    assert type(content) is DictValue
    return content


def stored(frame: Frame, node: Instance, key: Value) -> Value:
    """What a key holds, with nothing resolved, or MISSING."""
    content = content_of(frame, node)
    if type(content) is DictValue:
        if OPEN in content.cells and key not in content.cells:
            return Unknown(loss=getattr(content.cells[OPEN], "loss", None))
        is_known = mappings.key_of(frame, key) is not MISSING
        return settle(frame.run, content.cells.get(key, MISSING)) if is_known else Unknown()
    if type(key) is str and key.lstrip("-").isdecimal() and len(key) < 10:
        key = int(key)
    if type(content) is not ListValue or type(key) is not int or has_runs(content.items):
        return Unknown()
    items = content.items
    return settle(frame.run, items[key]) if -len(items) <= key < len(items) else MISSING


def written(value: Value) -> Value:
    return value.value if type(value) is Leaf else value


def is_mandatory(value: Value) -> bool:
    return type(written(value)) is str and written(value) == MANDATORY


def is_interpolation(value: Value) -> bool:
    return type(written(value)) is str and "${" in written(value)


def parent_of(node: Instance) -> Value:
    return node.cells["_parent"]


def name_of(node: Value, key: Value) -> str:
    if not is_node(node):
        return ""
    outer = name_of(parent_of(node), node.cells["_key"])
    return name_within(outer, key, node.cls is LIST_CONFIG)


def declared_of(node: Instance, key: Value) -> Declared:
    types = node.cells["_types"]
    found = types.get(key) or types.get(None) if type(types) is dict else None
    return found or ANY


def new_node(
    frame: Frame, is_list: bool = False, parent: Value = None, key: Value = None
) -> Instance:
    heap = frame.run.heap
    cells = {
        "_content": heap.new_list(()) if is_list else heap.new_dict(),
        "_parent": parent,
        "_key": key,
        "_class": None,  # of a structured config
        "_types": None,  # by key, and under None for any key
    }
    return Instance(LIST_CONFIG if is_list else DICT_CONFIG, heap.new_cells(Role.CONTENTS, cells))


def wrapped(
    frame: Frame, value: Value, parent: Value = None, key: Value = None, depth: int = 0
) -> Value:
    """What is stored for a value or a document: containers are copied into nodes."""
    run, value = frame.run, settle(frame.run, value)
    if depth > MAX_NESTING:
        return Unknown()
    if type(value) is Choice:
        return across(run, value, lambda arm: wrapped(frame, arm, parent, key, depth + 1))
    is_structured = type(value) in (Instance, ClassValue) and _class_of(value) is not None
    source = content_of(frame, value) if is_node(value) else payload_of(value)
    if is_node(value) and isinstance(source, Unknown):
        return source
    if getattr(source, "is_set", False) or getattr(source, "is_iterator", False):
        return value
    is_list = isinstance(source, ListValue | list | tuple)
    if not (is_list or is_structured or isinstance(source, DictValue | dict)):
        return value
    node = new_node(frame, is_list, parent, key)
    declared = (declared_of(parent, key) if is_node(parent) else ANY).required
    if is_node(value):
        node.cells.update(_class=value.cells["_class"], _types=value.cells["_types"])
    if declared.kind in ("list", "dict") and declared.parts:
        node.cells["_types"] = {None: declared.parts[-1]}
    if is_list:
        items = source if type(source) is list else iteration.items_of(frame, source)
        node.cells["_content"] = run.heap.new_list(
            tuple(
                Many() if isinstance(item, Many) else wrapped(frame, item, node, place, depth + 1)
                for place, item in enumerate(items[: MAX_ITEMS + 1])
            )
        )
        run.budget.spend(len(items) >> 3)
        return node
    entries = source.cells if type(source) is DictValue else source
    if is_structured:
        entries = dict(_fields(frame, node, value))
    run.budget.spend(1 + (len(entries) >> 3))
    node.cells["_content"].cells.update(
        {name: wrapped(frame, item, node, name, depth + 1) for name, item in entries.items()}
    )
    return _typed(frame, node, declared) if not is_structured else node


def copied(frame: Frame, value: Value) -> Value:
    """A copy of a node keeps its parent, so that its interpolations still resolve."""
    if not is_node(value):
        return wrapped(frame, value)
    return wrapped(frame, value, parent_of(value), value.cells["_key"])


def _class_of(value: Value) -> ClassValue | None:
    cls = value.cls if type(value) is Instance else value
    return cls if cls.lookup(records.FIELDS) is not MISSING else None


def _typed(frame: Frame, node: Instance, declared: Declared) -> Value:
    """A plain table in the place of a dataclass gets the defaults of that class."""
    if declared.kind != "class" or node.cells["_class"] or not _class_of(declared.detail):
        return node
    typed = wrapped(frame, declared.detail, parent_of(node), node.cells["_key"])
    merge_into(frame, typed, node)
    return typed


def _fields(frame: Frame, node: Instance, value: Value) -> Iterator[tuple[str, Value]]:
    cls = _class_of(value)
    assert cls is not None
    node.cells.update(_class=cls, _types=declared_types.fields_of(frame, cls))
    for name, field in cls.lookup(records.FIELDS).cells.items():
        declared = declared_of(node, name)
        if type(field) is not Instance:
            yield name, Unknown()
        elif type(value) is Instance:
            yield name, attributes.get(frame, value, name)
        elif field.cells["default_factory"] is not records.NO_DEFAULT:
            yield name, calls.call(frame, field.cells["default_factory"], [], {})
        elif field.cells["default"] is not records.NO_DEFAULT:
            yield name, field.cells["default"]
        else:
            is_nested = declared.kind == "class" and _class_of(declared.detail) not in (None, cls)
            yield name, declared.detail if is_nested else MANDATORY
    if cls.is_open:
        yield OPEN, Unknown()


def store(frame: Frame, node: Instance, key: Value, value: Value) -> None:
    """Set a key of a mapping, or remove it if the value is MISSING."""
    mappings.store(frame, table_of(frame, node), key, wrapped(frame, value, node, key))


def merge_into(frame: Frame, target: Instance, source: Value) -> None:
    """As `OmegaConf.merge`, in place. `source` is a mapping node, or else unknown."""
    run, table = frame.run, table_of(frame, target)
    entries = table_of(frame, source).cells if is_mapping(source) else {OPEN: source}
    run.budget.spend(1 + (len(entries) >> 3))
    if OPEN in entries:
        loss = getattr(entries[OPEN], "loss", None)
        for key in (*table.cells, OPEN):
            run.heap.write(table.cells, key, Unknown(loss=loss))
    elif source.cells["_class"] is not None:
        for name in ("_class", "_types"):
            run.heap.write(target.cells, name, source.cells[name])
    for key, new in list(entries.items()):
        if key != OPEN:
            _merge_key(frame, target, key, settle(run, new))


def _merge_key(frame: Frame, target: Instance, key: Value, new: Value) -> None:
    from shapecheck.interpreter.models.configs.resolution import item_of

    run, table = frame.run, table_of(frame, target)
    old = stored(frame, target, key)
    if new is MISSING or (is_mandatory(new) and old is not MISSING):
        return
    if is_mapping(new) and is_interpolation(old):
        old = wrapped(frame, item_of(frame, target, key), target, key)
        run.heap.write(table.cells, key, old)
    if is_mapping(new) and is_mapping(old):
        merge_into(frame, old, new)
        return
    value = wrapped(frame, new, target, key)
    if is_mapping(value) and isinstance(old, Unknown):
        table_of(frame, value).cells[OPEN] = Unknown(loss=old.loss)
        _open_below(frame, value)
    elif type(new) is Choice and (is_mapping(old) or isinstance(old, Unknown)):
        value = Unknown()
    run.heap.write(table.cells, key, value if is_present(value) else or_else(run, value, old))


def _open_below(frame: Frame, node: Instance) -> None:
    cells = table_of(frame, node).cells
    for inner in filter(is_mapping, cells.values()):
        table_of(frame, inner).cells[OPEN] = cells[OPEN]
        _open_below(frame, inner)


def nested(keys: list[str], value: Value) -> Value:
    for key in reversed(keys):
        value = {key: value}
    return value
