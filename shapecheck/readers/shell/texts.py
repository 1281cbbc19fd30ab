"""Text that is partly known, and that remembers where each part was written."""

from __future__ import annotations

import re
import shlex
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from shapecheck.findings.analysis import Place
from shapecheck.readers.command import Word

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_PIECES = 2_000
MAX_LENGTH = 100_000

_FILLER = b"%"  # stands for an unknown piece, and means nothing to the shell


class Piece(NamedTuple):
    text: str  # of an unknown piece: how it was written
    place: Place | None = None
    is_known: bool = True
    is_spread: bool = False  # it is unknown, and may be several words
    input: str | None = None  # it is this environment variable or positional parameter

    def part(self, start: int, end: int) -> Piece:
        """A stretch of a known piece, which lies on one line."""
        place = self.place
        if place is not None and end - start < len(self.text):
            place = Place(place.path, place.line, place.column + start, max(end - start, 1))
        return Piece(self.text[start:end], place)


Text = tuple[Piece, ...]


def plain(text: str, place: Place | None = None) -> Text:
    return (Piece(text, place),)


def unknown(written: str = "...", is_spread: bool = False) -> Text:
    return (Piece(written, None, False, is_spread),)


def known(text: Text) -> str | None:
    if len(text) == 1:
        return text[0].text if text[0].is_known else None
    return written(text) if all(piece.is_known for piece in text) else None


def written(text: Text) -> str:
    return "".join([piece.text for piece in text])


def start_of(text: Text) -> str:
    """What comes before the first unknown piece."""
    end = next((at for at, piece in enumerate(text) if not piece.is_known), len(text))
    return written(text[:end])


def after(text: Text, count: int) -> Text:
    """Without the first characters, which are known."""
    for at, piece in enumerate(text):
        if count <= len(piece.text) and piece.is_known:
            return (piece.part(count, len(piece.text)), *text[at + 1 :])
        count -= len(piece.text)
    return ()


def place_of(text: Text) -> Place | None:
    """The end of a word is its value, as in `--width=$width`."""
    return next((piece.place for piece in reversed(text) if piece.text and piece.place), None)


def bounded(text: Text) -> Text:
    is_small = len(text) <= MAX_PIECES and sum(len(piece.text) for piece in text) <= MAX_LENGTH
    return text if is_small else unknown(is_spread=True)


def joined(texts: Iterable[Text]) -> Text:
    return tuple(piece for text in texts for piece in (Piece(" "), *text))[1:]


def quoted(texts: Iterable[Text]) -> str:
    return " ".join(written(t) if known(t) is None else shlex.quote(written(t)) for t in texts)


def as_word(text: Text) -> Word:
    if (whole := known(text)) is not None:
        return Word(whole, place_of(text))
    start = start_of(text)
    return Word(None, None, start, not start and any(piece.is_spread for piece in text))


def lines_of(path: str, text: str) -> Text:
    lines = enumerate(re.findall(r".*\n|.+", text), 1)
    return tuple(Piece(line, Place(path, number, 1, len(line))) for number, line in lines)


class Source:
    """Shell code, put together from pieces."""

    def __init__(self, pieces: Text) -> None:
        self._pieces = pieces
        parts = [p.text.encode(errors="replace") if p.is_known else _FILLER for p in pieces]
        self._data = b"".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    @cached_property
    def root(self) -> Node:
        return _parser().parse(self._data + b"\n").root_node

    def text(self, node: Node) -> str:
        return self._decoded(node.start_byte, node.end_byte)

    def of(self, node: Node) -> Text:
        return tuple(self.between(node.start_byte, node.end_byte))

    def between(self, start: int, end: int) -> Iterator[Piece]:
        at = bisect_right(self._starts, start) - 1
        while at < len(self._pieces) and self._starts[at] < end:
            piece, origin = self._pieces[at], self._starts[at]
            if piece.is_known:
                first = len(self._decoded(origin, start))
                last = len(self._decoded(origin, min(end, self._starts[at + 1])))
                piece = piece.part(first, last)
            yield piece
            at += 1

    def place(self, node: Node) -> Place | None:
        pieces = self.between(node.start_byte, node.end_byte)
        return next((piece.place for piece in pieces if piece.place), None)

    def _decoded(self, start: int, end: int) -> str:
        return self._data[start:end].decode(errors="replace")


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))
