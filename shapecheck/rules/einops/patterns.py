"""The pattern language of einops. A pattern that einops refuses raises ViolationError."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

from shapecheck.findings import codes
from shapecheck.rules.einsum import ELLIPSIS
from shapecheck.rules.require import refuse
from shapecheck.tensors.unknowns import UndecidedError

MAX_DIGITS = 18
MAX_LENGTH = 2000

_TOKEN = re.compile(r"(?:\w|\.\.\.)+|[^ ]", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Anonymous:
    """An axis written as its length. No two are the same axis."""

    length: int

    def __str__(self) -> str:
        return str(self.length)


Axis = str | Anonymous
Group = tuple[Axis, ...]
Side = tuple[Group | str, ...]  # a str is the ellipsis, outside parentheses


@dataclass(frozen=True)
class Pattern:
    text: str
    left: Side
    right: Side
    inputs: Group  # the elementary axes of each side, in order
    outputs: Group


@lru_cache(maxsize=1024)
def parse_pattern(text: str) -> Pattern:
    left, right = (parse_side(side, text) for side in split_at_arrow(text))
    pattern = Pattern(text, left, right, axes_in(left), axes_in(right))
    if "_" in pattern.inputs + pattern.outputs:
        refuse_pattern(text, "`_` is not a valid name for an axis")
    for side in (left, right):
        require_distinct(side, text)
    if ELLIPSIS in pattern.inputs and ELLIPSIS not in left:
        refuse_pattern(text, "`...` stands in parentheses on its left side")
    if ELLIPSIS in pattern.outputs and ELLIPSIS not in left:
        refuse_pattern(text, "`...` stands only on its right side")
    return pattern


def split_at_arrow(text: str) -> tuple[str, str]:
    left, arrow, right = text.partition("->")
    if not arrow or "->" in right:
        refuse_pattern(text, "it must hold `->` exactly once")
    return left, right


def parse_side(side: str, text: str) -> Side:
    """Axes may repeat here, and may be named `_`. `text` is the whole pattern, for messages."""
    # einops uses the one-character ellipsis internally, and takes it with erratic results.
    if "…" in side or len(side) > MAX_LENGTH:
        raise UndecidedError
    if side.count(ELLIPSIS) > 1:
        refuse_pattern(text, "one of its sides holds `...` twice")
    items: list[Group | str] = []
    group: list[Axis] | None = None
    for token in _TOKEN.findall(side):
        if token == "(":
            if group is not None:
                refuse_pattern(text, "its parentheses are nested")
            group = []
        elif token == ")":
            if group is None:
                refuse_pattern(text, "its parentheses are not balanced")
            items.append(tuple(group))
            group = None
        elif group is not None:
            group += _parse_axis(token, text)
        else:
            items.append(ELLIPSIS if token == ELLIPSIS else _parse_axis(token, text))
    if group is not None:
        refuse_pattern(text, "its parentheses are not balanced")
    return tuple(items)


@lru_cache(maxsize=1024)
def parse_packing(text: str) -> tuple[str, ...]:
    """The names in a pattern of `pack` or `unpack`, with an ellipsis for its `*`."""
    names = text.split()
    if "*" not in names or len(set(names)) < len(names):
        refuse_pattern(text, "it must hold `*` and each name exactly once")
    for name in names:
        if name != "*" and not _is_name(name):
            refuse_pattern(text, f"{name!r} is not a valid name for an axis")
    return tuple(ELLIPSIS if name == "*" else name for name in names)


def axes_in(side: Side) -> Group:
    return tuple(axis for item in side for axis in ((item,) if isinstance(item, str) else item))


def require_distinct(side: Side, text: str) -> None:
    for axis, count in Counter(axes_in(side)).items():
        if count > 1 and axis != "_":
            refuse_pattern(text, f"`{axis}` stands twice on one side")


def show_group(group: Group) -> str:
    return str(group[0]) if len(group) == 1 else f"({' '.join(map(str, group))})" if group else "1"


def refuse_pattern(text: str, reason: str, help: str | None = None) -> NoReturn:
    refuse(codes.EINOPS_PATTERN, f"the pattern {text!r} cannot be applied: {reason}", help)


def _parse_axis(token: str, text: str) -> Group:
    """An axis of length 1 is no axis at all."""
    if token in (ELLIPSIS, "_") or _is_name(token):
        return (token,)
    if token.isdecimal() and len(token) > MAX_DIGITS:
        raise UndecidedError
    if not token.isdecimal() or int(token) == 0:
        refuse_pattern(text, f"{token!r} is not a valid name or length for an axis")
    return (Anonymous(int(token)),) if int(token) > 1 else ()


def _is_name(token: str) -> bool:
    return token.isidentifier() and token[0] != "_" and token[-1] != "_"
