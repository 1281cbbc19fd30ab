"""`hydra.utils.instantiate`."""

from __future__ import annotations

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import library, modules
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs import nodes, resolution
from shapecheck.interpreter.objects import attributes, calls, forgetting, iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    External,
    Instance,
    Keywords,
    Value,
)
from shapecheck.interpreter.values.table import native
from shapecheck.tensors.unknowns import Unknown

_SETTINGS = ("_target_", "_partial_", "_recursive_", "_convert_", "_args_")


@native("hydra.utils.get_class hydra.utils.get_method hydra.utils.get_object pydoc.locate")
def locate(frame: Frame, path: Value) -> Value:
    if type(path := settle(frame.run, path)) is Choice:
        return paths.split(frame, path, lambda arm: locate(frame, arm))
    if type(path) is not str:
        return path
    first, *names = path.split(".")
    if not all(map(str.isidentifier, (first, *names))):
        return Unknown()
    run = frame.run
    found = modules.absolute(run, modules.module_for(run, run.entry), first)
    for name in names:
        found = attributes.get(frame, found, name)
    if type(found) is Unknown and found.loss is None:
        return locations.lost(frame, Cause.UNFOLLOWED_CALL, f"`{path}` is not found")
    return found


@native("hydra.utils.instantiate hydra.utils.call", takes_runs=True)
def _instantiate(frame: Frame, config: Value = MISSING, /, *args: Value, **kwargs: Value) -> Value:
    config = settle(frame.run, kwargs.pop("config", None) if config is MISSING else config)
    if type(config) is Choice:
        return paths.split(frame, config, lambda arm: _instantiate(frame, arm, *args, **kwargs))
    if config is None:
        return None
    node = nodes.copied(frame, config)
    if not nodes.is_node(node):
        return _unfollowed(frame, node, args, kwargs)
    kwargs.pop("_skip_instantiate_full_deepcopy_", None)
    if nodes.is_mapping(node):
        nodes.merge_into(frame, node, nodes.wrapped(frame, dict(kwargs)))
    return _Builder(frame, kwargs).build(node, args, "none", 0)


def _unfollowed(frame: Frame, cause: Value, args: tuple[Value, ...], kwargs: Keywords) -> Value:
    result = forgetting.unknown_call(frame, Unknown(), list(args), kwargs)
    return Unknown(loss=cause.loss) if getattr(cause, "loss", None) else result


class _Builder:
    def __init__(self, frame: Frame, passed: Keywords) -> None:
        self.frame = frame
        self.passed = passed

    def build(self, node: Value, args: tuple[Value, ...], convert: Value, depth: int) -> Value:
        frame, heap = self.frame, self.frame.run.heap
        if type(node) is Choice:
            return paths.split(frame, node, lambda arm: self.build(arm, args, convert, depth))
        if not nodes.is_node(node):
            return node
        if depth > resolution.MAX_CHAIN:
            return Unknown()
        if not nodes.is_mapping(node):
            items = resolution.items_of(frame, node)
            made = tuple(self.build(item, (), convert, depth + 1) for item in items)
            return nodes.wrapped(frame, made) if convert == "none" else heap.new_list(made)
        entries = dict(resolution.entries_of(frame, node).cells)
        target, is_partial, is_recursive, own_convert, own_args = map(entries.get, _SETTINGS)
        convert = own_convert or convert
        if target is None and OPEN in entries:
            return _unfollowed(frame, entries[OPEN], args, self.passed if depth == 0 else {})
        fields = {
            key: self.field(value, is_recursive, convert, depth)
            for key, value in entries.items()
            if key not in _SETTINGS and not (is_partial and nodes.is_mandatory(value))
        }
        if target is None:
            return self.table(node, fields, convert)
        if not args and own_args is not None:
            listed = iteration.items_of(frame, own_args)
            args = tuple(self.field(item, is_recursive, convert, depth) for item in listed)
        fields = {k: Unknown() if nodes.is_mandatory(v) else v for k, v in fields.items()}
        return self.call(locate(frame, target), is_partial, args, fields)

    def field(self, value: Value, is_recursive: Value, convert: Value, depth: int) -> Value:
        if not (nodes.is_node(value) or type(value) is Choice):
            return value
        if isinstance(is_recursive, Unknown) or isinstance(convert, Unknown):
            return Unknown()
        if is_recursive is not False:
            return self.build(value, (), convert, depth + 1)
        if convert == "none":
            return value
        return resolution.plain(self.frame, value, True, convert == "object")

    def table(self, node: Instance, fields: Keywords, convert: Value) -> Value:
        frame, cls = self.frame, node.cells["_class"]
        if convert == "object" and cls is not None:
            return calls.call(frame, cls, [], fields)
        if convert == "all" or (convert != "none" and cls is None):
            return frame.run.heap.new_dict(fields)
        return nodes.wrapped(frame, fields, nodes.parent_of(node), node.cells["_key"])

    def call(
        self, target: Value, is_partial: Value, args: tuple[Value, ...], fields: Keywords
    ) -> Value:
        frame = self.frame
        if isinstance(is_partial, Unknown) or any(type(key) is not str for key in fields):
            return _unfollowed(frame, is_partial, args, fields)
        if is_partial:
            partial = library.resolve(frame.run, "functools.partial")
            return calls.call(frame, partial, [target, *args], fields)
        if isinstance(target, Unknown) and type(target) not in (Choice, External):
            return _unfollowed(frame, target, args, fields)
        return calls.call(frame, target, list(args), fields)
