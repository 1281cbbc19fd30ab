"""Where LibCST's own nodes are wanted, sharing whitespace and commas saves much time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import libcst as cst

# Immutable nodes that lowering neither looks at nor locates.
_PUNCTUATION = (
    "AssignEqual Colon Comma Dot EmptyLine LeftCurlyBrace LeftParen LeftSquareBracket Newline "
    "ParenthesizedWhitespace RightCurlyBrace RightParen RightSquareBracket SimpleWhitespace "
    "TrailingWhitespace"
)


@contextmanager
def shared_punctuation() -> Iterator[None]:
    """The parser looks each class up on `libcst` as it builds a node, so it finds these caches.

    That shows to other threads, which is one reason why parsing has a process of its own.
    """
    classes = {name: getattr(cst, name) for name in _PUNCTUATION.split()}
    vars(cst).update({name: cache(cls) for name, cls in classes.items()})
    try:
        yield
    finally:
        vars(cst).update(classes)
