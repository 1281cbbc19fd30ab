"""Finds and reads the `[tool.shapecheck]` table that applies to a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from shapecheck.project.files import Sources, absolute, upwards
from shapecheck.project.settings import Settings, SettingsError, suggestion

_ROOT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
_KEYS = [field.name.replace("_", "-") for field in fields(Settings) if field.name != "root"]
_ADDED_TO = ("extend_select", "ignore", "extend_exclude")


class Configuration:
    """Settings by folder: those given or else the nearest table's, with `overrides` on top."""

    def __init__(self, given: Settings | None, overrides: Mapping[str, Any]) -> None:
        self._given = given and _overridden(given, overrides)
        self._overrides = overrides
        self._sources = Sources()
        self._tables: dict[str, Settings | None] = {}
        self._by_folder: dict[str, Settings] = {}

    def of_file(self, path: str) -> Settings:
        return self.of_folder(str(Path(path).parent))

    def of_folder(self, folder: str) -> Settings:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._given or self._nearest(upwards(folder))
        return self._by_folder[folder]

    def _nearest(self, folders: list[str]) -> Settings:
        for folder in folders:
            if folder not in self._tables:
                found = self._has(folder, "pyproject.toml") and _read_pyproject(folder)
                self._tables[folder] = _overridden(found, self._overrides) if found else None
            if settings := self._tables[folder]:
                return settings
        roots = (folder for folder in folders if any(self._has(folder, m) for m in _ROOT_MARKS))
        return _overridden(Settings(root=next(roots, absolute("."))), self._overrides)

    def _has(self, folder: str, name: str) -> bool:
        return bool(self._sources.kind(str(Path(folder, name))))


def read_settings(file: Path) -> Settings:
    """The settings in a named file. One without a `tool` table has them at its top level."""
    document = _parse(file, _read(file))
    return _from_table(file, _own_table(document) or {} if _is_shared(file, document) else document)


def _is_shared(file: Path, document: dict[str, Any]) -> bool:
    return "tool" in document or file.name == "pyproject.toml"


def _read_pyproject(folder: str) -> Settings | None:
    file = Path(folder, "pyproject.toml")
    data = _read(file)
    table = _own_table(_parse(file, data)) if b"shapecheck" in data else None
    return None if table is None else _from_table(file, table)


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}") from error


def _parse(file: Path, data: bytes) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file} is not valid TOML: {error}") from error


def _own_table(document: dict[str, Any]) -> Any:
    tools = document.get("tool")
    return tools.get("shapecheck") if isinstance(tools, dict) else None


def _from_table(file: Path, table: Any) -> Settings:
    if not isinstance(table, dict):
        raise SettingsError(f"{file}: tool.shapecheck must be a table")
    for key in table:
        if key not in _KEYS:
            raise SettingsError(f"{file}: unknown setting {key!r}{suggestion(key, _KEYS)}")
    values = {key.replace("-", "_"): value for key, value in table.items()}
    values.setdefault("per_file_ignores", {})  # msgspec 0.18 cannot fill it in
    try:
        return msgspec.convert({**values, "root": absolute(file.parent)}, Settings)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).partition(" - at `$.")
        where = f"{key.rstrip('`').replace('_', '-')}: " if key else ""
        raise SettingsError(f"{file}: {where}{cause}") from error


def _overridden(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """As in ruff, `select` starts the selection afresh and the other lists add to the table's."""
    if "select" in overrides:
        settings = replace(settings, extend_select=(), ignore=())
    wanted = overrides.get("extend_select", ())
    settings = replace(settings, ignore=[code for code in settings.ignore if code not in wanted])
    added = {key: (*getattr(settings, key), *overrides.get(key, ())) for key in _ADDED_TO}
    return replace(settings, **{**overrides, **added})
