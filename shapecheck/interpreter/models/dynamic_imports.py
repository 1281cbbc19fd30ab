"""Importing by a name or a path that the program computes."""

# Paths are strings here, as they are in the checked program.
# ruff: noqa: PTH118
from __future__ import annotations

import os

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import modules, order, search_path
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.objects import iteration, truthiness
from shapecheck.interpreter.objects.builtin_attributes import object_with
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, Choice, External, Instance, ModuleValue, Value
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.syntax import nodes
from shapecheck.syntax.imports import Imported
from shapecheck.tensors.unknowns import Unknown


def _importer(frame: Frame) -> Frame:
    return frame.visible or frame


@native("importlib.import_module")
def import_module(frame: Frame, name: Value, package: Value = None) -> Value:
    name, package = settle(frame.run, name), settle(frame.run, package)
    if type(name) is Choice:
        return paths.split(frame, name, lambda arm: import_module(frame, arm, package))
    if type(name) is not str or (name.startswith(".") and type(package) is not str):
        frame.run.verdicts.hazards += 1
        return locations.lost(frame, Cause.UNKNOWN_VALUE, "the name of a module is not known")
    dotted = name.lstrip(".")
    level, source = len(name) - len(dotted), _importer(frame).module.source
    if level and package != modules.package_name(source):
        parts = package.split(".")
        dotted, level = ".".join([*parts[: len(parts) - level + 1], dotted]).rstrip("."), 0
    return _import(_importer(frame), level, dotted)


def _import(frame: Frame, level: int, dotted: str, names: tuple[str, ...] = ()) -> Value:
    if any(char in dotted for char in "/\\\0") or not (level or all(dotted.split("."))):
        return Unknown()
    if not level:
        modules.note_if_optional(frame, dotted)
    order.note_import(frame, Imported(level, dotted, names))
    module = modules.source_of(frame.run, frame.module, nodes.ImportFrom(0, level, dotted, []))
    if type(module) is Unknown:
        frame.run.verdicts.hazards += 1
    return module


@native("__import__ importlib.__import__")
def _dunder_import(
    frame: Frame,
    name: Value,
    globals: Value = None,
    locals: Value = None,
    fromlist: Value = (),
    level: Value = 0,
) -> Value:
    gives_last = truthiness.test(frame, fromlist)
    if type(name) is not str or type(level) is not int or type(gives_last) is not bool:
        return Unknown()
    listed = iteration.items_of(frame, fromlist) if gives_last else ()
    last = _import(_importer(frame), level, name, tuple(n for n in listed if type(n) is str))
    first, wanted = f"{name}.".split(".")[:2]
    if gives_last or not wanted:
        return last
    return Unknown() if level else modules.absolute(frame.run, frame.module, first, wanted)


@native("importlib.util.find_spec")
def _find_spec(frame: Frame, name: Value) -> Value:
    if type(name) is not str or not name.isidentifier():
        return Unknown()
    return object_with(frame) if modules.is_installed(frame, name) else None


@native("importlib.util.spec_from_file_location")
def _spec_from_file(frame: Frame, name: Value, location: Value) -> Value:
    return object_with(
        frame,
        name=name,
        origin=locations.locate(frame, location),
        loader=External("importlib.abc.Loader"),
    )


@native("importlib.util.module_from_spec")
def _module_from_spec(frame: Frame, spec: Value) -> Value:
    run = frame.run
    path = spec.cells.get("origin") if type(spec) is Instance else None
    if type(path) is not str:
        return path if isinstance(path, Unknown) else Unknown()
    if not path.endswith(".py") or run.loader.kind(path) != "file":
        exceptions.python_error(frame, "FileNotFoundError")
        detail = f"{locations.shown(run, path)} does not exist"
        return locations.lost(frame, Cause.MISSING_FILE, detail)
    module = modules.new_module(run, run.loader.module_at(path))
    return Unknown() if module is MISSING else module


@native("importlib.abc.Loader.exec_module")
def _exec_module(frame: Frame, module: Value) -> None:
    if type(module) is ModuleValue:
        order.run_now(frame.run, module)


@native("sys.modules.__getitem__")
def _loaded_module(frame: Frame, table: External, name: Value) -> Value:
    if type(name) is not str or table.is_result:
        return Unknown()
    if name == frame.module.cells.get("__name__"):
        return frame.module
    return modules.loaded(frame.run, name)


@native("site.addsitedir")
def _addsitedir(frame: Frame, sitedir: Value) -> None:
    path = search_path.as_list(frame.run)
    frame.run.heap.set_items(path, (*path.items, locations.spelling(frame, sitedir)))


@native("_shapecheck.modules_in")
def _modules_in(frame: Frame, folder: Value) -> Value:
    """The name of each module in a folder, and whether it is a package."""
    loader, path = frame.run.loader, locations.locate(frame, folder)
    if type(path) is not str or loader.kind(path) != "folder":
        return Unknown()
    found: dict[str, bool] = {}
    for name in loader.listing(path):
        if "." not in name and loader.kind(os.path.join(path, name, "__init__.py")):
            found[name] = True
        elif name.endswith(".py") and name.count(".") == 1 and name != "__init__.py":
            found.setdefault(name.removesuffix(".py"), False)
    return tuple(found.items())
