"""Python as data: `exec`, `eval` and `runpy`. It is interpreted like any other code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import expressions, statements
from shapecheck.interpreter.models import locations, namespaces, streams
from shapecheck.interpreter.models.configs import documents
from shapecheck.interpreter.objects import calls, forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    Cells,
    Choice,
    DictValue,
    Instance,
    Lazy,
    ListValue,
    ModuleValue,
    Role,
    Value,
    queries,
)
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.readers.documents import Keys, Leaf
from shapecheck.readers.errors import ReadError
from shapecheck.readers.python_settings import settings_in
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Unknown

MAX_DEPTH = 100  # of calls, as code may `exec` itself


@native("compile")
def _compile(frame: Frame, source: Value, filename: Value, mode: Value) -> Value:
    return source if mode in ("exec", "eval") else Unknown()


@native("eval")
def _eval(frame: Frame, source: Value, outer: Value = None, inner: Value = None) -> Value:
    if type(source := settle(frame.run, source)) is Choice:
        return paths.split(frame, source, lambda arm: _eval(frame, arm, outer, inner))
    body = _statements(frame, f"_ = ({source}\n)") if type(source) is str else MISSING
    if body is None:
        return exceptions.python_error(frame, "SyntaxError")
    scope = _scope(frame, outer, inner)
    if body is MISSING or scope is None or len(body) != 1 or type(body[0]) is not nodes.Assign:
        frame.run.verdicts.hazards += 1
        return Unknown(loss=getattr(source, "loss", None))
    node = frame.node
    value = expressions.evaluate(scope, body[0].value)
    frame.node = node
    if type(value) is Unknown and value.loss is None:
        frame.run.verdicts.hazards += 1  # perhaps a NameError
    return value


@native("exec")
def _exec(frame: Frame, source: Value, outer: Value = None, inner: Value = None) -> None:
    run = frame.run
    if type(source := settle(run, source)) is Choice:
        paths.split(frame, source, lambda arm: _exec(frame, arm, outer, inner))
        return
    scope = _scope(frame, outer, inner)
    path = run.files.texts.get(source) if type(source) is str else None
    path = source.path if type(source) is streams.FileContent else path
    if scope is not None and (
        run_file(frame, path, scope) is None if path else _run_text(frame, source, scope)
    ):
        if type(inner or outer) is DictValue:
            _force_imports(frame, scope.cells)
        return
    run.verdicts.hazards += 1
    for space in (outer, inner):
        forgetting.forget(run, space)
    if type(outer) is not DictValue:  # code that is not read may rebind any global that holds data
        forgetting.forget_globals(run, namespaces.module_behind(outer) or frame.module)


def _run_text(frame: Frame, text: Value, scope: Frame) -> bool:
    body = _statements(frame, text) if type(text) is str else None
    if isinstance(body, list):
        statements.execute(scope, body)
    return isinstance(body, list)


@native("runpy.run_path")
def _run_path(
    frame: Frame, path_name: Value, init_globals: Value = None, run_name: Value = None
) -> Value:
    """A script that is run as the main program is a run of its own."""
    if run_name == "__main__" or not (init_globals is None or type(init_globals) is DictValue):
        return Unknown()
    start = {**(init_globals.cells if init_globals else {}), "__name__": run_name or "<run_path>"}
    return _globals_of(frame, path_name, start)


@native("_shapecheck.python_config")
def _python_config(frame: Frame, file: Value, on_base: Value) -> Value:
    """The globals of a file. `on_base` gives what `_base_` means once that is assigned."""

    def after(scope: Frame, name: str) -> None:
        if name == "_base_":
            inherited = calls.call(frame, on_base, [scope.cells[name]], {})
            frame.run.heap.write(scope.cells, name, inherited)

    return _globals_of(frame, file, {"__name__": "builtins"}, after)


def _globals_of(
    frame: Frame,
    file: Value,
    start: dict[str, Value],
    after: Callable[[Frame, str], None] | None = None,
) -> Value:
    path = locations.locate(frame, file)
    if isinstance(path, Unknown):
        return path
    table = frame.run.heap.new_dict(start)
    scope = _scope(frame, table, None)
    if scope is None:
        return Unknown()
    if (unknown := run_file(frame, path, scope, after)) is not None:
        return unknown
    _force_imports(frame, table.cells)
    return table


def run_file(
    frame: Frame, path: str, scope: Frame, after: Callable[[Frame, str], None] | None = None
) -> Unknown | None:
    """Run a file's statements among the names of `scope`, or say why it cannot be read."""
    run = frame.run
    text = streams.whole_text(frame, path)
    if isinstance(text, Unknown):
        return text
    source = run.loader.source(path)
    if source is None:
        error = ReadError("is not valid Python", _line_of_fault(text))
        unknown = locations.unread(frame, path, error)
        if error.line and unknown.loss:
            documents.stop(frame, Cause.UNREAD_FILE, unknown.loss.detail)
        return unknown
    module = ModuleValue(source, scope.module.cells, False, set(), set(), [])
    inner = Frame(run, module, scope.cells, scope.outer, frame)
    settings = documents.parsed(settings_in, text, path)
    for statement in source.tree.body:
        if statements.execute(inner, [statement]) is paths.DEAD:
            break
        if isinstance(statement, nodes.Assign | nodes.Annotated):
            for name in filter(inner.cells.__contains__, queries.bound_names(statement)):
                value = _with_givens(inner, inner.cells[name], (name,), settings)
                run.heap.write(inner.cells, name, value)
                if after:
                    after(inner, name)
    if modules.index_of(source).stars:
        _import_stars(inner, source)
    return None


def _import_stars(frame: Frame, source: SourceModule) -> None:
    """Names from `import *` are not listed, so any that the file does not bind may be new."""
    own = modules.index_of(source).binders
    for name in [*frame.cells, *([OPEN] if frame.cells.role is Role.CONTENTS else [])]:
        if name not in own and type(frame.cells.get(name, 0)) in (int, float, bool, str):
            frame.run.heap.write(frame.cells, name, Unknown())


def _line_of_fault(text: str) -> int | None:
    from shapecheck.syntax.native import parse_natively

    return getattr(parse_natively(text), "lineno", None)


def _with_givens(frame: Frame, value: Value, keys: Keys, settings: dict[Keys, Leaf]) -> Value:
    heap, leaf = frame.run.heap, settings.get(keys)
    if leaf is not None and type(leaf.value) is type(value) and leaf.value == value:
        return documents.leaf_value(frame, leaf, ".".join(map(str, keys)))
    if len(keys) > 8 or not any(known[: len(keys)] == keys for known in settings):
        return value
    if type(value) is DictValue and not value.is_set:
        for key, item in list(value.cells.items()):
            heap.write(value.cells, key, _with_givens(frame, item, (*keys, key), settings))
    elif type(value) is tuple or type(value) is ListValue:
        parts = enumerate(value if isinstance(value, tuple) else value.items)
        items = tuple(_with_givens(frame, item, (*keys, n), settings) for n, item in parts)
        if isinstance(value, tuple):
            return items
        heap.set_items(value, items)
    return value


def _force_imports(frame: Frame, cells: Cells) -> None:
    for name, value in list(cells.items()):
        if type(value) is Lazy or type(value) is Choice:
            frame.run.heap.write(cells, name, modules.force_arms(frame.run, value))


def _scope(frame: Frame, outer: Value, inner: Value) -> Frame | None:
    """Where code sees and binds names. In a function, what it binds is lost, as in Python."""
    run = frame.run
    if frame.depth > MAX_DEPTH:
        return None
    if outer is None and inner is None:
        if frame.outer is None:
            return frame
        return Frame(run, frame.module, run.heap.new_cells(Role.VARIABLES), frame, frame)
    module = frame.module if outer is None else namespaces.module_behind(outer)
    if type(outer) is DictValue:
        module = ModuleValue(frame.module.source, outer.cells, False, set(), set(), [])
    if module is None or not (inner is None or type(inner) in (DictValue, Instance)):
        return None
    top = Frame(run, module, module.cells, None, frame)
    if type(inner) is DictValue:
        return Frame(run, module, inner.cells, top, frame)
    return top if inner is None or namespaces.module_behind(inner) is module else None


def _statements(frame: Frame, text: str) -> Value:
    """A text's statements, all placed at the call. None if it is no Python."""
    if frame.node is None:
        return MISSING
    frame.run.budget.spend(20 + (len(text) >> 2))
    tree = frame.run.loader.snippet(text)
    return tree and _renumbered(tree.body, frame.node.id)


def _renumbered(part: Any, number: int) -> Any:
    if isinstance(part, list | tuple):
        return type(part)(_renumbered(item, number) for item in part)
    if not isinstance(part, Struct):
        return part
    fields = _renumbered(astuple(part), number)
    return type(part)(*((number, *fields[1:]) if isinstance(part, nodes.Node) else fields))
