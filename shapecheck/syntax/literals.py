"""The values of literals, as far as the compact tree can hold them."""

from __future__ import annotations

import ast
import warnings

from shapecheck.syntax.nodes import Constant, Special


def integer(node_id: int, text: str, sign: int = 1) -> Constant | Special:
    try:
        value = sign * int(text, 0)
    except ValueError:  # more digits than Python converts
        return Special(node_id, "int")
    return Constant(node_id, value) if -(2**63) <= value < 2**63 else Special(node_id, "int")


def string(node_id: int, body: str, prefix: str, quote: str) -> Constant | Special:
    if "b" in prefix:
        return Special(node_id, "bytes")
    if "\\" not in body or "r" in prefix:
        return Constant(node_id, body)
    triple = quote[0] * 3
    try:
        with warnings.catch_warnings(action="ignore"):
            value: str = ast.literal_eval(f"{triple}{body} {triple}")[:-1]
        value.encode()  # a lone surrogate cannot be stored
    except (SyntaxError, ValueError):
        return Special(node_id, "str")
    return Constant(node_id, value)
