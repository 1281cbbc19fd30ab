"""Reading and writing the names in modules and libraries."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, modules, namesakes
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, External, ModuleValue, Operator, Value
from shapecheck.interpreter.values.table import VARIABLES
from shapecheck.tensors.unknowns import Unknown


def member_of(frame: Frame, owner: ModuleValue | External, name: str) -> Value:
    if isinstance(owner, External):
        return library.attribute_of(frame, owner, name)
    dotted = f"{owner.source.name}.{name}"
    run, is_modelled = frame.run, libraries.is_modelled(dotted)
    is_root = is_modelled and not libraries.is_modelled(owner.source.name)
    if is_root and not namesakes.in_project(run, frame.module.source, dotted.split(".")[0], ""):
        return library.resolve(run, dotted)
    value = modules.attribute_of(run, owner, name)
    if value is MISSING:  # then the project's namesake is not on the path, and the library is meant
        return library.resolve(run, dotted) if is_modelled else Unknown()
    return value


def set_member(
    frame: Frame, owner: ModuleValue | External | Operator, name: str, value: Value
) -> None:
    run = frame.run
    if isinstance(owner, ModuleValue):
        modules.attribute_of(run, owner, name)
        run.heap.write(owner.cells, name, value)
    elif isinstance(owner, External) and f"{owner.path}.{name}" in VARIABLES:
        run.heap.write(library.variable(run, f"{owner.path}.{name}"), "value", value)
    else:
        library.note_replaced(run, owner.name if isinstance(owner, Operator) else owner.path, name)
