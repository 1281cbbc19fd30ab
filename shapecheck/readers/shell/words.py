"""Expanding the shell's words: quotes, variables, braces, splitting and patterns."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING

from shapecheck.readers.shell import parameters
from shapecheck.readers.shell.arithmetic import calculate
from shapecheck.readers.shell.state import State
from shapecheck.readers.shell.texts import (
    Piece,
    Source,
    Text,
    bounded,
    joined,
    known,
    place_of,
    plain,
    unknown,
    written,
)

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_ITEMS = 1_000  # of a range

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}|\{(-?\d{1,9})\.\.(-?\d{1,9})(?:\.\.(\d{1,9}))?\}")
SEVERAL = re.compile(r"args|opts|options|flags|params|overrides|extra", re.IGNORECASE)
_SUBSTITUTIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_PLACE_OF_SCRIPT = re.compile(r"\s*cd (?:-\S* )*(.*?)(?: ?[&2]?> ?\S+)* ?(?:&&|;) ?pwd(?: -P)?\s*")


class _Mode(Enum):
    BARE = auto()
    QUOTED = auto()
    SPLIT = auto()  # the result of an expansion outside quotes
    BREAK = auto()  # between the items of an array


_Fragment = tuple[Piece, _Mode]


class Expander:
    def __init__(self, state: State, source: Source) -> None:
        self.state = state
        self.source = source

    def text(self, *nodes: Node) -> Text:
        """As on the right of an assignment, where nothing is split."""
        return bounded(tuple(piece for node in nodes for piece, _ in self._fragments(node)))

    def words(self, nodes: Iterable[Node]) -> list[Text]:
        words: list[Text] = []
        for group in _adjacent(nodes):
            fragments = [fragment for node in group for fragment in self._fragments(node)]
            for variant in self._braced(fragments):
                is_pattern = any(m is _Mode.BARE and "*" in piece.text for piece, m in variant)
                for word in _split(variant):
                    words += self._matches(word) if is_pattern else [word]
        self.state.reading.spend(len(words) >> 4)
        return words

    def _fragments(self, node: Node) -> Iterator[_Fragment]:
        kind, source = node.type, self.source
        if kind in ("concatenation", "command_name"):
            for child in node.children:
                yield from self._fragments(child)
        elif kind == "string":
            yield from self._in_quotes(node)
        elif kind == "raw_string":
            yield Piece(""), _Mode.QUOTED
            for piece in source.between(node.start_byte + 1, node.end_byte - 1):
                yield piece, _Mode.QUOTED
        elif kind in _SUBSTITUTIONS:
            yield from self._substituted(node, _Mode.SPLIT)
        elif kind in ("ansi_c_string", "process_substitution", "translated_string"):
            yield unknown(source.text(node))[0], _Mode.QUOTED
        else:
            for piece in source.of(node):
                if piece.is_known and piece.text.startswith("~/"):
                    yield unknown("~")[0], _Mode.QUOTED
                    piece = piece.part(1, len(piece.text))
                yield _unescaped(piece, "."), _Mode.QUOTED if "\\" in piece.text else _Mode.BARE

    def _in_quotes(self, node: Node) -> Iterator[_Fragment]:
        inner = [child for child in node.named_children if child.type in _SUBSTITUTIONS]
        start = node.start_byte + self.source.text(node).index('"') + 1
        if not inner:
            yield Piece(""), _Mode.QUOTED
        for child in (*inner, None):
            end = node.end_byte - 1
            if child is not None:  # the grammar counts the space before it as its own
                text = self.source.text(child)
                end = child.start_byte + re.search(r"[$`]", text).start()  # type: ignore[union-attr]
            for piece in self.source.between(start, end) if start < end else ():
                yield _unescaped(piece, r'[$`"\\]'), _Mode.QUOTED
            if child is not None:
                yield from self._substituted(child, _Mode.QUOTED)
                start = child.end_byte

    def _substituted(self, node: Node, mode: _Mode) -> Iterator[_Fragment]:
        result = self._result(node)
        if isinstance(result, tuple):
            result = [result or plain("")]
        elif mode is _Mode.QUOTED and "*" in self.source.text(node):
            result = [joined(result)]
        for position, item in enumerate(result):
            if position:
                yield Piece(" "), _Mode.BREAK
            for piece in item:
                if mode is _Mode.SPLIT and not piece.is_known and SEVERAL.search(piece.text):
                    piece = piece._replace(is_spread=True)
                yield piece, mode

    def _result(self, node: Node) -> Text | list[Text]:
        whole = self.source.text(node)
        text = whole[re.search(r"[$`]", whole).start() :]  # type: ignore[union-attr]
        if node.type == "simple_expansion":
            return parameters.expand(self.state, text[1:], tuple)
        if node.type == "expansion":
            return parameters.expand(self.state, text[2:-1], lambda: self._operand(node))
        if text.startswith(("$((", "$[")):
            number = calculate(self.state, text[3:-2] if text.endswith(")") else text[2:-1])
            return unknown(text) if number is None else plain(str(number), self.source.place(node))
        output = self._output(node, text.removeprefix("$")[1:-1])
        return unknown(text) if output is None else plain(output, self.source.place(node))

    def _operand(self, node: Node) -> Text:
        operator = node.child_by_field_name("operator")
        start = operator.end_byte if operator else node.end_byte
        pieces: list[Piece] = []
        for child in node.children[:-1]:
            if child.start_byte >= start:
                pieces += [Piece(" ")] * (child.start_byte > start) + [*self.text(child)]
                start = child.end_byte
        return tuple(pieces)

    def _output(self, node: Node, body: str) -> str | None:
        """What a command prints, for the few that only compute a path or a range."""
        if place := _PLACE_OF_SCRIPT.fullmatch(body):
            source = Source(plain(f"realpath {place[1]}"))
            return Expander(self.state, source)._output(source.root, "")
        if [child.type for child in node.named_children] != ["command"]:
            return None
        words = [known(word) for word in self.words(node.named_children[0].named_children)]
        match [word for word in words if word not in ("--", "-f")]:
            case ["pwd"]:
                return known(self.state.value("PWD"))
            case ["dirname", str(path)]:
                return posixpath.dirname(path.replace("\\", "/").rstrip("/")) or "."
            case ["basename", str(path)]:
                return posixpath.basename(path.rstrip("/"))
            case ["realpath" | "readlink", str(path)]:
                return posixpath.normpath(path)
            case ["seq", *bounds] if all(b and re.fullmatch(r"-?\d{1,9}", b) for b in bounds):
                numbers = [int(bound or 0) for bound in bounds]
                if 1 <= len(numbers) <= 3:
                    first = numbers[0] if len(numbers) > 1 else 1
                    items = _range(first, numbers[-1], numbers[1] if len(numbers) == 3 else 1)
                    return None if items is None else " ".join(items)
        return None

    def _braced(self, fragments: list[_Fragment]) -> Iterator[list[_Fragment]]:
        if not any(mode is _Mode.BARE and "{" in piece.text for piece, mode in fragments):
            yield fragments
            return
        fragments = _merged(fragments)
        for at, (piece, mode) in enumerate(fragments):
            if mode is _Mode.BARE and piece.is_known and (found := _BRACES.search(piece.text)):
                for item in _alternatives(found):
                    self.state.reading.spend()
                    parts = piece.part(0, found.start()), item, piece.part(found.end(), 1 << 30)
                    middle = [(part, mode) for part in parts if part.text]
                    if item.is_known:
                        middle = [(Piece(written(parts), piece.place), mode)]
                    yield from self._braced([*fragments[:at], *middle, *fragments[at + 1 :]])
                return
        yield fragments

    def _matches(self, word: Text) -> list[Text]:
        folder, pattern = posixpath.split(known(word) or "")
        reading = self.state.reading
        for _, path in reading.find(self.state.folders, folder, "folder") if pattern else ():
            if names := fnmatch.filter(reading.surroundings.listing(path), pattern):
                return [plain(posixpath.join(folder, name), place_of(word)) for name in names]
        return [word if "=" in written(word) else unknown(written(word))]


def _adjacent(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    """The grammar sometimes parts a word in which no space stands."""
    group: list[Node] = []
    for node in nodes:
        if group and group[-1].end_byte != node.start_byte:
            yield group
            group = []
        group.append(node)
    if group:
        yield group


def _unescaped(piece: Piece, escapable: str) -> Piece:
    if not piece.is_known or "\\" not in piece.text:
        return piece
    return Piece(re.sub(rf"\\(?:\n|({escapable}))", r"\1", piece.text), piece.place)


def _merged(fragments: list[_Fragment]) -> list[_Fragment]:
    merged: list[_Fragment] = []
    for piece, mode in fragments:
        last, last_mode = merged[-1] if merged else (piece, None)
        if mode is last_mode is _Mode.BARE and piece.is_known and last.is_known:
            merged[-1] = Piece(last.text + piece.text, last.place), mode
        else:
            merged.append((piece, mode))
    return merged


def _alternatives(braces: re.Match[str]) -> list[Piece]:
    if braces[1] is not None:
        return [Piece(item) for item in braces[1].split(",")]
    first, last, step = int(braces[2]), int(braces[3]), int(braces[4] or 1)
    is_padded = any(re.match(r"-?0\d", bound) for bound in braces.group(2, 3))
    items = None if is_padded else _range(first, last, step if first <= last else -step)
    return [*unknown(braces[0])] if items is None else [Piece(item) for item in items]


def _range(first: int, last: int, step: int) -> list[str] | None:
    numbers = range(first, last + (1 if step > 0 else -1), step or 1)
    return [*map(str, numbers)] if len(numbers) <= MAX_ITEMS else None


def _split(fragments: list[_Fragment]) -> Iterator[Text]:
    word: list[Piece] = []
    for piece, mode in fragments:
        if mode is _Mode.BREAK:
            yield tuple(word)
            word = []
        elif mode is _Mode.SPLIT and piece.is_known:
            for part in re.finditer(r"(\s+)|\S+", piece.text):
                if not part[1]:
                    word.append(piece.part(*part.span()))
                elif word:
                    yield tuple(word)
                    word = []
        else:
            word.append(piece)
    if word:
        yield tuple(word)
