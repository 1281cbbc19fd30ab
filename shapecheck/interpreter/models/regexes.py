"""`re` on known strings, for patterns that cannot take long."""

from __future__ import annotations

import re
import warnings
from functools import partial

from shapecheck.interpreter.models.text import from_host
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import OPEN, Instance, Native, Role, Value, is_constant
from shapecheck.interpreter.values.table import CLASSES, NATIVES
from shapecheck.tensors.unknowns import Unknown

MAX_LENGTH = 100
MAX_PATTERN = 2000
MAX_REPEATS = 4
MAX_BRANCHES = 12
FUNCTIONS = ("findall", "fullmatch", "match", "search", "split", "sub")

_REPEATED_GROUP = re.compile(r"\)[*+{]")


def _is_quick(pattern: str) -> bool:
    repeats = sum(map(pattern.count, "*+{"))
    branches = sum(map(pattern.count, "?("))
    return (
        repeats <= MAX_REPEATS and branches <= MAX_BRANCHES and not _REPEATED_GROUP.search(pattern)
    )


def _object(frame: Frame, methods: dict[str, Native]) -> Instance:
    cells = frame.run.heap.new_cells(Role.CONTENTS, {**methods, OPEN: Unknown()})
    return Instance(CLASSES["object"], cells)


def _apply(name: str, frame: Frame, pattern: Value, *args: Value) -> Value:
    longest = max((len(value) for value in args if type(value) is str), default=0)
    if type(pattern) is not str or not is_constant(args) or longest > MAX_LENGTH:
        return Unknown()
    if len(pattern) > MAX_PATTERN or not _is_quick(pattern):
        return Unknown()
    frame.run.budget.spend(longest ** sum(map(pattern.count, "*+{")) >> 10)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = getattr(re, name)(pattern, *args)
    except (re.error, TypeError, ValueError, IndexError, OverflowError):
        return Unknown()
    if isinstance(result, re.Match):
        return _object(
            frame, {n: Native(n, partial(_of_match, result, n)) for n in ("group", "groups")}
        )
    return from_host(frame, result)


def _of_match(match: re.Match[str], name: str, frame: Frame, *args: Value) -> Value:
    try:
        return getattr(match, name)(*args) if is_constant(args) else Unknown()
    except (IndexError, TypeError):
        return Unknown()


def _compile(frame: Frame, pattern: Value) -> Value:
    def bound(name: str) -> Native:
        return Native(name, lambda frame, *args: _apply(name, frame, pattern, *args))

    return _object(frame, {name: bound(name) for name in FUNCTIONS})


NATIVES["re.compile"] = Native("compile", _compile)
for _name in FUNCTIONS:
    NATIVES[f"re.{_name}"] = Native(_name, partial(_apply, _name))
