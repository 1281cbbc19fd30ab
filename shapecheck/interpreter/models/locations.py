"""From a value that names a file to what the file holds. Every model that reads one comes here."""

# Paths are strings here, as they are in the checked program.
# ruff: noqa: PTH117, PTH118
from __future__ import annotations

import os
from collections.abc import Callable
from typing import BinaryIO, TypeVar

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING, Instance, Value
from shapecheck.interpreter.values.table import builtin_class, native
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.errors import ReadError
from shapecheck.tensors.unknowns import Unknown

T = TypeVar("T")

PATH = builtin_class(
    "Path", "object", *(f"pathlib.{kind}Path" for kind in ("", "Pure", "Posix", "PurePosix"))
)
FILE_PATH = "_file_path"  # the cell in which a file object keeps its absolute path, or an unknown
_OF_THE_MACHINE = ("/dev/", "/proc/", "/sys/")


def spelling(frame: Frame, value: Value) -> Value:
    """As `os.fspath`: a string, or else something unknown."""
    value = settle(frame.run, value)
    if type(value) is Instance:
        if PATH in value.cls.mro and value.payload is not None:
            return value.payload
        if value.cls.lookup("__fspath__") is not MISSING:
            return settle(frame.run, calls.call_method(frame, value, "__fspath__"))
    return value


def working_folders(run: Run) -> list[str]:
    """Where a relative path may start. A bare script may be run from its project's root too."""
    moved = settle(run, run.files.cells["folder"])
    if moved is not None:
        return [moved] if type(moved) is str else []
    root = None if run.command else run.loader.root()
    return [run.folder] if root in (None, run.folder) else [run.folder, str(root)]


def places_of(run: Run, text: str) -> list[str]:
    """The absolute paths that a path may mean: those that exist, or else the first."""
    if os.path.isabs(text):
        return [os.path.normpath(text)]
    paths = [os.path.normpath(os.path.join(folder, text)) for folder in working_folders(run)]
    return [path for path in paths if run.loader.kind(path)] or paths[:1]


@native("_shapecheck.locate")
def locate(frame: Frame, value: Value) -> str | Unknown:
    """The absolute path of a string, a `Path` or a file object. There may be nothing there."""
    value = settle(frame.run, value)
    if type(value) is Instance and FILE_PATH in value.cells:
        value = value.cells[FILE_PATH]
    text = spelling(frame, value)
    if type(text) is not str or "\0" in text:
        loss = getattr(text, "loss", None)
        return Unknown(loss=loss or loss_here(frame, Cause.UNKNOWN_VALUE, "a path is not known"))
    if "://" in text or text.startswith(_OF_THE_MACHINE):
        return lost(frame, Cause.UNREAD_FILE, f"{text} is no file of the project's")
    places = places_of(frame.run, text)
    if len(places) != 1:
        return lost(frame, Cause.UNKNOWN_VALUE, f"{text} depends on the working directory")
    return places[0]


def read_file(frame: Frame, value: Value, reader: Callable[[BinaryIO], T]) -> T | Unknown:
    """What a reader makes of a file, or an unknown that says why there is nothing."""
    path = locate(frame, value)
    if isinstance(path, Unknown):
        return path
    try:
        return read_path(frame.run, path, reader)
    except ReadError as error:
        return unread(frame, path, error)


def read_path(run: Run, path: str, reader: Callable[[BinaryIO], T]) -> T:
    """As `read_file`, for an absolute path. It raises `ReadError`."""
    if is_written(run, path):
        raise ReadError("is written by the program itself")
    return run.loader.data(path, reader)


def unread(frame: Frame, path: str, error: ReadError) -> Unknown:
    line = f":{error.line}" if error.line else ""
    return lost(frame, error.cause, f"{shown(frame.run, path)}{line} {error.reason}")


def lost(frame: Frame, cause: Cause, detail: str) -> Unknown:
    return Unknown(loss=loss_here(frame, cause, detail))


def shown(run: Run, path: str) -> str:
    """A path for a message, which is the same on any machine if it lies in the project."""
    for folder in (run.loader.root(), run.folder):
        if folder and path.startswith(os.path.join(folder, "")):
            return os.path.relpath(path, folder).replace(os.sep, "/")
    return path


@native("_shapecheck.note_written")
def note_written(frame: Frame, value: Value) -> None:
    """The program writes, moves or removes this file or folder, so the one here proves nothing."""
    text = spelling(frame, value)
    if type(text) is str and text:
        folders = working_folders(frame.run) or [frame.run.folder]
        frame.run.files.written.update(os.path.normpath(os.path.join(f, text)) for f in folders)


def is_written(run: Run, path: str) -> bool:
    """`numpy.save` and its like add a suffix to the name that they are given."""
    return any(
        path == written or path.startswith((written + os.sep, written + "."))
        for written in run.files.written
    )


@native("_shapecheck.path_kind")
def kind_of(frame: Frame, value: Value) -> str:
    """ "file", "folder", or "" if there is nothing here, as there may be where the job runs."""
    text = spelling(frame, value)
    if type(text) is not str or not text or "\0" in text or text.startswith(_OF_THE_MACHINE):
        return ""
    run = frame.run
    kinds = {"" if is_written(run, p) else run.loader.kind(p) for p in places_of(run, text)}
    return kinds.pop() if len(kinds) == 1 else ""


def exists(frame: Frame, value: Value, wanted: str = "") -> Value:
    if kind := kind_of(frame, value):
        return wanted in ("", kind)
    if spelling(frame, value) == "":
        return False
    frame.run.verdicts.hazards += 1
    return Unknown()
