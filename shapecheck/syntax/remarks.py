"""The comments and docstrings that lowering keeps, unread, as they may tell of shapes."""

from __future__ import annotations

import re
from typing import Any

_MAY_TELL = re.compile(r",|[A-Z\d ][x\u00d7][A-Z\d ]")
_MAX_DOCSTRING = 8000


def _text(holder: Any) -> str:
    comment = getattr(holder, "comment", None)
    return comment.value if comment is not None and _MAY_TELL.search(comment.value) else ""


def after_line(line: Any) -> str:
    return _text(line.trailing_whitespace)


def after_parameter(parameter: Any) -> str:
    for space in (
        getattr(parameter.comma, "whitespace_after", None),
        parameter.whitespace_after_param,
    ):
        if text := _text(getattr(space, "first_line", None)):
            return text
    return ""


def atop_function(function: Any) -> tuple[str, str]:
    """Its docstring, and the comments between its header and its first statement."""
    block, docstring = function.body, ""
    comments = [_text(getattr(block, "header", None))]
    for line in block.body[:2]:
        comments += map(_text, getattr(line, "leading_lines", ()))
        first = line.body[0] if type(line).__name__ == "SimpleStatementLine" else None
        value: Any = getattr(first, "value", None) if type(first).__name__ == "Expr" else None
        if type(value).__name__ != "SimpleString":
            break
        if not docstring and _MAY_TELL.search(value.value):
            docstring = value.value[:_MAX_DOCSTRING].lstrip("rRuU").strip("'\"")
    return docstring, "\n".join(filter(None, comments))
