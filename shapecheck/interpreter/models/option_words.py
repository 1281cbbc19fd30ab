"""The words of a command line, for the libraries that do not parse as `argparse` does."""

from __future__ import annotations

import ast
import re
import warnings

from shapecheck.interpreter.models.command_line import UnknownWord, argument_words
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_TEXT, Value, is_constant
from shapecheck.interpreter.values.table import CLASSES, native
from shapecheck.tensors.unknowns import Unknown

_FLAG = re.compile(r"--.|-[a-zA-Z]")


@native("_shapecheck.has_command")
def _has_command(frame: Frame) -> bool:
    return frame.run.command is not None


@native("_shapecheck.command_words")
def _command_words(frame: Frame, words: Value = None) -> Value:
    """Of a list, or of `sys.argv[1:]`. None if they cannot be told apart."""
    return argument_words(frame, words)


@native("_shapecheck.flags_and_values")
def _flags_and_values(frame: Frame, words: Value = None) -> Value:
    """Pairs of a flag and its value, in order, or None if an unknown word may be a flag.

    A word that follows no flag has None before it. A flag that no value follows has None after it.
    """
    items = argument_words(frame, words)
    pairs: list[tuple[Value, Value]] = []
    for word in items or ():
        text = word.start if type(word) is UnknownWord else word
        is_awaited = bool(pairs) and pairs[-1][1] is None
        if type(text) is not str:
            return None
        if _FLAG.match(text) and "=" in text:
            flag, _, value = text.partition("=")
            pairs.append((flag, value if type(word) is str else word))
        elif type(word) is not str and (text.startswith("-") or not is_awaited):
            return None
        elif _FLAG.match(text):
            pairs.append((text, None))
        elif is_awaited:
            pairs[-1] = pairs[-1][0], word
        else:
            pairs.append((None, word))
    return None if items is None else tuple(pairs)


class _NamesAsText(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(node.id)


@native("_shapecheck.fire_value")
def _fire_value(frame: Frame, word: Value) -> Value:
    """As Fire reads a value: a Python literal in which names are strings, or else the text."""
    if type(word) is not str or len(word) > MAX_TEXT:
        return Unknown(loss=getattr(word, "loss", None))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(word, mode="eval")
        if type(tree.body) is ast.BinOp:
            return word
        return _lifted(frame, ast.literal_eval(_NamesAsText().visit(tree)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return word


def _lifted(frame: Frame, data: object) -> Value:
    if isinstance(data, list | tuple):
        items = tuple(_lifted(frame, item) for item in data)
        return frame.run.heap.new_list(items) if isinstance(data, list) else items
    if isinstance(data, dict):
        return frame.run.heap.new_dict({key: _lifted(frame, item) for key, item in data.items()})
    is_huge = isinstance(data, int) and data.bit_length() > 64
    return data if is_constant(data) and not is_huge else Unknown()


@native("_shapecheck.spells_no_number")
def _spells_no_number(frame: Frame, kind: Value, word: Value) -> bool:
    """Whether the type is `int` or `float`, and would refuse this text."""
    convert = int if kind is CLASSES["int"] else float if kind is CLASSES["float"] else None
    try:
        if convert and type(word) is str:
            convert(word)
    except ValueError:
        return True
    return False
