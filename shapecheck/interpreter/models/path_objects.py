"""`pathlib.Path`. Its text is its payload, which unknown code cannot change."""

# ruff: noqa: PTH111, PTH118
from __future__ import annotations

import glob
import os
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from shapecheck.interpreter.flow.conditions import across
from shapecheck.interpreter.models import folders, locations, os_paths, streams
from shapecheck.interpreter.models.locations import PATH
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Instance, Native, Property, Role, Unbound, Value
from shapecheck.interpreter.values.table import NATIVES, constructor, method
from shapecheck.tensors.unknowns import Unknown

_PROPERTIES = "anchor name parent parents parts stem suffix suffixes"
_METHODS = "as_posix is_absolute joinpath match relative_to with_name with_stem with_suffix"

NATIVES["os.PathLike"] = PATH


def _from_host(frame: Frame, value: object) -> Value:
    if isinstance(value, PurePath):
        return Instance(PATH, frame.run.heap.new_cells(Role.CONTENTS), str(value))
    if isinstance(value, list):
        return frame.run.heap.new_list(tuple(value))
    if isinstance(value, str | bool):
        return value
    assert hasattr(value, "__getitem__")
    return tuple(_from_host(frame, item) for item in value)  # type: ignore[attr-defined]


def _apply(function: Callable[..., object], frame: Frame, /, *values: Value) -> Value:
    return os_paths.on_paths(frame, lambda *texts: _from_host(frame, function(*texts)), *values)


@constructor("Path")
def new_path(frame: Frame, *parts: Value) -> Value:
    return _apply(PurePath, frame, *parts)


def _read_property(name: str, text: str) -> object:
    return getattr(PurePath(text), name)


def _call_method(name: str, text: str, *others: str) -> object:
    return getattr(PurePath(text), name)(*others)


for _name in _PROPERTIES.split():
    PATH.cells[_name] = Property(Native(_name, partial(_apply, partial(_read_property, _name))))
for _name in _METHODS.split():
    PATH.cells[_name] = Native(_name, partial(_apply, partial(_call_method, _name)))
PATH.cells.update(
    __truediv__=Native("/", new_path),
    __rtruediv__=Native("/", lambda frame, self, other: new_path(frame, other, self)),
    __fspath__=Native("__fspath__", partial(_apply, str)),
    __str__=Native("__str__", partial(_apply, str)),
    __getattr__=Native("__getattr__", lambda frame, self, name: Unknown()),
    expanduser=Native("expanduser", partial(_apply, lambda t: PurePath(os.path.expanduser(t)))),
    cwd=Unbound(Native("cwd", lambda f: new_path(f, os_paths.working_folder(f))), False),
    home=Unbound(Native("home", lambda frame: new_path(frame, os.path.expanduser("~"))), False),
    open=Native("open", streams.open_file),
)


@method("Path", "resolve absolute", str)
def _resolve(frame: Frame, self: str, strict: Value = False) -> Value:
    return across(frame.run, os_paths.absolute(frame, self), partial(new_path, frame))


@method("Path", "exists", str)
def _exists(frame: Frame, self: str) -> Value:
    return locations.exists(frame, self)


@method("Path", "is_file", str)
def _is_file(frame: Frame, self: str) -> Value:
    return locations.exists(frame, self, "file")


@method("Path", "is_dir", str)
def _is_dir(frame: Frame, self: str) -> Value:
    return locations.exists(frame, self, "folder")


@method("Path", "read_text", str)
def _read_text(frame: Frame, self: str, encoding: Value = None, errors: Value = None) -> Value:
    return streams.text_of(frame, self, encoding)


@method("Path", "read_bytes", str)
def _read_bytes(frame: Frame, self: str) -> Value:
    return streams.content_of(frame, self)


@method("Path", "write_text write_bytes unlink", str, takes_runs=True)
def _write(frame: Frame, self: str, /, *args: Value, **kwargs: Value) -> Value:
    locations.note_written(frame, self)
    return Unknown()


def _paths(frame: Frame, folder: str, names: list[str] | Unknown) -> Value:
    if isinstance(names, Unknown):
        return folders.as_list(frame, names)
    paths = [_from_host(frame, PurePath(folder, name)) for name in names]
    return folders.as_list(frame, paths, is_iterator=True)


@method("Path", "iterdir", str)
def _iterdir(frame: Frame, self: str) -> Value:
    return _paths(frame, self, folders.names_in(frame, self))


@method("Path", "glob", str)
def _glob(frame: Frame, self: str, pattern: Value) -> Value:
    if type(pattern) is not str or pattern.endswith("**") or glob.has_magic(self):
        return Unknown()
    return _paths(frame, "", folders.matches(frame, os.path.join(self, pattern), True, True))


@method("Path", "rglob", str)
def _rglob(frame: Frame, self: str, pattern: Value) -> Value:
    return _glob(frame, self, f"**/{pattern}" if type(pattern) is str else pattern)
