"""Names that the prelude supplies for a library whose other names are read from its source."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, modules, namesakes
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, External, ModuleValue, Value
from shapecheck.interpreter.values.sources import SourceModule


def imported(run: Run, importer: SourceModule, level: int, dotted: str, name: str) -> Value:
    """For `from dotted import name`. The module is not even parsed if the name is replaced."""
    if level:
        return _within(run, importer, name)
    package = dotted.partition(".")[0]
    if package not in libraries.REPLACED or namesakes.in_project(run, importer, package, name):
        return MISSING
    return _of_package(run, package, name)


def member(run: Run, owner: ModuleValue | External, name: str) -> Value:
    if isinstance(owner, External):  # the library is not installed
        return MISSING if owner.is_result else _of_package(run, owner.path.partition(".")[0], name)
    return _within(run, owner.source, name)


def _within(run: Run, module: SourceModule, name: str) -> Value:
    """A copy of the library in the user's project is their code, and is read whole."""
    package = module.name.partition(".")[0]
    if package not in libraries.REPLACED or module.is_prelude or run.loader.is_own(module):
        return MISSING
    return _of_package(run, package, name)


def _of_package(run: Run, package: str, name: str) -> Value:
    """What the package's model binds, or else what its `__getattr__` gives other than None."""
    model = libraries.REPLACED.get(package)
    if model is None or name.startswith("_"):
        return MISSING
    key = f"{model}:{name}"
    if key not in run.imports.library:
        value = library.known(run, f"{model}.{name}")
        hook = library.known(run, f"{model}.__getattr__") if value is MISSING else MISSING
        if hook is not MISSING:
            frame = modules.top_frame(run, hook.scope.module)
            value = run.at_import_time(lambda: calls.call(frame, hook, [name], {}), None)
        run.imports.library[key] = MISSING if value is None else value
    return run.imports.library[key]
