"""What git's ignore files hide.

Git asks of each file and folder on its way down whether a pattern matches that entry itself, and
the last such pattern decides. A match of a folder above it says nothing.
"""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH118, PTH123
from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

# pathspec's patterns also match all that lies below a match. With this after both the pattern and
# the path, only the last part of the path can end a match.
_END = "\0"
_LINE = re.compile(r"(!?)((?:\\.|[^\\])*?)(/?) *")


class Rule(NamedTuple):
    folder: str
    matches: Callable[[str], object]
    hides: bool
    folders_only: bool


def read_rules(folder: str, name: str) -> list[Rule]:
    """The rules of one file, the one that decides first."""
    try:
        with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
            lines = [line for line in file.read().split("\n") if line and line[0] != "#"]
    except OSError:
        return []
    return [rule for line in reversed(lines) for rule in _rule(folder, line)]


def _rule(folder: str, line: str) -> Iterator[Rule]:
    from pathspec import GitIgnoreSpec

    parts = _LINE.fullmatch(line)
    if parts and parts[2]:
        body = f"{parts[2]}/*" if parts[2].endswith("/**") else parts[2]
        anchor = "" if "/" in body else "**/"
        with suppress(ValueError, re.error):  # git passes over a malformed pattern too
            for pattern in GitIgnoreSpec.from_lines([anchor + body + _END]).patterns:
                yield Rule(folder, pattern.match_file, not parts[1], bool(parts[3]))


def is_ignored(path: str, is_folder: bool, rules: list[Rule]) -> bool:
    marked = path.replace(os.sep, "/") + _END
    for folder, matches, hides, folders_only in rules:
        if (is_folder or not folders_only) and matches(marked[len(folder) :].lstrip("/")):
            return hides
    return False
