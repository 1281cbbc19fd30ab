"""The order in which a project's modules run.

A script's imports are followed by their outlines. A module that changes others runs there and
then. Any other waits until one of its names is needed, and then runs with history rewound to its
import. Plain definitions wait even then, and an installed library is evaluated a name at a time.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter import budgets, libraries
from shapecheck.interpreter.imports import modules, namesakes, search_path
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.ledgers import Visit
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, Lazy, ModuleValue, Role, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.syntax.imports import Imported
from shapecheck.tensors.unknowns import Many, Unknown

MAX_OUTLINED = 2_000_000  # characters in all the files that a script imports
MAX_RUN_FOR_CALLS = 12_000  # a longer file is not parsed for its calls alone
MAX_STATEMENTS = 40  # of a module that is run whole for an entry file that is no script


def as_of_now(frame: Frame, compute: Callable[[], Value]) -> Lazy:
    """A binding that is evaluated late, but as things are now."""
    run = frame.run
    if not run.loader.is_project(frame.module.source):
        return Lazy(compute)
    time = run.heap.history.now()

    def compute_then() -> Value:
        with run.heap.history.rewound(time):
            return compute()

    return Lazy(compute_then)


def note_import(frame: Frame, imported: Imported) -> None:
    """Python would now run whichever of the project's files this names, unless it has already."""
    run, source = frame.run, frame.module.source
    if not run.loader.is_project(source):
        return
    if follows_imports(run):
        start = run.heap.history.now()
        known = set(run.imports.modules)
        for path in _files_of(run, source.path, imported):
            _visit(run, path)
        if is_in_doubt(frame):
            _blur_since(run, start, known)
    if frame.is_entry:
        run.imports.time = run.heap.history.now()


def follows_imports(run: Run) -> bool:
    entry = run.entry
    if run.imports.is_script is None:
        is_loose = "." not in entry.name and not entry.is_package
        is_script = bool(run.command) or is_loose or _looks_like_script(entry)
        run.imports.is_script = is_script and run.loader.is_project(entry)
    return run.imports.is_script


def _looks_like_script(source: SourceModule) -> bool:
    body = source.tree.body
    tests = (statement.test for statement in body if type(statement) is nodes.If)
    if any(queries.last_name(part) == "__name__" for test in tests for part in queries.walk(test)):
        return True
    is_relative = any(type(part) is nodes.ImportFrom and part.level for part in body)
    return not is_relative and any(map(_is_action, body))


def _is_action(statement: nodes.Statement) -> bool:
    is_call = type(statement) is nodes.Evaluate and type(statement.value) is nodes.Call
    return is_call or isinstance(statement, nodes.For | nodes.While)


def is_in_doubt(frame: Frame) -> bool:
    """Whether this line may not be reached. Being within a `try` is no doubt."""
    guards = sum(len(outer.guards) for outer in frame.chain())
    return bool(frame.run.presumed) or guards > len(frame.run.verdicts.handlers)


def _files_of(run: Run, importer: str, imported: Imported) -> list[str]:
    name = imported.module.partition(".")[0]
    if not imported.level and not namesakes.can_be_own(name):
        return []
    added = search_path.added_for(run, name)
    files = run.loader.project_files(importer, imported, added)
    if files and not imported.level:
        run.imports.searched[name] = added
    return files


def _visit(run: Run, path: str) -> None:
    imports = run.imports
    if path in imports.visits or path == run.entry.path or imports.outlined > MAX_OUTLINED:
        return
    outline = run.loader.outline(path)
    imports.outlined += outline.size
    visit = imports.visits[path] = Visit(outline, run.heap.history.now())
    is_short = outline.size <= MAX_RUN_FOR_CALLS
    unsure = (imported for imported in outline.imports if not imported.is_sure)
    if outline.changes_others or (
        is_short and (outline.makes_calls or any(_files_of(run, path, each) for each in unsure))
    ):
        module = modules.module_for(run, run.loader.module_at(path))
        if module is not MISSING:
            run_now(run, module)
    else:
        for imported in outline.imports:
            for inner in _files_of(run, path, imported) if imported.is_sure else ():
                _visit(run, inner)
            visit.after.setdefault((imported.level, imported.module), run.heap.history.now())
    imports.visits[path] = imports.visits.pop(path)  # they are kept in the order in which they end


def _blur_since(run: Run, start: int, known: set[SourceModule]) -> None:
    """What an import that may not happen has overwritten can have either value."""
    new = {id(module.cells) for key, module in run.imports.modules.items() if key not in known}
    path = run.imports.path
    for cells, key, old in run.heap.history.writes[start:]:
        if old is not MISSING and id(cells) not in new and not (path and cells is path.cells):
            cells[key] = (Many(),) if cells.role is Role.SEQUENCE else Unknown()


def run_now(run: Run, module: ModuleValue) -> None:
    if not module.is_begun:
        module.is_begun = True
        _run_in_order(run, module, None)


def begin(run: Run, module: ModuleValue) -> None:
    """One of a module's names is needed for the first time."""
    module.is_begun = True
    source = module.source
    is_wanted = follows_imports(run) or _overrides_a_star(source)
    if (is_wanted and run.loader.is_project(source)) or _needs_order(source):
        time = run.heap.history.now() if follows_imports(run) else run.imports.time
        _run_in_order(run, module, run.imports.visits.get(source.path) or Visit(None, time))


def _overrides_a_star(source: SourceModule) -> bool:
    """Whether it is short and has a star import, as settings that extend others have."""
    is_short = not source.is_package and len(source.tree.body) <= MAX_STATEMENTS
    return is_short and bool(modules.index_of(source).stars)


@queries.kept
def _needs_order(source: SourceModule) -> bool:
    return not source.is_prelude and any(
        queries.last_name(getattr(statement, "value", None)) in libraries.ORDERED_CALLS
        for statement in queries.statements_in(source.tree.body)
    )


def _run_in_order(run: Run, module: ModuleValue, past: Visit | None) -> None:
    """Run a top level now, or as it ran at an earlier visit."""
    history, imports = run.heap.history, run.imports
    time = past.start if past else 0
    limit = run.budget.for_imports - budgets.STEPS_PER_MODULE
    deferred = _plain_definitions(module.source)
    outer, imports.registering = imports.registering, True
    module.stars = []
    try:
        for position, statement in enumerate(module.source.tree.body):
            if run.budget.for_imports < limit:
                module.stars = None  # the rest is evaluated a name at a time
                break
            module.cursor = position
            time = max([time, *_times_after(past, statement)]) if past else history.now()
            module.times.append(time)
            if position not in deferred:
                modules.run_statement(run, module, position, is_now=past is None)
    finally:
        module.cursor, imports.registering = None, outer
    run.at_import_time(partial(modules.settle_tables, run, module), None)


def _times_after(visit: Visit, statement: nodes.Statement) -> list[int]:
    if type(statement) is nodes.ImportFrom:
        return [visit.after.get((statement.level, statement.module), 0)]
    names = statement.names if type(statement) is nodes.Import else []
    return [visit.after.get((0, name), 0) for name, _ in names]


@queries.kept
def _plain_definitions(source: SourceModule) -> frozenset[int]:
    """The positions of the definitions that mean the same whenever they are run."""
    index, body = modules.index_of(source), source.tree.body
    has_hook = "__init_subclass__" in queries.method_names(source)
    star_positions = [n for n, outer in enumerate(body) if modules.stars_in(outer)]
    changing = {name for name, binders in index.binders.items() if len(binders) > 1}
    changing |= index.changers.keys() - {"__all__"}

    def is_defined_here(name: str | None) -> bool:
        binders = index.binders.get(name or "", ())
        return any(not isinstance(body[n], nodes.Import | nodes.ImportFrom) for n in binders)

    def is_plain(position: int, node: nodes.Function | nodes.Class) -> bool:
        callees = (d.function if type(d) is nodes.Call else d for d in node.decorators)
        if any(is_defined_here(queries.root_name(callee)) for callee in callees):
            return False
        if len(index.binders[node.name]) > 1 or position < max(star_positions, default=0):
            return False
        used = node if isinstance(node, nodes.Class) else [node.decorators, node.parameters]
        if changing and any(queries.last_name(part) in changing for part in queries.walk(used)):
            return False
        return type(node) is nodes.Function or not has_hook

    return frozenset(
        position
        for position, node in enumerate(body)
        if isinstance(node, nodes.Function | nodes.Class) and is_plain(position, node)
    )
