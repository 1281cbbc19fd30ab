"""The tests of `[`, `[[` and `case`. Each is true, false or None for undecided."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import groupby
from typing import TYPE_CHECKING

from shapecheck.readers.shell.state import State, input_of
from shapecheck.readers.shell.texts import Text, known

if TYPE_CHECKING:
    from tree_sitter import Node

Truth = bool | None

_ORDERS = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_COMPOUND = ("binary_expression", "unary_expression", "parenthesized_expression")


def operands(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from operands(child) if child.type in _COMPOUND else [child]


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def any_of(truths: Iterable[Truth]) -> Truth:
    every = list(truths)
    return True if True in every else None if None in every else False


def holds(state: State, words: list[Text], has_patterns: bool = False) -> Truth:
    texts = [known(word) for word in words]
    if "(" in texts:
        return None
    if len(alternatives := _parted(words, ("||", "-o"))) > 1:
        return any_of(holds(state, part, has_patterns) for part in alternatives)
    if len(demands := _parted(words, ("&&", "-a"))) > 1:
        return negated(any_of(negated(holds(state, part, has_patterns)) for part in demands))
    match texts:
        case ["!", _, *_]:
            return negated(holds(state, words[1:], has_patterns))
        case [_] | ["-n", _]:
            return _is_filled(state, words[-1])
        case ["-z", _]:
            return negated(_is_filled(state, words[-1]))
        case [str(left), str(order), str(right)] if order in _ORDERS:
            try:
                return bool(_ORDERS[order](int(left), int(right)))
            except ValueError:
                return None
        case [_, "=" | "==" | "-eq", _]:
            return matches(state, words[0], words[2], has_patterns)
        case [_, "!=" | "-ne", _]:
            return negated(matches(state, words[0], words[2], has_patterns))
    return None


def matches(state: State, subject: Text, pattern: Text, has_patterns: bool = True) -> Truth:
    text, wanted = known(subject), known(pattern)
    if wanted == "*" and has_patterns:
        return True
    if text is not None and wanted is not None:
        return fnmatchcase(text, wanted) if has_patterns else text == wanted
    name = input_of(subject)
    if name is None or not wanted or any(sign in wanted for sign in "*?["):
        return None
    if name in state.reading.inputs or wanted in ("-h", "--help"):
        return False
    state.reading.compared.setdefault(name, []).append(wanted)
    return None


def _is_filled(state: State, word: Text) -> Truth:
    if any(piece.is_known and piece.text for piece in word):
        return True
    return None if known(word) is None else False


def _parted(words: list[Text], separators: tuple[str, ...]) -> list[list[Text]]:
    groups = groupby(words, lambda word: known(word) in separators)
    return [list(group) for is_separator, group in groups if not is_separator]
