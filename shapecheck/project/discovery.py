"""Finds the files under the paths that the user named."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH110, PTH112, PTH113, PTH118, PTH123
from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from shapecheck.project.configuration import Configuration
from shapecheck.project.files import absolute, is_within, upwards
from shapecheck.project.patterns import covers, matcher
from shapecheck.project.settings import Settings, SettingsError, resolved

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SUFFIXES = (".py", ".ipynb")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")

_Ignores = list[tuple[str, "GitIgnoreSpec"]]  # each with its folder, nearest first


def discover(paths: Iterable[str | os.PathLike[str]], configuration: Configuration) -> list[str]:
    """Each file once, in order. A folder that cannot be listed is given too, to be reported."""
    found: set[str] = set()
    for given in paths:
        path = absolute(given)
        if os.path.isdir(path):
            settings = configuration.of_folder(path)
            if not (settings.force_exclude and excludes(settings, path)):
                found.update(_walk(path, configuration, _inherited_ignores(path, settings)))
        elif not os.path.lexists(path):
            raise SettingsError(f"no such file or folder: {os.fspath(given)}")
        elif not (
            (settings := configuration.of_file(path)).force_exclude and excludes(settings, path)
        ):
            found.add(path)
    by_target: dict[str, str] = {}
    for path in sorted(found):
        target = os.path.realpath(path)
        if target == path or target not in by_target:
            by_target[target] = path
    return sorted(by_target.values())


def excludes(settings: Settings, path: str) -> bool:
    return covers(_exclusions(settings), resolved(settings), path)


def _exclusions(settings: Settings) -> tuple[str, ...]:
    return (*settings.exclude, *settings.extend_exclude)


def _walk(top: str, configuration: Configuration, inherited: _Ignores) -> Iterator[str]:
    pending = [(top, inherited)]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            yield folder
            continue
        if folder != top and any(mark in entries for mark in _ENVIRONMENT_MARKS):
            continue
        settings = configuration.of_folder(folder)
        is_excluded = matcher(_exclusions(settings), resolved(settings))
        if ".git" in entries:
            ignores = _read_ignores(folder, ".git/info/exclude")
        if ".gitignore" in entries:
            ignores = _read_ignores(folder, ".gitignore") + ignores
        for entry in entries.values():
            path, is_folder = entry.path, entry.is_dir(follow_symlinks=False)
            if not (is_folder or (path.lower().endswith(_SUFFIXES) and os.path.isfile(path))):
                continue
            if is_excluded(path):
                continue
            if settings.respect_gitignore and _is_ignored(path, is_folder, ignores):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                yield path


def _inherited_ignores(folder: str, settings: Settings) -> _Ignores:
    """The patterns from above a folder, but for those that would hide what the user named."""
    folders = upwards(folder)
    repositories = (each for each in folders if os.path.exists(os.path.join(each, ".git")))
    top = next(repositories, resolved(settings))
    ignores: _Ignores = []
    for above in folders[1:]:
        if is_within(above, top):
            for name in (".gitignore", ".git/info/exclude"):
                ignores += _read_ignores(above, name, sparing=folder)
    return ignores


def _read_ignores(folder: str, name: str, sparing: str | None = None) -> _Ignores:
    try:
        with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
            lines = [line for line in file.read().splitlines() if line and line[0] != "#"]
    except OSError:
        return []
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    usable: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # git passes over a malformed pattern too
            alone = GitIgnoreSpec.from_lines([line])
            if not (sparing and _is_ignored(sparing, True, [(folder, alone)])):
                usable += alone.patterns
    return [(folder, GitIgnoreSpec(usable))]


def _is_ignored(path: str, is_folder: bool, ignores: _Ignores) -> bool:
    for folder, patterns in ignores:
        relative = path[len(folder) :].lstrip(os.sep) + ("/" if is_folder else "")
        if (verdict := patterns.check_file(relative).include) is not None:
            return verdict
    return False
