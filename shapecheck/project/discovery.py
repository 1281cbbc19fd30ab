"""Finds the files under the paths that the user named."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH110, PTH112, PTH113, PTH118
from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise

from shapecheck.project.configuration import Configuration
from shapecheck.project.files import absolute, is_within, upwards
from shapecheck.project.ignores import Rule, is_ignored, read_rules
from shapecheck.project.patterns import covers, matcher
from shapecheck.project.settings import Settings, SettingsError, resolved

_SUFFIXES = (".py", ".ipynb")
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_ANY_FILE = "\1.py"  # a name that only a wildcard matches
_JUNCTION = 0xA0000003  # stat.IO_REPARSE_TAG_MOUNT_POINT, which only Windows has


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
    return covers(exclusions(settings), resolved(settings), path)


def exclusions(settings: Settings) -> tuple[str, ...]:
    return (*settings.exclude, *settings.extend_exclude)


def _walk(top: str, configuration: Configuration, inherited: list[Rule]) -> Iterator[str]:
    pending = [(top, inherited)]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            yield folder
            continue
        if folder != top and any(mark in entries for mark in ENVIRONMENT_MARKS):
            continue
        settings = configuration.of_folder(folder)
        is_excluded = matcher(exclusions(settings), resolved(settings))
        if ".git" in entries:
            ignores = read_rules(folder, ".git/info/exclude")
        if ".gitignore" in entries:
            ignores = read_rules(folder, ".gitignore") + ignores
        for entry in entries.values():
            path, is_folder = entry.path, is_real_folder(entry)
            if not (is_folder or (path.lower().endswith(_SUFFIXES) and os.path.isfile(path))):
                continue
            if is_excluded(path):
                continue
            if settings.respect_gitignore and is_ignored(path, is_folder, ignores):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                yield path


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    """Windows counts a junction as a folder, though it is a link and may lead in a circle."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    status = entry.stat(follow_symlinks=False) if sys.platform == "win32" else None
    return getattr(status, "st_reparse_tag", 0) != _JUNCTION


def _inherited_ignores(folder: str, settings: Settings) -> list[Rule]:
    """The rules from above a folder, unless they would hide what the user named."""
    folders = upwards(folder)
    repositories = (each for each in folders if os.path.exists(os.path.join(each, ".git")))
    top = next(repositories, resolved(settings))
    rules: list[Rule] = []
    for above, below in pairwise(each for each in reversed(folders) if is_within(each, top)):
        rules = read_rules(above, ".gitignore") + read_rules(above, ".git/info/exclude") + rules
        if is_ignored(below, True, rules):
            return []
    return [] if is_ignored(os.path.join(folder, _ANY_FILE), False, rules) else rules
