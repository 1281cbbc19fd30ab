"""`from module import *`. A name is looked for only when it is needed, in the last star first."""

from __future__ import annotations

from collections.abc import Iterator

from shapecheck.interpreter.imports import library, modules, order
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, External, ListValue, ModuleValue, Star, Value
from shapecheck.interpreter.values.table import NATIVES
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

MAX_STARS_SEARCHED = 12  # among more, only modules whose name or text suggests it are parsed


def note_star(frame: Frame, node: nodes.ImportFrom) -> list[str]:
    """The statement is run. It gives the names that it rebinds, built-in ones included."""
    run, module = frame.run, frame.module
    if module.stars is None or not run.loader.is_project(module.source):
        return []
    module.stars.append(Star(node, run.heap.history.now(), not order.is_in_doubt(frame)))
    index, body = modules.index_of(module.source), module.source.tree.body
    bound = [
        name
        for name in module.cells
        if name in index.binders and type(body[index.binders[name][0]]) is not nodes.Import
    ]
    if not bound and (module.source.is_package or len(index.stars) > MAX_STARS_SEARCHED):
        return []
    source = modules.source_of(run, module, node)
    if not isinstance(source, ModuleValue) or not run.loader.is_project(source.source):
        return []
    hidden = (n for n in modules.index_of(source.source).binders if f"builtins.{n}" in NATIVES)
    return [name for name in (*bound, *hidden) if _provides(run, source, name, set())]


def _provides(run: Run, module: ModuleValue, name: str, seen: set[int]) -> bool:
    if id(module) in seen or name.startswith("_") or not exports(run, module, name):
        return False
    seen.add(id(module))
    if name in modules.index_of(module.source).binders:
        return modules.own(run, module, name) is not MISSING
    sources = (modules.source_of(run, module, star.node) for star in _stars_for(run, module, name))
    return any(isinstance(s, ModuleValue) and _provides(run, s, name, seen) for s in sources)


def imported_name(run: Run, module: ModuleValue, name: str, seen: set[int]) -> Value:
    """A name from a star import, or one that a lazy package declares for type checkers."""
    if id(module) in seen or name.startswith("__"):
        return MISSING
    seen = {*seen, id(module)} if module.stars else seen
    seen.add(id(module))
    if (declared := modules.index_of(module.source).for_type_checkers.get(name)) is not None:
        original = next(real for real, alias in declared.names if (alias or real) == name)
        return modules.imported_from(run, module, declared, original)
    found = MISSING
    for star in _stars_for(run, module, name) if not name.startswith("_") else ():
        if star.time is None:
            value = _from_star(run, module, star.node, name, seen)
        else:
            with run.heap.history.rewound(star.time):
                value = _from_star(run, module, star.node, name, seen)
        if value is not MISSING:
            if found is not MISSING and found is not value:
                return Unknown()
            found = value
            if star.is_sure:
                break
    return found


def _from_star(
    run: Run, module: ModuleValue, node: nodes.ImportFrom, name: str, seen: set[int]
) -> Value:
    source = modules.source_of(run, module, node)
    if isinstance(source, External):
        return library.known(run, f"{source.path}.{name}")
    if not isinstance(source, ModuleValue) or not exports(run, source, name):
        return MISSING
    value = modules.force_arms(run, modules.own(run, source, name))
    return imported_name(run, source, name, seen) if value is MISSING else value


def _stars_for(run: Run, module: ModuleValue, name: str) -> Iterator[Star]:
    index = modules.index_of(module.source)
    if module.stars is None:
        stars = [Star(node, None, True) for node in index.stars]
    else:
        stars = [*(Star(node, None, True) for node in index.typing_stars), *module.stars]
    wanted = name.lower().replace("_", "")

    def likeness(star: Star) -> int:
        word = star.node.module.rpartition(".")[2].replace("_", "")
        return len(word) if wanted.startswith(word) else 0

    def is_worth_reading(star: Star) -> bool:
        if len(stars) <= MAX_STARS_SEARCHED or likeness(star):
            return True
        node, source = star.node, module.source
        is_child = source.is_package and node.level == 1 and node.module.isidentifier()
        is_used = is_child and not run.presumed and not modules.is_within(run.entry, source)
        return is_used and run.loader.child_defines(source, node.module, name)

    if module.stars is not None and len(stars) <= MAX_STARS_SEARCHED:
        return reversed(stars)
    is_few = len(stars) <= MAX_STARS_SEARCHED and run.loader.is_project(module.source)
    ordered = stars[::-1] if is_few else sorted(stars, key=likeness, reverse=True)
    return filter(is_worth_reading, ordered)


def is_shadowed(run: Run, package: ModuleValue, child: ModuleValue, name: str) -> bool:
    """Whether `from .name import *` rebinds `name` to a function or class inside that submodule."""
    stars = modules.index_of(package.source).stars
    return (
        any(star.level == 1 and star.module == name for star in stars)
        and run.loader.child_defines(package.source, name, name)
        and exports(run, child, name)
    )


def exports(run: Run, module: ModuleValue, name: str) -> bool:
    binders = modules.index_of(module.source).binders
    is_asked = name in binders or (not module.source.is_package and "__all__" in binders)
    listed = modules.own(run, module, "__all__") if is_asked and "__all__" in binders else None
    items = listed.items if isinstance(listed, ListValue) else listed
    return not isinstance(items, tuple) or any(not isinstance(i, str) or i == name for i in items)
