"""Listing folders: `os.listdir`, `os.walk` and `glob`. Names come sorted."""

# ruff: noqa: PTH118
from __future__ import annotations

import fnmatch
import glob
import os
from collections.abc import Iterator

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers.errors import ReadError
from shapecheck.tensors.unknowns import Many, Unknown

MAX_FOLDERS = 300  # that one pattern or walk may visit

_SOURCE_SUFFIXES = (".py", ".yaml", ".yml", ".toml")
_PLACEHOLDERS = (".", "readme")


def listing(run: Run, folder: str) -> list[str]:
    """The names in a folder, given by its absolute path. It raises `ReadError`."""
    if run.loader.kind(folder) != "folder":
        raise ReadError("does not exist", cause=Cause.MISSING_FILE)
    inside = os.path.join(folder, "")
    if locations.is_written(run, folder) or any(w.startswith(inside) for w in run.files.written):
        raise ReadError("is written by the program itself")
    names = run.loader.listing(folder)
    if not run.options.read_data and not any(name.endswith(_SOURCE_SUFFIXES) for name in names):
        raise ReadError("is not read, with `read-data` off")
    return names


def names_in(frame: Frame, value: Value) -> list[str] | Unknown:
    """A folder that holds only placeholders is waiting for its data."""
    folder = locations.locate(frame, value)
    if isinstance(folder, Unknown):
        return folder
    try:
        names = listing(frame.run, folder)
        if all(name.lower().startswith(_PLACEHOLDERS) for name in names):
            raise ReadError("is empty", cause=Cause.MISSING_FILE)
    except ReadError as error:
        return locations.unread(frame, folder, error)
    return names


def matches(frame: Frame, pattern: Value, is_deep: bool, has_hidden: bool) -> list[str] | Unknown:
    """The paths that fit a pattern, spelt as it is. If none do here, some may elsewhere."""
    text = locations.spelling(frame, pattern)
    if type(text) is not str:
        return locations.lost(frame, Cause.UNKNOWN_VALUE, "a path is not known")
    parts = text.replace(os.sep, "/").split("/")
    fixed = next((n for n, part in enumerate(parts) if glob.has_magic(part)), len(parts) - 1)
    start = text[: sum(len(part) + 1 for part in parts[:fixed])]
    folder = locations.locate(frame, start or ".")
    if isinstance(folder, Unknown):
        return folder
    search = _Search(frame.run, is_deep, has_hidden)
    try:
        found = sorted(set(search.under(folder, start, parts[fixed:])))
    except ReadError as error:
        return locations.unread(frame, folder, error)
    return found or locations.lost(frame, Cause.MISSING_FILE, f"nothing matches {text}")


class _Search:
    def __init__(self, run: Run, is_deep: bool = True, has_hidden: bool = True) -> None:
        self.run = run
        self.is_deep = is_deep
        self.has_hidden = has_hidden
        self.visits = 0

    def names(self, folder: str) -> list[str]:
        self.visits += 1
        if self.visits > MAX_FOLDERS:
            raise ReadError(f"has more than the limit of {MAX_FOLDERS} folders")
        return listing(self.run, folder)

    def is_folder(self, folder: str, name: str) -> bool:
        return self.run.loader.kind(os.path.normpath(os.path.join(folder, name))) == "folder"

    def under(self, folder: str, spelt: str, parts: list[str]) -> Iterator[str]:
        part, *rest = parts
        if not part and not rest:
            yield spelt
            return
        is_any_depth = part == "**" and self.is_deep
        if is_any_depth:
            yield from self.under(folder, spelt, rest or [""])
        names = [part] if part in ("", ".", "..") else fnmatch.filter(self.names(folder), part)
        for name in names:
            if name.startswith(".") and not (self.has_hidden or part.startswith(".")):
                continue
            if (rest or is_any_depth) and self.is_folder(folder, name):
                inner = os.path.normpath(os.path.join(folder, name))
                yield from self.under(inner, spelt + name + os.sep, parts if is_any_depth else rest)
            elif not rest:
                yield spelt + name


def as_list(frame: Frame, items: list[Value] | Unknown, is_iterator: bool = False) -> Value:
    if isinstance(items, Unknown):
        frame.run.verdicts.hazards += 1
        return items
    return frame.run.heap.new_list(tuple(items), is_iterator)


@native("os.listdir")
def _listdir(frame: Frame, path: Value = ".") -> Value:
    return as_list(frame, names_in(frame, path))


@native("glob.glob glob.iglob")
def _glob(frame: Frame, pathname: Value, *, recursive: Value = False) -> Value:
    return as_list(frame, matches(frame, pathname, recursive is True, has_hidden=False))


@native("os.walk")
def _walk(frame: Frame, top: Value, *, followlinks: Value = False) -> Value:
    """Only the first step is sure, since the caller may prune the rest."""
    names, folder = names_in(frame, top), locations.locate(frame, top)
    if isinstance(names, Unknown) or isinstance(folder, Unknown):
        return names
    inner = [name for name in names if _Search(frame.run).is_folder(folder, name)]
    files = sorted(set(names).difference(inner))
    first = locations.spelling(frame, top), as_list(frame, inner), as_list(frame, files)
    return as_list(frame, [first, Many()] if inner else [first], is_iterator=True)


@native("fnmatch.fnmatch fnmatch.fnmatchcase")
def _fnmatch(frame: Frame, name: Value, pat: Value) -> Value:
    name = locations.spelling(frame, name)
    is_known = type(name) is str and type(pat) is str
    return fnmatch.fnmatchcase(name, pat) if is_known else Unknown()
