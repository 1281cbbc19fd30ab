"""The settings that every front end shares."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shapecheck.findings.codes import CODES
from shapecheck.project.files import absolute
from shapecheck.project.patterns import covers
from shapecheck.project.selection import is_selected, matching

DEFAULT_EXCLUDE = (
    ".bzr", ".direnv", ".eggs", ".git", ".hg", ".ipynb_checkpoints", ".mypy_cache", ".nox",
    ".pixi", ".pytest_cache", ".ruff_cache", ".shapecheck_cache", ".svn", ".tox", ".venv",
    "__pycache__", "__pypackages__", "_build", "buck-out", "dist", "node_modules",
    "site-packages", "venv",
)  # fmt: skip


class SettingsError(ValueError):
    """A setting, or a path to check, is wrong."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keys of `[tool.shapecheck]`. Paths and patterns start at `root`."""

    select: Sequence[str] = ("SHP",)
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    per_file_ignores: Mapping[str, Sequence[str]] = field(default_factory=dict)
    exclude: Sequence[str] = DEFAULT_EXCLUDE
    extend_exclude: Sequence[str] = ()
    force_exclude: bool = False
    respect_gitignore: bool = True
    src: Sequence[str] = ()
    python: str | None = None
    baseline: str | None = None
    commands: Sequence[str] = ()
    find_commands: bool = True
    read_data: bool = True
    thorough: bool = False
    jobs: int | None = None
    cache: bool = True
    cache_dir: str = ".shapecheck_cache"
    root: str = "."

    def __post_init__(self) -> None:
        selectors = [self.select, self.extend_select, self.ignore, *self.per_file_ignores.values()]
        for value in (*selectors, self.exclude, self.extend_exclude, self.src, self.commands):
            if isinstance(value, str):
                raise SettingsError(f"expected a list, not the string {value!r}")
        for selector in (selector for group in selectors for selector in group):
            if not matching(selector):
                names = [code.name for code in CODES.values()]
                raise SettingsError(f"unknown code {selector!r}{suggestion(selector, names)}")
        if self.jobs is not None and self.jobs < 1:
            raise SettingsError(f"jobs must be at least 1, not {self.jobs}")


def resolved(settings: Settings, path: str = ".") -> str:
    """The absolute form of a path in the settings, where `~` is the home folder."""
    return absolute(Path(settings.root, os.path.expanduser(path)))  # noqa: PTH111


def reports(settings: Settings, number: str, path: str) -> bool:
    code = CODES[number]
    select = (*settings.select, *settings.extend_select)
    return is_selected(code, select, tuple(settings.ignore)) and not any(
        covers((pattern,), resolved(settings), path)
        for pattern, selectors in settings.per_file_ignores.items()
        if any(code in matching(selector) for selector in selectors)
    )


def suggestion(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean {close!r}?" for close in get_close_matches(word, known, n=1))
