"""Reading from OmegaConf's containers: interpolations, resolvers and declared types."""

from __future__ import annotations

import re

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow.conditions import across, settle
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs import declared_types, documents, nodes
from shapecheck.interpreter.objects import calls, classes, mappings
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MAX_TEXT,
    MISSING,
    OPEN,
    Choice,
    DictValue,
    FunctionValue,
    Instance,
    Items,
    ListValue,
    Value,
    as_printed,
    has_runs,
    is_constant,
)
from shapecheck.interpreter.values.table import native
from shapecheck.readers.documents import Leaf
from shapecheck.readers.errors import ReadError
from shapecheck.readers.interpolations import (
    Call,
    Element,
    Joined,
    Reference,
    parse_interpolation,
    parse_override_values,
)
from shapecheck.tensors.unknowns import Many, Unknown

MAX_CHAIN = 24  # of interpolations, which may form a circle
HYDRA_CONFIG = "hydra.core.hydra_config.current"
_RESOLVERS = "omegaconf.resolvers."


def item_of(frame: Frame, node: Instance, key: Value, depth: int = 0) -> Value:
    """The value of a key, or MISSING if it is absent or still `???`."""
    return _resolved(frame, node, key, nodes.stored(frame, node, key), depth)


def _resolved(frame: Frame, node: Instance, key: Value, held: Value, depth: int) -> Value:
    if type(held) is Choice:
        return across(frame.run, held, lambda arm: _resolved(frame, node, key, arm, depth))
    if held is MISSING or nodes.is_mandatory(held):
        return MISSING
    if nodes.is_interpolation(held):
        value = _interpolated(frame, node, key, nodes.written(held), depth)
    else:
        value = literal_of(frame, node, key, held)
    declared = nodes.declared_of(node, key).required
    if declared.kind == "class" and type(value) is str and classes.is_enum(declared.detail):
        return declared.detail.cells.get(value.rpartition(".")[2], Unknown())
    if declared.kind in ("int", "float", "str", "bool", "path"):
        return declared_types.converted(frame, declared, value, lambda cls, table: Unknown())
    return value


def literal_of(frame: Frame, node: Instance, key: Value, held: Value) -> Value:
    if type(held) is not Leaf:
        return held
    return documents.leaf_value(frame, held, nodes.name_of(node, key))


def _interpolated(frame: Frame, node: Instance, key: Value, text: str, depth: int) -> Value:
    frame.run.budget.spend(2)
    try:
        if depth > MAX_CHAIN:
            raise ReadError("refers to itself")
        value = _Evaluation(frame, node, depth + 1).of(parse_interpolation(text))
        if value is MISSING:
            raise ReadError("names a key that has no value")
    except ReadError as error:
        frame.run.verdicts.hazards += 1
        detail = f"the interpolation of `{nodes.name_of(node, key)}` {error.reason}"
        return locations.lost(frame, Cause.UNKNOWN_VALUE, detail)
    return value


def split_key(key: str) -> Reference:
    dots = len(key) - len(key.lstrip("."))
    return Reference(dots, tuple(re.findall(r"[^.\[\]]+", key)))


def select(frame: Frame, node: Value, keys: Items, depth: int = 0) -> Value:
    for key in keys:
        node = settle(frame.run, node)
        if not nodes.is_node(node):
            return Unknown(loss=node.loss) if isinstance(node, Unknown) else MISSING
        node = item_of(frame, node, key, depth)
    return node


def items_of(frame: Frame, node: Instance, resolve: bool = True) -> Items:
    """The items of a list node."""
    content = nodes.content_of(frame, node)
    if type(content) is not ListValue or has_runs(content.items):
        return (Many(),)
    return tuple(value_at(frame, node, place, resolve) for place in range(len(content.items)))


def value_at(frame: Frame, node: Instance, key: Value, resolve: bool = True) -> Value:
    """As `item_of`, but `???` is that text."""

    def read(held: Value) -> Value:
        if held is MISSING or nodes.is_mandatory(held):
            return nodes.written(held)
        if not resolve and nodes.is_interpolation(held):
            return nodes.written(held)
        return _resolved(frame, node, key, held, 0)

    return across(frame.run, nodes.stored(frame, node, key), read)


def entries_of(frame: Frame, node: Instance, resolve: bool = True) -> DictValue:
    cells = nodes.table_of(frame, node).cells
    frame.run.budget.spend(len(cells) >> 3)
    return frame.run.heap.new_dict(
        {k: v if k == OPEN else value_at(frame, node, k, resolve) for k, v in list(cells.items())}
    )


def plain(frame: Frame, value: Value, resolve: bool, as_objects: bool, depth: int = 0) -> Value:
    """As `OmegaConf.to_container`, or as `to_object`."""
    if type(value) is Choice:
        return across(frame.run, value, lambda arm: plain(frame, arm, resolve, as_objects, depth))
    if not nodes.is_node(value):
        return value
    if depth > MAX_CHAIN:
        return Unknown()
    heap = frame.run.heap
    frame.run.budget.spend(1)
    if value.cls is nodes.LIST_CONFIG:
        items = items_of(frame, value, resolve)
        return heap.new_list(tuple(plain(frame, i, resolve, as_objects, depth + 1) for i in items))
    entries = entries_of(frame, value, resolve).cells
    made = {key: plain(frame, i, resolve, as_objects, depth + 1) for key, i in entries.items()}
    if as_objects and value.cells["_class"] is not None:
        return calls.call(frame, value.cells["_class"], [], made)
    return heap.new_dict(made)


@native("omegaconf.OmegaConf.register_new_resolver omegaconf.OmegaConf.register_resolver")
def _register(frame: Frame, name: Value, resolver: Value, **options: Value) -> None:
    if type(name) is str:
        frame.run.imports.library[_RESOLVERS + name] = resolver


@native("omegaconf.OmegaConf.has_resolver")
def _has_resolver(frame: Frame, name: Value) -> Value:
    return type(name) is str and _RESOLVERS + name in frame.run.imports.library


class _Evaluation:
    def __init__(self, frame: Frame, node: Instance, depth: int) -> None:
        self.frame = frame
        self.node = node
        self.depth = depth

    def of(self, element: Element) -> Value:
        heap = self.frame.run.heap
        if type(element) is Reference:
            return self.follow(element)
        if type(element) is Call:
            return self.call(element.name, [self.present(a) for a in element.arguments])
        if type(element) is list:
            return heap.new_list(tuple(map(self.present, element)))
        if type(element) is dict:
            return heap.new_dict({key: self.present(item) for key, item in element.items()})
        if type(element) is not Joined:
            return element
        parts = [as_printed(self.present(part)) for part in element.parts]
        for part in parts:
            if not is_constant(part):
                return Unknown(loss=getattr(part, "loss", None))
        text = "".join(map(str, parts))
        return text if len(text) <= MAX_TEXT else Unknown()

    def present(self, element: Element) -> Value:
        value = self.of(element)
        if value is MISSING:
            raise ReadError("names a key that has no value")
        return value

    def follow(self, reference: Reference) -> Value:
        start: Value = self.node
        for _ in range(reference.dots - 1):
            start = nodes.parent_of(start) if nodes.is_node(start) else start
        while not reference.dots and nodes.is_node(start) and nodes.parent_of(start) is not None:
            start = nodes.parent_of(start)
        keys: list[Value] = []
        for key in map(self.present, reference.keys):
            keys += split_key(key).keys if type(key) is str else [key]
        return select(self.frame, start, tuple(keys), self.depth)

    def call(self, name: str, arguments: list[Value]) -> Value:
        frame, run = self.frame, self.frame.run
        if (resolver := run.imports.library.get(_RESOLVERS + name)) is not None:
            parameters = resolver.node.parameters if type(resolver) is FunctionValue else []
            context = {"_parent_": self.node, "_root_": self.follow(Reference(0, ()))}
            extra = {p.name: context[p.name] for p in parameters if p.name in context}
            return calls.call(frame, resolver, arguments, extra)
        match name, arguments:
            case ["oc.env" | "env", [variable, *default]]:
                value = calls.call(
                    frame, library.resolve(run, "os.getenv"), [variable, *default], {}
                )
                return across(run, value, lambda v: str(v) if type(v) in (int, float, bool) else v)
            case ["oc.select" | "oc.deprecated", [str(key), *default]]:
                found = self.follow(split_key(key))
                return (*default, None)[0] if found is MISSING else found
            case ["oc.decode", [str(text)]] if "${" not in text:
                return self.of(parse_override_values(text)[0])
            case ["oc.decode", [None]]:
                return None
            case ["oc.create", [value]] if type(value) is not str:
                return nodes.wrapped(frame, value, self.node)
            case ["oc.dict.keys" | "oc.dict.values", [str(key)]]:
                if nodes.is_mapping(found := self.follow(split_key(key))):
                    entries = entries_of(frame, found)
                    listed = mappings.entries(frame, entries, lambda *pair: pair["values" in name])
                    return nodes.wrapped(frame, listed)
            case ["hydra", [str(key)]]:
                config = run.imports.library.get(HYDRA_CONFIG, Unknown())
                return select(frame, config, split_key(key).keys, self.depth)
        loss = next(filter(None, (getattr(a, "loss", None) for a in arguments)), None)
        detail = f"the resolver `{name}` is not followed"
        return Unknown(loss=loss) if loss else locations.lost(frame, Cause.UNKNOWN_VALUE, detail)
