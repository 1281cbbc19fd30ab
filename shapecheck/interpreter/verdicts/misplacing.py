"""Reporting a tensor on the wrong device, unless the code is seen to ask about devices itself."""

from __future__ import annotations

import re

from shapecheck.certainty import conventions
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.placement.mixing import PinnedError
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes

_ABOUT_PLACES = re.compile(r"cuda|gpu|cpu|device|grad|leaf|(float|long)tensor", re.IGNORECASE)
_ADAPTS = re.compile(r"\w*(cuda|gpu|device)\w*|dtype|to|type_as|new_\w+|register_buffer", re.I)
_ABOUT_GPUS = re.compile(r"cuda|gpu", re.IGNORECASE)
_NEEDS_A_GPU = frozenset("autocast current_device is_cuda set_device synchronize triton".split())
_ALWAYS_OPEN = frozenset({"is_cuda", "device"})


def report(frame: Frame, violation: ViolationError) -> None:
    users = [outer for outer in frame.chain() if not outer.module.source.is_prelude]
    if any(paths.guards_in(outer) and _asks(outer) for outer in users):
        return
    if frame.run.presumed:
        entry = next((outer for outer in reversed(users) if outer.function), frame)
        if _prepares(entry) or not any(map(_may_leave_cpu, users)):
            return
        if type(violation) is PinnedError and not _is_inconsistent(entry, violation):
            return
        options = _options_of(entry)
        if any(_has_switch(outer, options) for outer in users):
            return
    failures.report(frame, violation)


def _is_inconsistent(entry: Frame, violation: PinnedError) -> bool:
    """Whether code that names the GPU follows its input elsewhere, or its file offers the CPU."""
    source, owner = entry.module.source, entry.function and entry.function.scope.owner
    definition = owner.node if owner else entry.function.node if entry.function else None
    own, everywhere = _habits(source, definition), _habits(source, None)
    if "kernels" in everywhere or "names" not in own or "asks" in own:
        return False
    if violation.is_by_method:
        return not everywhere.isdisjoint(("follows", "asks"))
    return "follows" in own and "asks" not in everywhere


@queries.kept
def _habits(source: SourceModule, definition: nodes.Function | nodes.Class | None) -> set[str]:
    """How a definition or a file deals with devices."""
    habits = set()
    for node in queries.walk((definition or source.tree).body):
        match node:
            case nodes.Attribute(name="cuda"):
                habits.add("names")
            case nodes.Constant(value=str(text)) if text.startswith("cuda"):
                habits.add("names")
            case nodes.Attribute(name="device", value=nodes.Name(name=name)):
                habits.update(["follows"] * (name not in ("torch", "self")))
            case nodes.Attribute(name="is_available"):
                habits.add("asks")
            case nodes.Attribute(name=name) | nodes.Name(name=name) if name in _NEEDS_A_GPU:
                habits.add("kernels")
    return habits


def _prepares(frame: Frame) -> bool:
    """A module's weights are often filled, loaded or converted before it is moved."""
    owner = frame.function and frame.function.scope.owner
    if not (frame.function and owner and (owner.is_open or owner.lookup("cuda") is not MISSING)):
        return False
    name = frame.function.node.name
    return name != "__init__" and conventions.prepares(name) and "forward" not in name


def _options_of(entry: Frame) -> set[str]:
    """What the scenario has left open, so that both arms of a test of it were taken."""
    functions = [entry.function.node] if entry.function else []
    owner = entry.function.scope.owner if entry.function else None
    if owner and owner.node:
        methods = (each for each in owner.node.body if type(each) is nodes.Function)
        functions += (each for each in methods if each.name == "__init__")
    return {each.name for function in functions for each in function.parameters} | _ALWAYS_OPEN


def _may_leave_cpu(frame: Frame) -> bool:
    """Whether code is meant for others' tensors: it is in a package, or it adapts to its input."""
    source = frame.module.source
    return source.is_package or "." in source.name or _adapts(source)


@queries.kept
def _adapts(source: SourceModule) -> bool:
    parts = list(queries.walk(source.tree.body))
    names = {queries.last_name(part) or "" for part in parts}
    names.update(
        k for part in parts if type(part) is nodes.Call for k, _ in part.keywords if k == "device"
    )
    return any(map(_ADAPTS.fullmatch, names))


def _asks(frame: Frame) -> bool:
    source = frame.module.source
    node = frame.function.node if frame.function else None
    return any("checkpoint" not in name for name in _tested_names(source, node))


def _has_switch(frame: Frame, options: set[str]) -> bool:
    """Whether it tests a setting that a caller with a GPU would have changed."""
    source, owner = frame.module.source, frame.function and frame.function.scope.owner
    if frame.function is None:
        return False
    around = _tested_names(source, owner.node if owner and owner.node else frame.function.node)
    return any(map(conventions.chooses_device, around - options)) or any(
        map(_ABOUT_GPUS.search, _tested_names(source, None) - options - _of_classes(source))
    )


@queries.kept
def _of_classes(source: SourceModule) -> set[str]:
    """The options of the file's classes, each of which switches only its own."""
    functions = (each for each in queries.all_definitions(source) if type(each) is nodes.Function)
    return {p.name for each in functions if each.name == "__init__" for p in each.parameters}


@queries.kept
def _tested_names(source: SourceModule, node: nodes.Function | nodes.Class | None) -> set[str]:
    """The names in the conditions of a definition or a file, but for asking if there is a GPU."""
    names: list[str] = []
    for part in queries.walk(node.body if node else source.tree.body):
        if isinstance(part, nodes.If | nodes.Conditional):
            words = [queries.last_name(each) or "" for each in queries.walk(part.test)]
            names += words if "is_available" not in words else ()
    return {name for name in names if _ABOUT_PLACES.search(name)}
