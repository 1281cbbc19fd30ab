"""From a file, or a text, to the values that a parser would give."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models import locations, streams
from shapecheck.interpreter.models.certainty import given
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import MAX_ITEMS, MAX_TEXT, OPEN, Instance, Value
from shapecheck.interpreter.values.table import CLASSES
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.documents import BrokenError, Document, Leaf, Unread
from shapecheck.readers.errors import ReadError
from shapecheck.tensors.unknowns import Unknown

Parser = Callable[..., Document]  # of a text, its path and any options

MAX_INTEGER_BITS = 64


@lru_cache(maxsize=128)
def parsed(parser: Parser, text: str, path: str | None, *options: object) -> Document:
    """Every command of a script, and every rerun, reads the same files. Nobody changes these."""
    return parser(text, path, *options)


def document_in(frame: Frame, source: Value, parser: Parser, *options: object) -> Document:
    """Of a file object, a file's content or any other text. It may be an `Unknown`."""
    source = settle(frame.run, source)
    if type(source) is streams.FileContent:
        return document_at(frame, source.path, parser, *options)
    if type(source) is Instance and locations.FILE_PATH in source.cells:
        if source.cells.get("_lines") is not None:
            return locations.lost(frame, Cause.UNREAD_FILE, "a part of the file was read before")
        frame.run.heap.write(source.cells, "_lines", Unknown())
        return document_at(frame, source, parser, *options)
    if type(source) is not str:
        frame.run.verdicts.hazards += 1
        return Unknown(loss=getattr(source, "loss", None))
    if (path := frame.run.files.texts.get(source)) is not None:
        return _parse_file(frame, source, path, parser, options)
    try:
        return parser(source.removeprefix("\ufeff"), None, *options)
    except BrokenError:
        return exceptions.python_error(frame, "ValueError")
    except ReadError as error:
        frame.run.verdicts.hazards += 1
        return locations.lost(frame, error.cause, f"a text {error.reason}")


def document_at(frame: Frame, file: Value, parser: Parser, *options: object) -> Document:
    """Of a path. It may be an `Unknown`."""
    file = settle(frame.run, file)
    encoding = file.cells.get("encoding") if type(file) is Instance else None
    text = streams.whole_text(frame, file, encoding)
    if isinstance(text, Unknown):
        frame.run.verdicts.hazards += 1
        return text
    return _parse_file(frame, text, str(locations.locate(frame, file)), parser, options)


def _parse_file(
    frame: Frame, text: str, path: str, parser: Parser, options: tuple[object, ...]
) -> Document:
    try:
        return parsed(parser, text, path, *options)
    except ReadError as error:
        frame.run.verdicts.hazards += 1
        unknown = locations.unread(frame, path, error)
        if isinstance(error, BrokenError) and unknown.loss is not None:
            stop(frame, error.cause, unknown.loss.detail)
        return unknown


def stop(frame: Frame, cause: Cause, detail: str) -> None:
    """The real library raises. If that surely ends the run, it ends here, unchecked."""
    run = frame.run
    if not (run.verdicts.handlers or paths.guards_over(frame) or run.presumed or run.heap.timeless):
        run.progress.stopped_by = loss_here(frame, cause, detail)
        raise RaisedError(CLASSES["SystemExit"])


def leaf_value(frame: Frame, leaf: Leaf, name: str) -> Value:
    value, place = leaf.value, leaf.place
    if type(value) is Unread:
        where = f"{locations.shown(frame.run, place.path)}:{place.line}" if place else "a text"
        return locations.lost(frame, Cause.UNREAD_FILE, f"{where} {value.reason}")
    if type(value) is str and len(value) > MAX_TEXT:
        return Unknown()
    if type(value) is int and value.bit_length() > MAX_INTEGER_BITS:
        return Unknown()
    return given(frame, value, name, place)


def name_within(name: str, key: object, is_index: bool = False) -> str:
    if is_index:
        return f"{name}[{key}]"
    return f"{name}.{key}" if name else str(key)


def value_of(
    frame: Frame, document: Document, hook: Callable[[Value], Value] | None = None
) -> Value:
    """Lists and dicts. `hook` is applied to each dict, and an alias gives the same object again."""
    heap = frame.run.heap
    made: dict[int, Value] = {}

    def build(part: Document, name: str) -> Value:
        if type(part) is Leaf:
            return leaf_value(frame, part, name)
        if isinstance(part, Unknown):
            return part
        if id(part) not in made:
            frame.run.budget.spend(len(part) >> 4)
            made[id(part)] = container(part, name)
        return made[id(part)]

    def container(part: Document, name: str) -> Value:
        if len(part) > MAX_ITEMS or (isinstance(part, dict) and OPEN in part):
            detail = f"a table has more than the limit of {MAX_ITEMS:,} entries"
            return locations.lost(frame, Cause.UNREAD_FILE, detail)
        if isinstance(part, dict):
            table = heap.new_dict({k: build(v, name_within(name, k)) for k, v in part.items()})
            return hook(table) if hook else table
        items = tuple(build(item, name_within(name, n, True)) for n, item in enumerate(part))
        return items if isinstance(part, tuple) else heap.new_list(items)

    return build(document, "")
