"""YAML. PyYAML parses it and types its scalars; no tag ever builds an object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from shapecheck.findings.analysis import Place
from shapecheck.readers.documents import (
    MAX_NESTING,
    MAX_VALUES,
    BrokenError,
    Document,
    Leaf,
    Unread,
    scalar,
    too_deep,
    too_many,
)
from shapecheck.readers.errors import ReadError

_TAG = "tag:yaml.org,2002:"
_SCALAR_TAGS = ("null", "bool", "int", "float")
_EXPONENT = re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?[eE][-+]?[0-9]+")
_LEADING_ZERO = re.compile(r"[-+]?0[0-9_]+|[-+]?0o[0-7_]+")
_MERGE = Unread("holds `<<` as a value")


class Dialect(Enum):
    PYYAML = auto()  # YAML 1.1, where `1e-3` is a string and `no` is false
    OMEGACONF = auto()  # but `1e-3` is a float, and a date is a string
    VERSION_1_2 = auto()  # ruamel's
    EXTENDED = auto()  # PyYAML's, with resolvers of the program's own
    STRINGS = auto()  # PyYAML's BaseLoader


def parse_yaml(text: str, path: str | None, dialect: Dialect = Dialect.PYYAML) -> Document:
    documents = parse_all(text, path, dialect)
    if len(documents) > 1:
        raise BrokenError("holds several YAML documents")
    return documents[0] if documents else Leaf(None)


def parse_all(text: str, path: str | None, dialect: Dialect = Dialect.PYYAML) -> list[Document]:
    import yaml

    try:
        events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return list(_Builder(events, path, dialect).documents())
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a special character"
        # ruamel accepts a little more than PyYAML does.
        kind = ReadError if dialect is Dialect.VERSION_1_2 else BrokenError
        last = text.rstrip().count("\n") + 1
        raise kind(f"is not valid YAML: {problem}", mark and min(mark.line + 1, last)) from error


class _Builder:
    """Works from events, so that it can stop at a limit before anything large is built."""

    def __init__(self, events: Iterator[Any], path: str | None, dialect: Dialect) -> None:
        import yaml

        self.yaml: Any = yaml
        self.events = events
        self.path = path
        self.dialect = dialect
        self.scalars: Any = yaml.SafeLoader("")
        self.anchors: dict[str, tuple[Document, int, int]] = {}  # with its size and its height
        self.count = 0
        self.deepest = 0

    def documents(self) -> Iterator[Document]:
        for event in self.events:
            if isinstance(event, self.yaml.DocumentStartEvent):
                yield self.node(next(self.events), 0)

    def node(self, event: Any, depth: int) -> Document:
        line = event.start_mark.line + 1
        if isinstance(event, self.yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ReadError("has an alias that is undefined, or within its own anchor", line)
            document, size, height = self.anchors[event.anchor]
            self.note(size, depth + height, line)
            return document
        count, deepest, self.deepest = self.count, self.deepest, 0
        self.note(1, depth, line)
        if isinstance(event, self.yaml.ScalarEvent):
            document = Leaf(self.value_of(event), self.place_of(event))
        else:
            document = self.collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = document, self.count - count, self.deepest - depth
        self.deepest = max(deepest, self.deepest)
        return document

    def note(self, size: int, depth: int, line: int) -> None:
        self.count += size
        self.deepest = max(self.deepest, depth)
        if self.count > MAX_VALUES:
            raise too_many(line)
        if depth > MAX_NESTING:
            raise too_deep(line)

    def collection(self, start: Any, depth: int) -> Document:
        items = []
        while not isinstance(event := next(self.events), self.yaml.CollectionEndEvent):
            items.append(self.node(event, depth + 1))
        tag = (start.tag or "").removeprefix(_TAG)
        if isinstance(start, self.yaml.MappingStartEvent) and tag in ("", "map", "python/dict"):
            return _mapping(items, start.start_mark.line + 1)
        if tag in ("", "seq", "python/list", "python/tuple"):
            return tuple(items) if tag == "python/tuple" else items
        return Leaf(Unread(f"has the tag {tag}"), self.place_of(start))

    def place_of(self, event: Any) -> Place | None:
        start, end = event.start_mark, event.end_mark
        length = max(end.column - start.column, 1) if end.line == start.line else 1
        return Place(self.path, start.line + 1, start.column + 1, length) if self.path else None

    def value_of(self, event: Any) -> object:
        text, dialect = event.value, self.dialect
        if dialect is Dialect.STRINGS:
            return text
        full_tag = event.tag or self.scalars.resolve(self.yaml.ScalarNode, text, event.implicit)
        tag = full_tag.removeprefix(_TAG)
        if event.implicit[0] and dialect is not Dialect.PYYAML:
            if tag == "str" and _EXPONENT.fullmatch(text):
                is_float = dialect is not Dialect.EXTENDED
                return float(text.replace("_", "")) if is_float else Unread("may hold a float")
            if dialect is Dialect.EXTENDED and tag == "str" and "$" in text:
                return Unread("may name a variable")
            if dialect is Dialect.OMEGACONF and tag == "timestamp":
                return text
            if dialect is Dialect.VERSION_1_2:
                if ":" in text or (tag == "bool" and text.lower() not in ("true", "false")):
                    return text
                if _LEADING_ZERO.fullmatch(text):
                    return Unread("has a number with a leading zero")
        if tag == "str":
            return text
        if tag not in _SCALAR_TAGS:
            return _MERGE if tag == "merge" else Unread(f"has the tag {tag}")
        try:
            construct = self.scalars.yaml_constructors[full_tag]
            return scalar(construct(self.scalars, self.yaml.ScalarNode(full_tag, text)))
        except (LookupError, ValueError, OverflowError):
            return Unread(f"has a value that is no {tag}")


def _mapping(items: list[Document], line: int) -> Document:
    merged: dict[object, Document] = {}
    own: dict[object, Document] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if type(key) is Leaf and key.value is _MERGE:
            for base in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(base, dict):
                    return Leaf(Unread(f"merges what is no mapping, at line {line}"))
                merged |= base
        elif type(key) is Leaf and type(key.value) is not Unread:
            own[key.value] = value
        else:
            return Leaf(Unread(f"has a key that is no plain value, at line {line}"))
    return merged | own
