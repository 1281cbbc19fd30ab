"""The file patterns of the settings, which work as ruff's do."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH118, PTH119
from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Callable
from functools import cache

from shapecheck.project.files import is_within, upwards


@cache
def matcher(patterns: tuple[str, ...], root: str) -> Callable[[str], bool]:
    """A pattern matches a path's last part, or the whole path from the root."""
    names = [pattern.replace(os.sep, "/").rstrip("/") for pattern in patterns]
    spellings = {spelling for name in names for spelling in (name, name.replace("**/", ""))}
    literal_root = re.sub(r"[*?[]", r"[\g<0>]", root)
    by_name = _any_of([name for name in spellings if "/" not in name])
    by_path = _any_of(
        [os.path.normpath(os.path.join(literal_root, name)) for name in spellings if "/" in name]
    )
    return lambda path: bool(by_name.match(os.path.basename(path)) or by_path.match(path))


def covers(patterns: tuple[str, ...], root: str, path: str) -> bool:
    """Whether a pattern matches the path, or a folder between it and the root."""
    inside = [part for part in upwards(path) if part != root and is_within(part, root)]
    return any(map(matcher(patterns, root), inside or [path]))


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    flags = re.IGNORECASE if os.path.normcase("A") == "a" else re.NOFLAG
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)", flags)
