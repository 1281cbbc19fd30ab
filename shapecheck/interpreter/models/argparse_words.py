"""The words that an `argparse` parser is given, in a form that the real one can sort."""

from __future__ import annotations

import os

from shapecheck.findings.analysis import Place
from shapecheck.interpreter.models.command_line import UnknownWord, argument_words, values_of
from shapecheck.interpreter.objects import calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Items, Value
from shapecheck.readers.command import Word
from shapecheck.readers.errors import ReadError
from shapecheck.readers.options import Use, read_argument_lines
from shapecheck.tensors.unknowns import Many

MAX_FILE_DEPTH = 4

_MARK = "\0"  # no real word has it


class Words:
    """An unknown word is spelt as its known start, a mark and its position."""

    def __init__(self, values: Items) -> None:
        self.values = values
        self.texts = [_spelt(value, position) for position, value in enumerate(values)]
        self.are_known = all(type(value) is str for value in values)

    def value(self, text: str) -> Value:
        _, mark, position = text.partition(_MARK)
        return self.values[int(position)] if mark else text

    def last_loose(self, uses: list[Use], extras: list[str]) -> int | None:
        """The position of the last unknown word that may itself be an option."""
        loose = [at for at, value in enumerate(self.values) if _may_be_option(value)]
        for before, text in zip(["", *extras], extras, strict=False):
            if text.startswith(_MARK) and not (before.startswith("-") and "=" not in before):
                loose.append(int(text[1:]))
        for use in uses:
            if isinstance(use.words, list) and use.words and use.words[-1].startswith(_MARK):
                at = int(use.words[-1][1:])
                if not self.texts[at - 1].startswith("-"):
                    loose.append(at)
        return max(loose, default=None)

    def has_after(self, position: int, flags: tuple[str, ...]) -> bool:
        return any(text.partition("=")[0] in flags for text in self.texts[position + 1 :])


def _may_be_option(value: Value) -> bool:
    if type(value) is UnknownWord:
        return value.start.startswith("-") and "=" not in value.start
    return isinstance(value, Many)


def _spelt(value: Value, position: int) -> str:
    if type(value) is str:
        return value.replace(_MARK, "")
    start = value.start if type(value) is UnknownWord and not _may_be_option(value) else ""
    return f"{start}{_MARK}{position}"


def with_files(frame: Frame, parser: Value, words: Items, prefixes: str, depth: int = 0) -> Items:
    """Each `@file` is replaced by the words in that file."""
    expanded: list[Value] = []
    for word in words:
        start = word.start if type(word) is UnknownWord else word
        if type(start) is not str or not start.startswith(tuple(prefixes)):
            expanded.append(word)
        elif type(word) is not str or depth == MAX_FILE_DEPTH:
            expanded.append(Many())
        else:
            inner = _words_in_file(frame, parser, word[1:])
            expanded += with_files(frame, parser, inner, prefixes, depth + 1)
    return tuple(expanded)


def _words_in_file(frame: Frame, parser: Value, name: str) -> Items:
    path = os.path.normpath(os.path.join(frame.run.folder, name))  # noqa: PTH118
    try:
        lines = frame.run.loader.data(path, read_argument_lines)
    except ReadError:
        return (Many(),)
    words = []
    for number, line in enumerate(lines, 1):
        parts = argument_words(
            frame, calls.call_method(frame, parser, "convert_arg_line_to_args", line) or ()
        )
        if parts is None or any(type(part) is not str for part in parts):
            return (Many(),)
        words += [Word(part, Place(path, number, 1, len(line))) for part in parts]
    return tuple(values_of(frame, words))
