"""Where the constants of a Python config are written."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator

from shapecheck.findings.analysis import Place
from shapecheck.readers.documents import Keys, Leaf


def settings_in(text: str, path: str) -> dict[Keys, Leaf]:
    """The constants that top-level assignments give, by the name and then the keys within it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    lines = text.split("\n")
    settings = {}
    for statement in body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                for keys, node in _constants(value, (name,)):
                    before = lines[node.lineno - 1].encode()[: node.col_offset].decode()
                    length = max((node.end_col_offset or 0) - node.col_offset, 1)
                    place = Place(path, node.lineno, len(before) + 1, length)
                    settings[keys] = Leaf(node.value, place)
    return settings


def _constants(node: ast.expr, keys: Keys) -> Iterator[tuple[Keys, ast.Constant]]:
    parts: list[tuple[object, ast.expr]] = []
    match node:
        case ast.Constant():
            yield keys, node
        case ast.List(elts=items) | ast.Tuple(elts=items):
            parts += enumerate(items)
        case ast.Dict():
            pairs = zip(node.keys, node.values, strict=True)
            parts += ((key.value, item) for key, item in pairs if isinstance(key, ast.Constant))
        case ast.Call(keywords=keywords):
            parts += ((keyword.arg, keyword.value) for keyword in keywords)
    for key, part in parts:
        yield from _constants(part, (*keys, key))
