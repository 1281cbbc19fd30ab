"""The text of a declaration, as in `# shapecheck: x (B, 96, 7) float32, y (B,) int64 < 10`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from shapecheck.syntax import nodes
from shapecheck.syntax.native import parse_natively

MAX_LENGTH = 1000
MAX_NUMBER = 1 << 62
UNKNOWN_SIZES, UNKNOWN_DTYPE = "SIZES", "DTYPE"  # what advice leaves for the user to fill in

DECLARATION = re.compile(r"#\s*+shapecheck\s*+:\s*+(?!ignore\b(?!\s*+\())([^#\n]*+)")
DTYPES = frozenset(
    (
        "bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 short int long float16 bfloat16 "
        "float32 float64 half float double complex64 complex128 complex"
    ).split()
)
LIBRARIES = {"torch": "torch", "np": "numpy", "numpy": "numpy"}

_CLAIM = re.compile(r"([^\s(]++)\s*+(\(.*)")
_TAIL = re.compile(r"\s*+(?:(\w++)\.)?(\w++)?\s*+(?:<(.*))?")
_OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Div: "//", ast.Mod: "%",
    ast.Pow: "**",
}  # fmt: skip
_FUNCTIONS = frozenset({"len", "min", "max"})


class UnreadableError(Exception):
    """Its text completes "this declaration cannot be read:"."""


def read_declaration(text: str, node: int) -> list[nodes.Claim]:
    """Every expression in the claims gets the id `node`."""
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"it is longer than {MAX_LENGTH} characters")
    return [_claim(part.strip(), node) for part in _parts(text.strip().removesuffix(","))]


def _depths(text: str) -> Iterator[tuple[int, str, int]]:
    """Each character with its place, and the number of brackets that are open after it."""
    depth = 0
    for place, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        yield place, character, depth


def _parts(text: str) -> list[str]:
    commas = [place for place, each, depth in _depths(text) if each in ",;" and not depth]
    return [text[a + 1 : b] for a, b in zip([-1, *commas], [*commas, len(text)], strict=True)]


def _claim(text: str, node: int) -> nodes.Claim:
    if (match := _CLAIM.fullmatch(text)) is None:
        raise UnreadableError("expected a name and its sizes, as in `x (B, 96, 7) float32`")
    name, rest = match[1].removesuffix(":"), match[2]
    end = next((place + 1 for place, _, depth in _depths(rest) if not depth), None)
    if end is None:
        raise UnreadableError(f"the bracket after `{name}` is not closed")
    target = _expression(name, node)
    if not isinstance(target, nodes.Name | nodes.Attribute | nodes.Subscript):
        raise UnreadableError(f"`{name}` is no variable, attribute or item")
    sizes = _sizes(rest[1 : end - 1], node)
    if (tail := _TAIL.fullmatch(rest[end:])) is None:
        raise UnreadableError(f"`{rest[end:].strip()}` is no dtype; put a comma between two names")
    prefix, dtype, bound = tail.groups()
    if (prefix or dtype) and (dtype not in DTYPES or (prefix and prefix not in LIBRARIES)):
        written = rest[end:].partition("<")[0].strip()
        raise UnreadableError(f"`{written}` is no dtype, such as float32 or int64")
    if bound is not None and dtype and not re.search("int|long|short", dtype):
        raise UnreadableError(f"`<` bounds whole numbers, and `{name}` is {dtype}")
    limit = None if bound is None else _expression(bound, node)
    return nodes.Claim(text, target, sizes, dtype, LIBRARIES.get(prefix), limit)


def _sizes(text: str, node: int) -> list[nodes.Expression]:
    words = [word.strip() for word in _parts(text.strip().removesuffix(","))]
    if UNKNOWN_SIZES in words:
        raise UnreadableError(f"put the sizes in place of {UNKNOWN_SIZES}, as in `(B, 96, 7)`")
    if words.count("...") > 1:
        raise UnreadableError("only one `...` may stand in a shape")
    return [_size(word, node) for word in words] if text.strip() else []


def _size(word: str, node: int) -> nodes.Expression:
    if word == "...":
        return nodes.Special(node, "ellipsis")
    size = _expression("_" if word == "?" else word, node)
    if isinstance(size, nodes.Constant) and not (type(size.value) is int and size.value >= 0):
        raise UnreadableError(f"`{word}` is no size; write `_` for one that you do not know")
    return size


def _expression(text: str, node: int) -> nodes.Expression:
    text = text.strip()
    match parse_natively(text):
        case ast.Module(body=[ast.Expr(value=value)]):
            try:
                return _lowered(value, node)
            except ValueError:
                pass
    what = f"`{text}` is no number, name or sum or product of them" if text else "a size is missing"
    raise UnreadableError(what)


def _lowered(part: ast.expr, node: int) -> nodes.Expression:
    match part:
        case ast.Constant(value=int(value)) if value < MAX_NUMBER:
            return nodes.Constant(node, value)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))) if (
            value < MAX_NUMBER
        ):
            return nodes.Constant(node, -value)
        case ast.Name(id=name):
            return nodes.Name(node, name)
        case ast.Attribute(value=owner, attr=name):
            return nodes.Attribute(node, _lowered(owner, node), name)
        case ast.Subscript(value=owner, slice=ast.Constant(value=str(key))):
            return nodes.Subscript(node, _lowered(owner, node), nodes.Constant(node, key))
        case ast.Subscript(value=owner, slice=index):
            return nodes.Subscript(node, _lowered(owner, node), _lowered(index, node))
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            operands = _lowered(left, node), _lowered(right, node)
            return nodes.Binary(node, _OPERATORS[type(operator)], *operands)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), keywords=[]) if (
            name in _FUNCTIONS or name == "size"
        ):
            args = [_lowered(arg, node) for arg in part.args]
            return nodes.Call(node, _lowered(part.func, node), args, [])
    raise ValueError
