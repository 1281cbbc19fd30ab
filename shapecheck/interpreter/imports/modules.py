"""Imports and module globals. An imported module is evaluated lazily, a name at a time."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, namesakes
from shapecheck.interpreter.objects import attributes, forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    Choice,
    DictValue,
    External,
    Instance,
    Lazy,
    ListValue,
    ModuleValue,
    Role,
    Value,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import NATIVES
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

MAX_STARS_SEARCHED = 12  # among more, only modules whose name or text suggests it are parsed


@dataclass
class Index:
    """For each global name, the positions of the top-level statements that bind or change it."""

    binders: dict[str, list[int]]
    changers: dict[str, list[int]]
    callers: dict[str, list[int]]  # of its methods, by a statement or a decorator
    stars: list[nodes.ImportFrom]
    for_type_checkers: dict[str, nodes.ImportFrom]


@queries.kept
def index_of(source: SourceModule) -> Index:
    index = Index(defaultdict(list), defaultdict(list), defaultdict(list), [], {})
    for position, outer in enumerate(source.tree.body):
        inner = running = list(queries.statements_in([outer]))
        if isinstance(outer, nodes.If) and queries.last_name(outer.test) == "TYPE_CHECKING":
            running = list(queries.statements_in(outer.orelse))
            for statement in queries.statements_in(outer.body):
                if isinstance(statement, nodes.ImportFrom):
                    names = queries.bound_names(statement)
                    index.for_type_checkers |= dict.fromkeys(names, statement)
        for name in {name for statement in running for name in queries.bound_names(statement)}:
            index.binders[name].append(position)
        changed = (node for statement in running for node in queries.changed_objects(statement))
        for root in {queries.root_name(node) for node in changed}:
            index.changers[root or ""].append(position)
        for root in {name for statement in running for name in queries.receivers(statement)}:
            index.callers[root].append(position)
        imports = (statement for statement in inner if isinstance(statement, nodes.ImportFrom))
        index.stars += (statement for statement in imports if statement.names[0][0] == "*")
    return index


def module_for(run: Run, source: SourceModule | None) -> Value:
    if source is None:
        return MISSING
    if source not in run.imports.modules:
        cells = run.heap.new_cells(Role.VARIABLES, {"__name__": source.name})
        cells.born = 0
        run.imports.modules[source] = ModuleValue(source, cells, True, {"__name__"}, set(), [])
    return run.imports.modules[source]


def loaded(run: Run, name: str) -> Value:
    """As `sys.modules[name]`, for an imported module that is in use already."""
    found = [
        m for m in run.imports.modules.values() if m.source.name == name and not m.source.is_prelude
    ]
    return found[0] if len(found) == 1 and found[0].source is not run.entry else Unknown()


def top_frame(run: Run, module: ModuleValue) -> Frame:
    return Frame(run, module, module.cells, None, None)


def read_global(frame: Frame, name: str) -> Value:
    module = frame.module
    if name in module.settled and not module.running and name in module.cells:
        return module.cells[name]
    if module.is_lazy and (module.running or name not in module.settled):
        value = _own(frame.run, module, name)
    else:
        value = module.cells.get(name, MISSING)
    if value is MISSING:
        value = NATIVES.get(f"builtins.{name}", MISSING)
    if value is MISSING:
        value = _imported_otherwise(frame.run, module, name, set())
    return value


def attribute_of(run: Run, module: ModuleValue, name: str) -> Value:
    value = _own(run, module, name)
    if type(value) is Lazy:
        value = run.force(value)
    if value is MISSING and module.source.is_package:
        value = module_for(run, run.loader.child(module.source, name))
        if value is not MISSING and _is_shadowed(run, module, value, name):
            value = _own(run, value, name)
    if value is MISSING:
        value = _imported_otherwise(run, module, name, set())
    return force_arms(run, value)


def _is_shadowed(run: Run, package: ModuleValue, child: ModuleValue, name: str) -> bool:
    """Whether `from .name import *` rebinds `name` to a function or class inside that submodule."""
    return (
        any(star.level == 1 and star.module == name for star in index_of(package.source).stars)
        and run.loader.child_defines(package.source, name, name)
        and _exports(run, child, name)
    )


def force_arms(run: Run, value: Value) -> Value:
    if type(value) is Lazy:
        return run.force(value)
    if type(value) is not Choice:
        return value
    yes, no = force_arms(run, value.yes), force_arms(run, value.no)
    if yes is value.yes and no is value.no:
        return value
    return yes if yes is no else Choice(value.condition, yes, no)


@queries.kept
def _needs_order(source: SourceModule) -> bool:
    return not source.is_prelude and any(
        queries.last_name(getattr(statement, "value", None)) in libraries.ORDERED_CALLS
        for statement in queries.statements_in(source.tree.body)
    )


def _run_whole(run: Run, module: ModuleValue) -> None:
    module.is_lazy = False
    for statement in module.source.tree.body:
        run.at_import_time(
            partial(run.evaluator.execute, top_frame(run, module), [statement]), None
        )


def _own(run: Run, module: ModuleValue, name: str) -> Value:
    if module.is_lazy and _needs_order(module.source):
        _run_whole(run, module)
    if module.is_lazy:
        index = index_of(module.source)
        binders = index.binders.get(name, ())
        if module.running and len(binders) > 1:
            wanted, position = module.running[-1]
            if wanted != name and binders[0] < position < binders[-1]:
                return Unknown()  # it is bound again later, which may have happened already
        if name not in module.settled:
            module.settled.add(name)
            if binders and not run.at_import_time(partial(_bind, run, module, name, index), False):
                module.cells[name] = Unknown(
                    name, from_caller=name in module.source.tree.global_names
                )
    return module.cells.get(name, MISSING)


def _bind(run: Run, module: ModuleValue, name: str, index: Index) -> bool:
    body = module.source.tree.body
    needed = {*index.binders[name], *index.changers.get(name, ())}
    for position in sorted({*needed, *index.callers.get(name, ())}):
        if position not in module.executed and (position in needed or is_registry(module, name)):
            module.executed.add(position)
            module.running.append((name, position))
            try:
                run.evaluator.execute(top_frame(run, module), [body[position]])
            finally:
                module.running.pop()
    value = module.cells.get(name)
    if isinstance(value, ListValue | DictValue) and name != "__all__":
        if isinstance(value, DictValue) and queries.is_memo(module.source, name):
            return True
        is_empty = not (value.items if isinstance(value, ListValue) else value.cells)
        if is_empty or name in queries.globals_changed_by_functions(module.source):
            forgetting.open_up(run, value)
            if isinstance(value, DictValue):
                run.imports.registries[value] = module.source
    elif type(value) is Instance and is_registry(module, name):
        for table in value.cells.values():
            if type(table) is DictValue:
                forgetting.open_up(run, table)  # other modules register too
    return name not in module.source.tree.global_names


def run_statement(run: Run, module: ModuleValue, position: int) -> None:
    """Run a top-level statement of an imported module, unless that has happened."""
    if module.is_lazy and position not in module.executed:
        module.executed.add(position)
        block = [module.source.tree.body[position]]
        run.at_import_time(partial(run.evaluator.execute, top_frame(run, module), block), None)


def is_registry(module: ModuleValue, name: str) -> bool:
    """Whether a global is an object of a class in the source, which its module goes on to fill."""
    value = module.cells.get(name)
    home = value.cls.module if type(value) is Instance else None
    is_own = home is not None and not home.source.is_prelude
    return is_own and name in index_of(module.source).callers


def _imported_otherwise(run: Run, module: ModuleValue, name: str, seen: set[int]) -> Value:
    """A name from a star import, or one that a lazy package declares for type checkers."""
    if name == "__file__" and not module.source.is_prelude and module.source.path.endswith(".py"):
        return module.source.path
    if id(module) in seen or name.startswith("__"):
        return MISSING
    seen.add(id(module))
    index = index_of(module.source)
    if (declared := index.for_type_checkers.get(name)) is not None:
        original = next(real for real, alias in declared.names if (alias or real) == name)
        return imported_from(run, module, declared, original)
    wanted = name.lower().replace("_", "")

    def likeness(star: nodes.ImportFrom) -> int:
        word = star.module.rpartition(".")[2].replace("_", "")
        return len(word) if wanted.startswith(word) else 0

    stars = sorted(index.stars, key=likeness, reverse=True)

    def is_worth_reading(star: nodes.ImportFrom) -> bool:
        if len(stars) <= MAX_STARS_SEARCHED or likeness(star):
            return True
        is_child = module.source.is_package and star.level == 1 and star.module.isidentifier()
        is_used = is_child and not run.presumed and not is_within(run.entry, module.source)
        return is_used and run.loader.child_defines(module.source, star.module, name)

    for star in filter(is_worth_reading, stars) if not name.startswith("_") else ():
        source = _source_of(run, module, star)
        if isinstance(source, External):
            value = library.known(run, f"{source.path}.{name}")
        elif isinstance(source, ModuleValue) and _exports(run, source, name):
            value = force_arms(run, _own(run, source, name))
            if value is MISSING:
                value = _imported_otherwise(run, source, name, seen)
        else:
            continue
        if value is not MISSING:
            return value
    return MISSING


def is_within(module: SourceModule, package: SourceModule) -> bool:
    return module.name.partition(".")[0] == package.name.partition(".")[0]


def _exports(run: Run, module: ModuleValue, name: str) -> bool:
    if name not in index_of(module.source).binders:
        return True
    listed = _own(run, module, "__all__")
    items = listed.items if isinstance(listed, ListValue) else listed
    return not isinstance(items, tuple) or any(not isinstance(i, str) or i == name for i in items)


def apply_patches(run: Run, module: Value) -> None:
    """Run the statements by which a script's sibling changes what it has imported itself."""
    if isinstance(module, ModuleValue) and module.is_lazy:
        index = index_of(module.source)
        for name in sorted(index.changers.keys() & index.binders.keys()):
            first = module.source.tree.body[index.binders[name][0]]
            if isinstance(first, nodes.Import | nodes.ImportFrom):
                _own(run, module, name)


def import_by_name(frame: Frame, dotted: str) -> Value:
    note_if_optional(frame, dotted)
    return absolute(frame.run, frame.module, dotted)


def is_installed(frame: Frame, name: str) -> bool:
    source = frame.module.source
    return libraries.is_modelled(name) or frame.run.loader.absolute(name, source) is not None


def note_if_optional(frame: Frame, dotted: str) -> None:
    """Where the code is ready for an import to fail, it does if the package is not installed."""
    is_optional = any(holder is frame for holder, _ in frame.run.verdicts.handlers)
    if (
        is_optional
        and not libraries.is_modelled(dotted)
        and not is_installed(frame, dotted.partition(".")[0])
    ):
        exceptions.python_error(frame, "ModuleNotFoundError")


def imported_from(run: Run, importer: ModuleValue, node: nodes.ImportFrom, name: str) -> Value:
    source = _source_of(run, importer, node, name)
    if source is importer and importer.source.is_package:
        child = module_for(run, run.loader.child(importer.source, name))
        if child is not MISSING:
            return child
    return attributes.get(top_frame(run, importer), source, name)


def _source_of(run: Run, importer: ModuleValue, node: nodes.ImportFrom, name: str = "") -> Value:
    if not node.level:
        return absolute(run, importer, node.module, name)
    package = module_for(run, run.loader.enclosing(importer.source, node.level))
    return _descend(run, package, node.module.split(".") if node.module else [])


def absolute(run: Run, importer: ModuleValue, dotted: str, wanted: str = "") -> Value:
    """The module of a dotted name, from which the name `wanted` is about to be taken."""
    first, *rest = dotted.split(".")
    source = None
    if libraries.is_modelled(dotted):
        source = namesakes.in_project(run, importer.source, first, (*rest, wanted)[0])
    else:
        source = run.loader.absolute(first, importer.source)
    found = _descend(run, module_for(run, source), rest) if source else MISSING
    is_missing = found is MISSING or (type(found) is Unknown and libraries.is_modelled(dotted))
    return library.resolve(run, dotted) if is_missing else found


def _descend(run: Run, module: Value, names: list[str]) -> Value:
    for name in names:
        if isinstance(module, ModuleValue):
            child = module_for(run, run.loader.child(module.source, name))
            module = attribute_of(run, module, name) if child is MISSING else child
    return module if isinstance(module, ModuleValue | External) else Unknown()
