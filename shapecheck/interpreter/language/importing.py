"""The `import` statements."""

from __future__ import annotations

from functools import partial

from shapecheck.interpreter.imports import modules, order, stars
from shapecheck.interpreter.language import variables
from shapecheck.interpreter.state.frame import Frame
from shapecheck.syntax import nodes
from shapecheck.syntax.imports import Imported


def run_import(frame: Frame, node: nodes.Import) -> None:
    for dotted, alias in node.names:
        modules.note_if_optional(frame, dotted)
        order.note_import(frame, Imported(0, dotted))
        name, wanted = (dotted, "") if alias else f"{dotted}.".split(".")[:2]
        find = partial(modules.absolute, frame.run, frame.module, name, wanted)
        variables.store(frame, alias or name, order.as_of_now(frame, find))


def run_import_from(frame: Frame, node: nodes.ImportFrom) -> None:
    if not node.level:
        modules.note_if_optional(frame, node.module)
    order.note_import(frame, Imported(node.level, node.module, tuple(n for n, _ in node.names)))
    names = node.names
    if names[0][0] == "*":
        names = [(name, None) for name in stars.note_star(frame, node)]
    for name, alias in names:
        find = partial(modules.imported_from, frame.run, frame.module, node, name)
        variables.store(frame, alias or name, order.as_of_now(frame, find))
