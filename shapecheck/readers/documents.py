"""JSON, TOML and INI, as dicts and lists whose leaves know where they were written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from shapecheck.findings.analysis import Place
from shapecheck.readers.errors import ReadError

MAX_VALUES = 100_000  # with aliases written out
MAX_NESTING = 64

Document = Any  # a Leaf, or a dict, list or tuple of documents
Keys = tuple[object, ...]

_JSON_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s\[\]{},:"]+')
_HEADER = re.compile(r"\s*(\[\[?)([^\]]+)\]")
_TOML_ENTRY = re.compile(r"""\s*([\w."' -]+?)\s*=\s*("[^"]*"|[^#]*[^#\s])""")
_INI_ENTRY = re.compile(r"\s*([^=:#;\s][^=:]*?)\s*[=:]\s*(.*\S)")


class BrokenError(ReadError):
    """The real parser refuses this text too."""


@dataclass(frozen=True, slots=True)
class Unread:
    """A value that only the program could make."""

    reason: str  # follows the file's name


@dataclass(frozen=True, slots=True, eq=False)
class Leaf:
    value: Any  # a number, a string, a bool, None or an `Unread`
    place: Place | None = None


def plain(document: Document) -> Any:
    if isinstance(document, dict):
        return {key: plain(item) for key, item in document.items()}
    if isinstance(document, list | tuple):
        return type(document)(map(plain, document))
    return document.value


def placed(data: Any, place_of: Callable[[Keys], Place | None], keys: Keys = ()) -> Document:
    if len(keys) > MAX_NESTING:
        raise too_deep()
    if isinstance(data, dict):
        return {key: placed(item, place_of, (*keys, key)) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return type(data)(placed(item, place_of, (*keys, n)) for n, item in enumerate(data))
    return Leaf(scalar(data), place_of(keys))


def scalar(value: object) -> object:
    is_plain = value is None or type(value) in (bool, int, float, str)
    return value if is_plain else Unread(f"holds a value of type {type(value).__name__}")


def too_deep(line: int | None = None) -> ReadError:
    return ReadError(f"is nested deeper than the limit of {MAX_NESTING}", line)


def too_many(line: int | None = None) -> ReadError:
    return ReadError(f"holds more than the limit of {MAX_VALUES:,} values", line)


class _Pairs(list[tuple[str, Any]]):
    """An object's entries, repeated keys too, so that they stay in step with the text."""


def parse_json(text: str, path: str | None) -> Document:
    import json

    if text.count(",") > MAX_VALUES:
        raise too_many()
    try:
        data = json.loads(text, object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        raise BrokenError(f"is not valid JSON: {error.msg}", error.lineno) from error
    except ValueError as error:
        raise BrokenError("holds too long a number") from error
    except RecursionError as error:
        raise too_deep() from error
    places = _json_places(text, path)

    def build(part: Any, depth: int) -> Document:
        if depth > MAX_NESTING:
            raise too_deep()
        if type(part) is _Pairs:
            entries = {}
            for key, item in part:
                next(places)
                entries[key] = build(item, depth + 1)
            return entries
        if type(part) is list:
            return [build(item, depth + 1) for item in part]
        return Leaf(part, next(places))

    return build(data, 0)


def _json_places(text: str, path: str | None) -> Iterator[Place | None]:
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    for match in _JSON_SCALAR.finditer(text):
        line = bisect_right(starts, match.start())
        column = match.start() - starts[line - 1] + 1
        yield Place(path, line, column, len(match[0])) if path else None


def parse_toml(text: str, path: str | None) -> Document:
    import tomllib

    if text.count(",") + text.count("\n") > MAX_VALUES:
        raise too_many()
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        reason, _, where = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", where)
        number = int(line[1]) if line else text.rstrip().count("\n") + 1
        raise BrokenError(f"is not valid TOML: {reason}", number) from error
    except RecursionError as error:
        raise too_deep() from error
    places = dict(_toml_places(text, path)) if path else {}

    def nearest(keys: Keys) -> Place | None:
        return places.get(keys) or (nearest(keys[:-1]) if keys else None)

    return placed(data, nearest)


def _toml_places(text: str, path: str) -> Iterator[tuple[Keys, Place]]:
    """`tomllib` keeps no positions. An item of an array gets the place of the array."""

    def split(dotted: str) -> Keys:
        return tuple(part.strip(" \"'") for part in dotted.split("."))

    table: Keys = ()
    counts: dict[Keys, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if entry := _TOML_ENTRY.match(line):
            yield (*table, *split(entry[1])), Place(path, number, entry.start(2) + 1, len(entry[2]))
        elif header := _HEADER.match(line):
            table = split(header[2])
            if header[1] == "[[":
                counts[table] = counts.get(table, -1) + 1
                table = (*table, counts[table])


def parse_ini(text: str, path: str | None, comments: tuple[str, ...] = ()) -> Document:
    """Each section's own entries, with keys as they are written and nothing interpolated."""
    import configparser

    parser = configparser.RawConfigParser(
        default_section="\n", inline_comment_prefixes=comments, allow_no_value=True, strict=False
    )
    parser.optionxform = str  # type: ignore[assignment]
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(None,)])[0][0]
        raise BrokenError("is not a valid INI file", line) from error
    places: dict[Keys, Place] = {}
    section = ""
    for number, written in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(written):
            section = header[2]
        elif path and (entry := _INI_ENTRY.match(written)):
            places[section, entry[1]] = Place(path, number, entry.start(2) + 1, len(entry[2]))
    return placed({name: dict(parser[name]) for name in parser.sections()}, places.get)


def parse_literal(text: str) -> Document:
    """As `ast.literal_eval`, which runs nothing."""
    import ast
    import warnings

    if sum(map(text.count, "([{-+~.")) > 1000:
        raise too_deep()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return placed(ast.literal_eval(text), lambda keys: None)
    except (SyntaxError, ValueError, TypeError) as error:
        raise BrokenError(type(error).__name__) from error
    except (MemoryError, RecursionError) as error:
        raise too_deep() from error
