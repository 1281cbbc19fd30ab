"""The `import` statements."""

from __future__ import annotations

from functools import partial

from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import variables
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    Lazy,
)
from shapecheck.syntax import nodes


def run_import(frame: Frame, node: nodes.Import) -> None:
    for dotted, alias in node.names:
        name = dotted if alias else dotted.partition(".")[0]
        modules.note_if_optional(frame, dotted)
        wanted = "" if alias else f"{dotted}.".split(".")[1]
        value = Lazy(partial(modules.absolute, frame.run, frame.module, name, wanted))
        if frame.module.source is frame.run.entry and frame.run.loader.is_beside_entry(dotted):
            modules.apply_patches(frame.run, frame.run.force(value))
        variables.store(frame, alias or name, value)


def run_import_from(frame: Frame, node: nodes.ImportFrom) -> None:
    if not node.level:
        modules.note_if_optional(frame, node.module)
    for name, alias in node.names:
        if name != "*":
            value = Lazy(partial(modules.imported_from, frame.run, frame.module, node, name))
            variables.store(frame, alias or name, value)
