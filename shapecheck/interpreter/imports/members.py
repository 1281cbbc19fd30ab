"""Reading and writing the names in modules and libraries."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, modules
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, External, ModuleValue, Operator, Value
from shapecheck.tensors.unknowns import Unknown


def member_of(frame: Frame, owner: ModuleValue | External, name: str) -> Value:
    if isinstance(owner, External):
        return library.attribute_of(frame, owner, name)
    dotted = f"{owner.source.name}.{name}"
    if libraries.is_modelled(dotted) and not libraries.is_modelled(owner.source.name):
        return library.resolve(frame.run, dotted)
    value = modules.attribute_of(frame.run, owner, name)
    return Unknown() if value is MISSING else value


def set_member(
    frame: Frame, owner: ModuleValue | External | Operator, name: str, value: Value
) -> None:
    run = frame.run
    if isinstance(owner, ModuleValue):
        modules.attribute_of(run, owner, name)
        run.heap.write(owner.cells, name, value)
    else:
        library.note_replaced(run, owner.name if isinstance(owner, Operator) else owner.path, name)
