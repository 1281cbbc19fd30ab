"""Reading and writing the names in modules and libraries."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, modules, namesakes, replacements, search_path
from shapecheck.interpreter.objects import calls, forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, OPEN, External, ModuleValue, Operator, Value
from shapecheck.interpreter.values.table import VARIABLES
from shapecheck.tensors.unknowns import Unknown


def member_of(frame: Frame, owner: ModuleValue | External, name: str) -> Value:
    if frame.run.memory.reads is not None and not getattr(owner, "is_result", False):
        frame.run.memory.reads[id(owner), name] = member_of, owner, name
    if name == "__dict__" and not (isinstance(owner, External) and owner.is_result):
        return namespace_of(frame, owner)
    if (replaced := replacements.member(frame.run, owner, name)) is not MISSING:
        return replaced
    if isinstance(owner, External):
        return library.attribute_of(frame, owner, name)
    dotted = f"{owner.source.name}.{name}"
    run, is_modelled = frame.run, libraries.is_modelled(dotted)
    is_root = is_modelled and not libraries.is_modelled(owner.source.name)
    if is_root and not namesakes.in_project(run, frame.module.source, dotted.split(".")[0], ""):
        return library.resolve(run, dotted)
    value = modules.attribute_of(run, owner, name)
    if value is not MISSING:
        return value
    if is_modelled:  # the project's namesake is not on the path after all
        return library.resolve(run, dotted)
    if not run.loader.is_project(owner.source) or name.startswith("__"):
        return Unknown()
    if (hook := modules.own(run, owner, "__getattr__")) is not MISSING:
        return calls.call(frame, hook, [name], {})
    return MISSING if owner.stars == [] and not owner.source.is_package else Unknown()


def namespace_of(frame: Frame, module: ModuleValue | External) -> Value:
    view = library.resolve(frame.run, "importlib._namespace.Namespace")
    return calls.call(frame, view, [module], {})


def forget_members(run: Run, module: ModuleValue) -> None:
    """Some name of a module is bound anew, and it is not known which."""
    for name in modules.index_of(module.source).binders if module.is_lazy else ():
        modules.own(run, module, name)
    forgetting.forget_globals(run, module)
    run.heap.write(module.cells, OPEN, Unknown())


def set_member(
    frame: Frame, owner: ModuleValue | External | Operator, name: str, value: Value
) -> None:
    run = frame.run
    if isinstance(owner, ModuleValue):
        modules.own(run, owner, name)
        run.heap.write(owner.cells, name, value)
    elif isinstance(owner, External) and f"{owner.path}.{name}" in VARIABLES:
        run.heap.write(library.variable(run, f"{owner.path}.{name}"), "value", value)
    elif isinstance(owner, External) and f"{owner.path}.{name}" == search_path.NAME:
        search_path.replace(run, value)
    else:
        library.note_replaced(run, owner.name if isinstance(owner, Operator) else owner.path, name)
