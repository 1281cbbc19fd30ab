"""Imports and module globals. An imported module is evaluated lazily; `order` says when."""

from __future__ import annotations

import os
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import (
    library,
    namesakes,
    order,
    registries,
    replacements,
    search_path,
    stars,
)
from shapecheck.interpreter.objects import attributes, forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.history import AT_IMPORT
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Choice,
    ClassValue,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Lazy,
    ListValue,
    ModuleValue,
    Native,
    Operator,
    Role,
    Value,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import NATIVES
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.syntax import nodes
from shapecheck.syntax.imports import Imported
from shapecheck.tensors.unknowns import Unknown


@dataclass
class Index:
    """For each global name, the positions of the top-level statements that bind or change it."""

    binders: dict[str, list[int]]
    changers: dict[str, list[int]]
    callers: dict[str, list[int]]  # of its methods, by a statement or a decorator
    stars: list[nodes.ImportFrom]
    for_type_checkers: dict[str, nodes.ImportFrom]
    typing_stars: list[nodes.ImportFrom]


@queries.kept
def index_of(source: SourceModule) -> Index:
    index = Index(defaultdict(list), defaultdict(list), defaultdict(list), [], {}, [])
    for position, outer in enumerate(source.tree.body):
        running = list(queries.statements_in([outer]))
        if isinstance(outer, nodes.If) and _holds_for_type_checkers(outer.test):
            if type(outer.test) is not nodes.Boolean:
                running = list(queries.statements_in(outer.orelse))
            index.typing_stars += (star for part in outer.body for star in stars_in(part))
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
        index.stars += stars_in(outer)
    return index


def _holds_for_type_checkers(test: nodes.Expression) -> bool:
    if type(test) is nodes.Boolean:
        return test.operator == "or" and any(map(_holds_for_type_checkers, (test.left, test.right)))
    return queries.last_name(test) == "TYPE_CHECKING"


def stars_in(statement: nodes.Statement) -> list[nodes.ImportFrom]:
    inner = queries.statements_in([statement])
    return [node for node in inner if type(node) is nodes.ImportFrom and node.names[0][0] == "*"]


def module_for(run: Run, source: SourceModule | None) -> Value:
    if source is not None and source not in run.imports.modules:
        run.imports.modules[source] = new_module(run, source)
    return MISSING if source is None else run.imports.modules[source]


def new_module(run: Run, source: SourceModule | None) -> Value:
    if source is None:
        return MISSING
    cells = run.heap.new_cells(Role.VARIABLES, {"__name__": source.name})
    cells.born = AT_IMPORT
    module = ModuleValue(source, cells, True, {"__name__"}, set(), [])
    module.stars = [] if source is run.entry else None
    return module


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
        value = own(frame.run, module, name)
    else:
        value = module.cells.get(name, MISSING)
    if value is MISSING:
        value = NATIVES.get(f"builtins.{name}", MISSING)
    if value is MISSING:
        value = _otherwise(frame.run, module, name)
    return value


def attribute_of(run: Run, module: ModuleValue, name: str) -> Value:
    value = own(run, module, name)
    if type(value) is Lazy:
        value = run.force(value)
    if value is MISSING and module.source.is_package:
        value = module_for(run, run.loader.child(module.source, name))
        if value is not MISSING and stars.is_shadowed(run, module, value, name):
            value = own(run, value, name)
    if value is MISSING:
        value = _otherwise(run, module, name)
    return force_arms(run, value)


def _otherwise(run: Run, module: ModuleValue, name: str) -> Value:
    """A name that no statement of the module binds by name."""
    source = module.source
    if name == "__file__" and not source.is_prelude and source.path.endswith(".py"):
        return source.path
    if name == "__path__" and not source.is_prelude and source.is_package:
        folder = source.path if source.is_namespace else os.path.dirname(source.path)  # noqa: PTH120
        return run.heap.new_list((folder,))
    if name == "__package__" and module.is_lazy:
        return package_name(source)
    value = stars.imported_name(run, module, name, set())
    is_data = not isinstance(value, ClassValue | FunctionValue | Native | Operator)
    return Unknown() if OPEN in module.cells and is_data else value


def package_name(source: SourceModule) -> str:
    return source.name if source.is_package else source.name.rpartition(".")[0]


def force_arms(run: Run, value: Value) -> Value:
    if type(value) is Lazy:
        return run.force(value)
    if type(value) is not Choice:
        return value
    yes, no = force_arms(run, value.yes), force_arms(run, value.no)
    if yes is value.yes and no is value.no:
        return value
    return yes if yes is no else Choice(value.condition, yes, no)


def own(run: Run, module: ModuleValue, name: str) -> Value:
    """What the module's own statements bind to a name."""
    if module.is_lazy:
        if not module.is_begun:
            order.begin(run, module)
        index = index_of(module.source)
        binders = index.binders.get(name, ())
        if module.cursor is not None:
            if binders and binders[0] < module.cursor:
                run_statement(run, module, binders[0])  # a definition that has waited
            return module.cells.get(name, MISSING)
        if module.running and len(binders) > 1 and module.stars is None:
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


def waits(module: ModuleValue, binders: list[int]) -> bool:
    """Whether a statement that binds a name is yet to be evaluated, though Python has run it."""
    end = len(module.source.tree.body) if module.cursor is None else module.cursor
    return any(position < end and position not in module.executed for position in binders)


def _bind(run: Run, module: ModuleValue, name: str, index: Index) -> bool:
    needed = {*index.binders[name], *index.changers.get(name, ())}
    for position in sorted({*needed, *index.callers.get(name, ())}):
        if position not in module.executed and (position in needed or is_registry(module, name)):
            _execute(run, module, position, name, False)
    _open_tables(run, module, name)
    return name not in module.source.tree.global_names


def _execute(run: Run, module: ModuleValue, position: int, name: str, is_now: bool) -> bool:
    module.executed.add(position)
    module.running.append((name, position))
    is_past = not is_now and position < len(module.times)
    try:
        with run.heap.history.rewound(module.times[position]) if is_past else nullcontext():
            run.evaluator.execute(top_frame(run, module), [module.source.tree.body[position]])
    finally:
        module.running.pop()
    return True


def _open_tables(run: Run, module: ModuleValue, name: str) -> None:
    """Functions and other modules may add to a global container."""
    value, source = module.cells.get(name), module.source
    tables: list[ListValue | DictValue] = []
    if isinstance(value, ListValue | DictValue) and name != "__all__":
        is_memo = isinstance(value, DictValue) and queries.is_memo(source, name)
        is_empty = not (value.items if isinstance(value, ListValue) else value.cells)
        if not is_memo and (is_empty or name in queries.globals_changed_by_functions(source)):
            tables = [value]
    elif type(value) is Instance and is_registry(module, name):
        tables = [table for table in value.cells.values() if type(table) is DictValue]
    if not tables and run.loader.is_project(source):
        tables = list(registries.tables_in(value))
    for table in tables:
        forgetting.open_up(run, table)
        if type(table) is DictValue and (table is value or run.loader.is_project(source)):
            run.imports.registries.setdefault(table, source)


def settle_tables(run: Run, module: ModuleValue) -> None:
    """A module has run in order, and others may now reach its containers by any route."""
    for name, value in list(module.cells.items()):
        if isinstance(value, ListValue | DictValue | Instance | ClassValue):
            own(run, module, name)


def run_statement(run: Run, module: ModuleValue, position: int, is_now: bool = False) -> None:
    """Run a top-level statement of an imported module, unless that has happened."""
    if not module.is_lazy or position in module.executed:
        return
    if not run.at_import_time(partial(_execute, run, module, position, "", is_now), False, is_now):
        index = index_of(module.source)
        for name, positions in (*index.binders.items(), *index.changers.items()):
            if position in positions:  # it was cut short
                module.cells[name] = Unknown(name)


def is_registry(module: ModuleValue, name: str) -> bool:
    """Whether a global is an object of a class in the source, which its module goes on to fill."""
    value = module.cells.get(name)
    home = value.cls.module if type(value) is Instance else None
    is_own = home is not None and not home.source.is_prelude
    return is_own and name in index_of(module.source).callers


def is_within(module: SourceModule, package: SourceModule) -> bool:
    return module.name.partition(".")[0] == package.name.partition(".")[0]


def is_installed(frame: Frame, name: str) -> bool:
    run, source = frame.run, frame.module.source
    added = search_path.added_for(run, name)
    return libraries.is_modelled(name) or run.loader.absolute(name, source, added) is not None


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
    replaced = replacements.imported(run, importer.source, node.level, node.module, name)
    if replaced is not MISSING:
        return replaced
    source = source_of(run, importer, node, name)
    if source is importer and importer.source.is_package:
        child = module_for(run, run.loader.child(importer.source, name))
        if child is not MISSING:
            return child
    return attributes.get(top_frame(run, importer), source, name)


def source_of(run: Run, importer: ModuleValue, node: nodes.ImportFrom, name: str = "") -> Value:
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
        added = search_path.added_for(run, first)
        source = run.loader.absolute(first, importer.source, added)
        if not source and run.loader.project_files(importer.source.path, Imported(0, first), added):
            return Unknown(loss=Loss(Cause.UNREAD_FILE, f"the module `{first}` cannot be parsed"))
    found = _descend(run, module_for(run, source), rest) if source else MISSING
    is_missing = found is MISSING or (type(found) is Unknown and libraries.is_modelled(dotted))
    return library.resolve(run, dotted) if is_missing else found


def _descend(run: Run, module: Value, names: list[str]) -> Value:
    for name in names:
        if isinstance(module, ModuleValue):
            child = module_for(run, run.loader.child(module.source, name))
            module = attribute_of(run, module, name) if child is MISSING else child
    return module if isinstance(module, ModuleValue | External) else Unknown()
