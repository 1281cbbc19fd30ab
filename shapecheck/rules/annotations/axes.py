"""The shape string of an annotation, read as jaxtyping reads it."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

from shapecheck.tensors.facts import maximum, minimum, resolve
from shapecheck.tensors.sizes import MAX_DEGREE, Poly, Size, exact_quotient, product
from shapecheck.tensors.unknowns import UndecidedError

MAX_FORMULA_LENGTH = 200
MAX_SIZE = 1 << 63

_MARKS = "#*_?"
_ARITHMETIC = re.compile(r"[\w+\-*/%(),]+")
_NUMBER_THEN_LETTER = re.compile(r"\b\d[\d_]*[^\W\d_]")  # Python's parser warns about `1if`
_OPERATORS: dict[type, Callable[[Size, Size], Size]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_FUNCTIONS = {"min": minimum, "max": maximum}


class MalformedError(Exception):
    """jaxtyping refuses this shape string."""


@dataclass(frozen=True)
class Axis:
    """One word of a shape string. With neither a name nor a formula, it admits anything."""

    name: str | None = None
    formula: ast.expr | None = None
    variadic: bool = False
    broadcastable: bool = False

    def size(self, names: Mapping[str, object]) -> Size | None:
        """The size that a single axis must have, if the names bound so far tell."""
        try:
            if self.formula is None:
                return None if self.name is None else _named_size(self.name, names)
            if isinstance(self.formula, ast.BinOp) and isinstance(self.formula.op, ast.Div):
                # A true quotient equals a size only if it is whole.
                return _evaluate(self.formula.left, names) // _evaluate(self.formula.right, names)
            return _evaluate(self.formula, names)
        except (UndecidedError, ZeroDivisionError):
            return None


def parse_axis(word: str) -> Axis:
    if word == "...":
        return Axis(variadic=True)
    if ("," in word and "(" not in word) or word.endswith("#") or "..." in word:
        raise MalformedError
    marks, body = _split_marks(word)
    broadcastable = "#" in marks
    if body and not body.isidentifier():
        if marks - {"#"}:
            raise MalformedError
        return Axis(formula=_parse_formula(body), broadcastable=broadcastable)
    if marks >= {"#", "_"}:
        raise MalformedError
    # `?name` differs from one leaf of a tree of tensors to the next.
    name = None if marks & {"_", "?"} else body or None
    return Axis(name, variadic="*" in marks, broadcastable=broadcastable)


def _split_marks(word: str) -> tuple[set[str], str]:
    marks: set[str] = set()
    while word:
        if word[0] in marks:
            raise MalformedError
        if word[0] in _MARKS:
            marks.add(word[0])
            word = word[1:]
        elif word.count("=") == 1:
            word = word.partition("=")[2]  # the `rows` of `rows=3` is only a comment
        else:
            break
    return marks, word


def _parse_formula(text: str) -> ast.expr | None:
    if len(text) > MAX_FORMULA_LENGTH:
        return None
    try:
        number = int(text)
    except ValueError:
        pass
    else:
        return ast.Constant(number) if number >= 0 else None
    if not _ARITHMETIC.fullmatch(text) or _NUMBER_THEN_LETTER.search(text):
        return None
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, MemoryError, RecursionError):
        return None


def _named_size(name: str, names: Mapping[str, object]) -> Size:
    size = names.get(name)
    if not isinstance(size, int | Poly):
        raise UndecidedError
    return size


def _evaluate(node: ast.expr, names: Mapping[str, object]) -> Size:
    size: Size | None = None
    match node:
        case ast.Constant(value=int(number)):
            size = int(number)
        case ast.Name(id=name):
            size = _named_size(name, names)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            size = -_evaluate(operand, names)
        case ast.BinOp(left=left, op=op, right=right):
            size = _combine(op, _evaluate(left, names), _evaluate(right, names))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_] as args):
            size = reduce(_FUNCTIONS[name], (_evaluate(arg, names) for arg in args))
    if size is None or (isinstance(size, int) and abs(size) > MAX_SIZE):
        raise UndecidedError
    return size


def _combine(op: ast.operator, left: Size, right: Size) -> Size | None:
    if isinstance(op, ast.Div):
        return exact_quotient(resolve(left), resolve(right))
    if isinstance(op, ast.Pow):
        power = resolve(right)
        if isinstance(power, int) and 0 <= power <= MAX_DEGREE:
            return product([left] * power)
    combine = _OPERATORS.get(type(op))
    return combine(left, right) if combine else None
