"""`sys.path`: a list of the script's folder, a mark for the environment, and what is added."""

# Paths are strings here, as they are in the checked program.
# ruff: noqa: PTH118, PTH120
from __future__ import annotations

import os

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.state.history import AT_IMPORT
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import ListValue, Value
from shapecheck.syntax.imports import NO_FOLDERS, AddedFolders
from shapecheck.tensors.unknowns import Many

NAME = "sys.path"
_ENVIRONMENT = "<site-packages>"


def as_list(run: Run) -> ListValue:
    if run.imports.path is None:
        variables = dict(run.command.environment) if run.command else {}
        given = variables["PYTHONPATH"].text if "PYTHONPATH" in variables else None
        folders = filter(None, (given or "").split(":"))
        items = (os.path.dirname(run.entry.path), *folders, _ENVIRONMENT)
        run.imports.path = run.heap.new_list(items)
        run.imports.path.cells.born = AT_IMPORT
    return run.imports.path


def replace(run: Run, value: Value) -> None:
    run.heap.set_items(as_list(run), value.items if type(value) is ListValue else (Many(),))


def added_for(run: Run, name: str) -> AddedFolders:
    """The added folders in which a top-level name is looked for. Its first import decides."""
    if name in run.imports.searched:
        return run.imports.searched[name]
    if run.imports.path is None and run.command is None:
        return NO_FOLDERS
    items = as_list(run).items
    items = tuple(settle(run, item.element() if isinstance(item, Many) else item) for item in items)
    texts = [item for item in items if type(item) is str and "\0" not in item]
    end = texts.index(_ENVIRONMENT) if _ENVIRONMENT in texts else len(texts)
    script = os.path.dirname(run.entry.path)
    start = max((n for n, text in enumerate(texts[:end]) if text == script), default=-1)
    parts = texts[: max(start, 0)], texts[start + 1 : end], texts[end + 1 :]
    return AddedFolders(*(_absolute(run, part) for part in parts))


def _absolute(run: Run, texts: list[str]) -> tuple[str, ...]:
    """A script without a command may be run from its project's root too."""
    moved = settle(run, run.files.cells["folder"])
    starts = [run.folder] if run.command else [run.folder, run.loader.root() or run.folder]
    starts = [moved] if type(moved) is str else starts
    paths = (os.path.normpath(os.path.join(start, text)) for text in texts for start in starts)
    return tuple(dict.fromkeys(paths))
