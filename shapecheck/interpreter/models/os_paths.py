"""`os.path`, the working directory, and the calls that change files."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from shapecheck.interpreter.flow.conditions import across
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.objects import forgetting
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_TEXT, Choice, External, Native, Value
from shapecheck.interpreter.values.table import NATIVES, native
from shapecheck.tensors.unknowns import Unknown

_PURE = "basename dirname expanduser isabs join normcase normpath split splitdrive splitext"
# For each, the position and the keyword of the argument that names what is changed.
_WRITERS = {
    "os.remove os.unlink shutil.rmtree": (0, "path"),
    "os.rename os.replace os.symlink shutil.copy shutil.copy2 shutil.copyfile shutil.copytree "
    "shutil.move": (1, "dst"),
    "urllib.request.urlretrieve": (1, "filename"),
}


def on_paths(frame: Frame, function: Callable[..., Value], *values: Value) -> Value:
    """Apply a function of strings to paths. An unknown path gives its cause to the result."""
    texts = [locations.spelling(frame, value) for value in values]
    for place, text in enumerate(texts):
        if type(text) is Choice:
            before, after = texts[:place], texts[place + 1 :]
            again = partial(_with_arm, frame, function, before, after)
            return across(frame.run, text, again)
        if type(text) is not str:
            return Unknown(loss=getattr(text, "loss", None))
    if sum(map(len, texts)) > MAX_TEXT or any("\0" in text for text in texts):
        return Unknown()
    try:
        return function(*texts)
    except (TypeError, ValueError):
        return Unknown()


def _with_arm(
    frame: Frame, function: Callable[..., Value], before: list[str], after: list[str], arm: Value
) -> Value:
    return on_paths(frame, function, *before, arm, *after)


def _pure(function: Callable[..., Value], frame: Frame, /, *values: Value) -> Value:
    return on_paths(frame, function, *values)


for _name in _PURE.split():
    NATIVES[f"os.path.{_name}"] = Native(_name, partial(_pure, getattr(os.path, _name)))
for _name in ("sep", "pardir", "curdir", "extsep", "pathsep"):
    NATIVES[f"os.{_name}"] = NATIVES[f"os.path.{_name}"] = getattr(os, _name)


@native("os.fspath")
def _fspath(frame: Frame, path: Value) -> Value:
    return on_paths(frame, str, path)


@native("os.path.expandvars")
def _expandvars(frame: Frame, path: Value) -> Value:
    return on_paths(frame, lambda text: Unknown() if "$" in text else text, path)


@native("os.path.abspath os.path.realpath")
def absolute(frame: Frame, path: Value) -> Value:
    def first_place(text: str) -> Value:
        return next(iter(locations.places_of(frame.run, text)), Unknown())

    return on_paths(frame, first_place, path)


@native("os.path.relpath")
def _relpath(frame: Frame, path: Value, start: Value = ".") -> Value:
    return on_paths(frame, os.path.relpath, absolute(frame, path), absolute(frame, start))


@native("os.getcwd")
def working_folder(frame: Frame) -> Value:
    return absolute(frame, ".")


@native("os.chdir")
def change_folder(frame: Frame, path: Value) -> None:
    frame.run.heap.write(frame.run.files.cells, "folder", absolute(frame, path))


@native("os.path.exists os.path.lexists")
def _exists(frame: Frame, path: Value) -> Value:
    return locations.exists(frame, path)


@native("os.path.isfile")
def _isfile(frame: Frame, path: Value) -> Value:
    return locations.exists(frame, path, "file")


@native("os.path.isdir")
def _isdir(frame: Frame, path: Value) -> Value:
    return locations.exists(frame, path, "folder")


def _write(name: str, where: tuple[int, str], frame: Frame, /, *args: Value, **kw: Value) -> Value:
    position, keyword = where
    locations.note_written(frame, args[position] if len(args) > position else kw.get(keyword))
    return forgetting.unknown_call(frame, External(name), list(args), kw)


for _names, _where in _WRITERS.items():
    for _name in _names.split():
        NATIVES.setdefault(_name, Native(_name, partial(_write, _name, _where)))
