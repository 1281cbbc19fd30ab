"""Reporting a tensor on the wrong device, unless the code is seen to ask about devices itself."""

from __future__ import annotations

import re

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.verdicts import failures
from shapecheck.rules.require import ViolationError
from shapecheck.syntax import nodes

_ABOUT_PLACES = re.compile(r"cuda|gpu|cpu|device|grad|leaf|(float|long)tensor", re.IGNORECASE)
_ADAPTS = re.compile(r"\w*(cuda|gpu|device)\w*|dtype|to|type_as|new_\w+|register_buffer", re.I)
_ABOUT_GPUS = re.compile(r"cuda|gpu", re.IGNORECASE)


def report(frame: Frame, violation: ViolationError) -> None:
    users = [outer for outer in frame.chain() if not outer.module.source.is_prelude]
    if frame.run.presumed:
        # A caller with a GPU would set the switch that the code has for it.
        is_excused = any(map(_has_switch, users)) or not any(map(_may_leave_cpu, users))
        is_excused = is_excused or any(map(_is_side_method, users))
    else:
        is_excused = any(paths.guards_in(outer) and _asks(outer) for outer in users)
    if not is_excused:
        failures.report(frame, violation)


def _is_side_method(frame: Frame) -> bool:
    """Only for `forward` is the module moved, so elsewhere its parameters may be anywhere."""
    entry = frame.function.node if frame.is_entry and frame.function else None
    if entry is None or entry.name in ("forward", "__init__"):
        return False
    return [each.name for each in entry.parameters[:1]] == ["self"]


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
    return bool(_ABOUT_PLACES.search(_tested_names(source, node)))


def _has_switch(frame: Frame) -> bool:
    source, owner = frame.module.source, frame.function and frame.function.scope.owner
    if frame.function is None:
        return False
    around = _tested_names(source, owner.node if owner and owner.node else frame.function.node)
    return bool(_ABOUT_PLACES.search(around) or _ABOUT_GPUS.search(_tested_names(source, None)))


@queries.kept
def _tested_names(source: SourceModule, node: nodes.Function | nodes.Class | None) -> str:
    """The names in the conditions of a definition or a file, but for asking if there is a GPU."""
    names: list[str] = []
    for part in queries.walk(node.body if node else source.tree.body):
        if isinstance(part, nodes.If | nodes.Conditional):
            words = [queries.last_name(each) or "" for each in queries.walk(part.test)]
            names += words if "is_available" not in words else ()
    return " ".join(names)
