"""Halves the time of LibCST's parser, most of which goes into making and validating its nodes.

The parser looks each class up on `libcst` as it builds a node, so it finds what is put there.
That shows to other threads, which is one reason why parsing has a process of its own.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import libcst as cst
from msgspec import defstruct

_REAL: dict[str, Any] = {
    name: cls
    for name, cls in vars(cst).items()
    if isinstance(cls, type) and issubclass(cls, cst.CSTNode) and dataclasses.is_dataclass(cls)
    if cls is not cst.Module
}


def _check_strings(node: Any) -> None:
    right = getattr(node.right, "left", node.right)
    if ("b" in node.left.prefix) != ("b" in right.prefix):
        raise ValueError("bytes beside text")


def _check_handlers(node: Any) -> None:
    if any(handler.type is None for handler in node.handlers[:-1]):
        raise ValueError("a bare `except` before another")


_CHECKS = {"ConcatenatedString": _check_strings, "Try": _check_handlers}  # beyond the grammar's


def _stand_in(name: str, real: Any) -> type:
    fields = [
        (each.name, object, None if each.default is dataclasses.MISSING else each.default)
        for each in dataclasses.fields(real)
    ]
    members = {key: getattr(real, key) for key in ("prefix", "quote") if hasattr(real, key)}
    members |= {"__post_init__": _CHECKS[name]} if name in _CHECKS else {}
    return defstruct(name, fields, namespace=members, gc=False, eq=False)


_STAND_INS = {name: _stand_in(name, real) for name, real in _REAL.items()}


def classes_named(name: str) -> tuple[type, ...]:
    """LibCST's class and its stand-in, or nothing in a release that lacks it."""
    return (_REAL[name], _STAND_INS[name]) if name in _REAL else ()


@contextmanager
def plain_nodes() -> Iterator[None]:
    """Nodes are bare records, which can be lowered but not located."""
    vars(cst).update(_STAND_INS)
    try:
        yield
    finally:
        vars(cst).update(_REAL)


@contextmanager
def unvalidated() -> Iterator[None]:
    """Real nodes, for any text that gave plain ones."""
    base: Any = cst.CSTNode
    validate, base.__post_init__ = base.__post_init__, lambda self: None
    try:
        yield
    finally:
        base.__post_init__ = validate
