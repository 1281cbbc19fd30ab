"""Registries that decorators, calls and base classes fill on import, as for `create_model("name")`.

Importing a package runs every module that it names. Only those that define the wanted key are
read here, and only when the key is asked for.
"""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    ClassValue,
    DictValue,
    Instance,
    ModuleValue,
    Value,
    payload_of,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.syntax.outline import word_of
from shapecheck.tensors.unknowns import Unknown

SHORTEST_KEY = 4
MAX_FILES_FOR_A_KEY = 6


def tables_in(value: Value) -> Iterator[DictValue]:
    """The dicts of an object or a class, if it has a method by which others add to them."""
    cls = value.cls if type(value) is Instance else value
    if type(cls) is not ClassValue or not any(map(_has_registering_method, cls.mro)):
        return
    for member in (payload_of(value), *value.cells.values()):
        if type(member) is DictValue:
            yield member
            yield from (inner for inner in member.cells.values() if type(inner) is DictValue)


def _has_registering_method(cls: ClassValue) -> bool:
    if cls.module is None or cls.module.source.is_prelude:
        return False
    return "__init_subclass__" in cls.cells or any("regist" in str(name) for name in cls.cells)


def load_entry(frame: Frame, registry: DictValue, key: object) -> None:
    run = frame.run
    home = run.imports.registries.get(registry)
    if home is None or type(key) is not str:
        return
    if run.imports.visits and (registry, key) not in run.imports.asked:
        run.imports.asked.add((registry, key))
        _load_from_project(run, registry, key)
    if not (run.presumed or run.heap.timeless or key in registry.cells):
        _load_from_library(run, home, registry, key)


def _load_from_project(run: Run, registry: DictValue, key: str) -> None:
    """Run the definitions that mention the key, or else those whose names only contain it."""
    word, visits = word_of(key), run.imports.visits
    outlines = {path: visit.outline.registers for path, visit in visits.items() if visit.outline}
    exact = {path: words[word] for path, words in outlines.items() if word in words}
    _define(run, registry, key, exact)
    if key not in registry.cells and word:
        alike = {
            path: [name for other, names in words.items() if word in other for name in names]
            for path, words in outlines.items()
        }
        _define(run, registry, key, {path: names for path, names in alike.items() if names})


def _define(run: Run, registry: DictValue, key: str, definitions: dict[str, list[str]]) -> None:
    if len(definitions) > MAX_FILES_FOR_A_KEY:
        return
    outer, run.imports.registering = run.imports.registering, True
    for path, names in definitions.items():
        module = modules.module_for(run, run.loader.module_at(path))
        for name in names if isinstance(module, ModuleValue) else ():
            before = registry.cells.get(key, MISSING)
            modules.own(run, module, name)
            if before is not MISSING and registry.cells.get(key) is not before:
                registry.cells[key] = Unknown()  # it is registered twice, and the order is lost
    run.imports.registering = outer


def _load_from_library(run: Run, home: SourceModule, registry: DictValue, key: str) -> None:
    if modules.is_within(run.entry, home):
        return  # a package's own files would each come to depend on all the others
    if not key.isidentifier() or len(key) < SHORTEST_KEY:
        return
    for module in list(run.imports.modules.values()):
        for position in _calls_by_first_argument(module.source).get(key, ()):
            modules.run_statement(run, module, position)
    package = run.loader.enclosing(home, 1)
    if package is None or key in registry.cells:
        return
    for star in modules.index_of(package).stars:
        is_child = star.level == 1 and star.module.isidentifier()
        if is_child and run.loader.child_defines(package, star.module, key):
            module = modules.module_for(run, run.loader.child(package, star.module))
            if isinstance(module, ModuleValue):
                run.imports.registering = True
                modules.attribute_of(run, module, key)
                run.imports.registering = False


@queries.kept
def _calls_by_first_argument(source: SourceModule) -> dict[object, list[int]]:
    """The positions of top-level statements such as `register("name", Layer)`."""
    found: dict[object, list[int]] = {}
    for position, statement in enumerate(source.tree.body):
        match statement:
            case nodes.Evaluate(value=nodes.Call(args=[nodes.Constant(value=key), _])):
                found.setdefault(key, []).append(position)
    return found
