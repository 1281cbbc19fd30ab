"""`open`, and the text of files."""

from __future__ import annotations

import codecs
from functools import partial

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_TEXT, Value
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.texts import read_text
from shapecheck.tensors.unknowns import Unknown


class FileContent(Unknown):
    """All of a file, as bytes or as too long a text. A parser that is given it reads the file."""

    __slots__ = ("path",)

    def __init__(self, path: str, loss: Loss) -> None:
        super().__init__(loss=loss)
        self.path = path


@native("open io.open codecs.open")
def open_file(
    frame: Frame,
    file: Value,
    mode: Value = "r",
    buffering: Value = -1,
    encoding: Value = None,
    errors: Value = None,
    newline: Value = None,
) -> Value:
    mode = settle(frame.run, mode)
    if type(mode) is not str or not set(mode).isdisjoint("wax+"):
        locations.note_written(frame, file)
    if locations.kind_of(frame, file) != "file":
        frame.run.verdicts.hazards += 1
    encoding = buffering if type(buffering) is str else encoding  # as `codecs.open` has it
    arguments = [locations.locate(frame, file), file, mode, encoding]
    return calls.call(frame, library.resolve(frame.run, "io._File"), arguments, {})


@native("_shapecheck.file_content")
def content_of(frame: Frame, file: Value, reason: str = "is read as bytes") -> Value:
    path = locations.locate(frame, file)
    if isinstance(path, Unknown):
        return path
    detail = f"{locations.shown(frame.run, path)} {reason}"
    return FileContent(path, loss_here(frame, Cause.UNREAD_FILE, detail))


def whole_text(frame: Frame, file: Value, encoding: Value = None) -> str | Unknown:
    """A file's text, however long. It is too long to be a value if that is over `MAX_TEXT`."""
    try:
        codec = codecs.lookup("utf-8" if encoding is None else encoding).name
    except (LookupError, TypeError, ValueError):
        return locations.lost(frame, Cause.UNKNOWN_VALUE, "an encoding is not known")
    reader = partial(read_text, encoding="utf-8-sig" if codec == "utf-8" else codec)
    return locations.read_file(frame, file, reader)


@native("_shapecheck.file_text")
def text_of(frame: Frame, file: Value, encoding: Value = None) -> Value:
    if not frame.run.options.read_data:
        return content_of(frame, file, "is not read, with `read-data` off")
    text = whole_text(frame, file, encoding)
    if isinstance(text, Unknown):
        return text
    if len(text) > MAX_TEXT:
        return content_of(frame, file, f"is longer than the limit of {MAX_TEXT:,} characters")
    frame.run.files.texts[text] = str(locations.locate(frame, file))
    return text


@native("_shapecheck.file_lines")
def _lines_of(frame: Frame, file: Value, encoding: Value = None) -> Value:
    if not frame.run.options.read_data:
        return content_of(frame, file, "is not read, with `read-data` off")
    text = whole_text(frame, file, encoding)
    if isinstance(text, Unknown):
        return text
    *ended, last = text.split("\n")
    lines = [f"{line}\n" for line in ended] + [last] * bool(last)
    known = tuple(line if len(line) <= MAX_TEXT else Unknown() for line in lines)
    return frame.run.heap.new_list(known, is_iterator=True)
