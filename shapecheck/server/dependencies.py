"""Which changes on disk can alter a document's result."""

# Paths are strings here, as an editor reports every file that a training run writes.
# ruff: noqa: PTH118, PTH120
from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from shapecheck.project.checker import Checker
from shapecheck.project.command_files import has_command_name
from shapecheck.project.discovery import excludes
from shapecheck.project.files import is_within, upwards
from shapecheck.project.settings import Settings, SettingsError, resolved
from shapecheck.reporting.hosted import FileResult


class Change(NamedTuple):
    path: str
    came_or_went: bool = False  # or else only its content changed


class Dependencies:
    """The files that one check read or looked for, and those that hold its settings."""

    def __init__(self, checker: Checker, path: str, result: FileResult) -> None:
        self.paths = {path, *result.consulted, *result.missing}
        self._settings: Settings | None = None
        with suppress(SettingsError):  # which is the result's one finding
            self._settings = checker.settings_for(path)
        if self._settings and self._settings.baseline:
            self.paths.add(resolved(self._settings, self._settings.baseline))
        tables = [os.path.join(folder, "pyproject.toml") for folder in upwards(path)[1:]]
        self.paths.update(filter(os.path.exists, tables))

        self._exact = {os.path.normcase(each) for each in (*self.paths, *tables)}
        seen = {*map(os.path.dirname, self._exact), *map(os.path.normcase, result.present)}
        self._places = {place for each in seen for place in upwards(each)}
        self.paths |= result.present

    def include(self, change: Change) -> bool:
        path = os.path.normcase(change.path)
        if path in self._exact or self._may_hold_commands(change.path):
            return True
        # A folder that is moved is reported without its files, and a folder may have been listed.
        return change.came_or_went and (
            path in self._places or os.path.dirname(path) in self._exact
        )

    def _may_hold_commands(self, path: str) -> bool:
        return (
            self._settings is not None
            and has_command_name(path)
            and is_within(path, resolved(self._settings))
            and not excludes(self._settings, path)
        )
