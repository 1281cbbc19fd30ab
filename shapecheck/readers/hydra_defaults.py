"""Hydra's defaults lists: which configs are merged, in which order, and into which package."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from shapecheck.certainty.causes import Cause
from shapecheck.readers.errors import ReadError
from shapecheck.readers.hydra_overrides import Override

MAX_CONFIGS = 500

_HEADER = re.compile(r"\s*#\s*@package[: ]\s*(\S+)")
_INTERPOLATION = re.compile(r"\$\{\s*([^}]*?)\s*\}")
_SELF = "_self_"


@dataclass(frozen=True)
class Config:
    content: Any  # whatever the caller merges
    defaults: list[Any]
    package: str | None = None  # from its header


@dataclass(frozen=True)
class Part:
    """A config to merge. It is None for a schema that is not found, which code may register."""

    name: str
    config: Config | None
    package: str


@dataclass(eq=False)
class _Entry:
    group: str  # as written; for a config that is not chosen from a group, its folder
    option: Any  # a name, a list of names, or None
    package: str | None = None
    is_group: bool = True
    is_optional: bool = False
    is_override: bool = False
    folder: str = ""  # of the config that lists it
    outer_package: str = ""
    parts: list[Part | _Entry] = field(default_factory=list)

    @property
    def group_path(self) -> str:
        if self.group.startswith("/"):
            return self.group[1:]
        return "/".join(filter(None, (self.folder, self.group)))

    @property
    def key(self) -> str:
        """What an override calls it."""
        package = self.final_package(None, "")
        is_usual = package == self.group_path.replace("/", ".")
        return self.group_path if is_usual else f"{self.group_path}@{package or '_global_'}"

    def final_package(self, header: str | None, name: str) -> str:
        package = self.package
        if package is None and header is not None and header != "_group_":
            package = f"_global_.{header}"
        if package is None:
            package = self.group.lstrip("/").replace("/", ".")
        package = package.replace("_group_", self.group_path.replace("/", "."))
        parts = f"{self.outer_package}.{package.replace('_name_', name)}".split(".")
        while "_global_" in parts:
            parts = parts[parts.index("_global_") + 1 :]
        return ".".join(part for part in parts if part not in ("", "_here_"))


def package_header(text: str) -> str | None:
    for line in filter(str.strip, text.split("\n")):
        if header := _HEADER.match(line):
            return header[1]
        if not re.match(r"\s*#\s*@", line):
            break
    return None


def refusal(reason: str) -> ReadError:
    return ReadError(reason, cause=Cause.REFUSED_COMMAND)


class Defaults:
    """Lists are read from their ends, since a later config may override an earlier choice."""

    def __init__(self, find: Callable[[str], Config | None], overrides: list[Override]) -> None:
        self.find = find
        self.overrides = overrides
        self.chosen = {o.target: o.value for o in overrides if o.sign in ("", "++")}
        self.deleted = {o.target for o in overrides if o.sign == "~"}
        self.choices: dict[str, Any] = {}
        self.waiting: list[_Entry] = []  # for the choices that their names interpolate
        self.count = 0

    def parts(self, name: str | None) -> list[Part]:
        primary = Config(None, []) if name is None else self.find(name)
        if primary is None:
            raise ReadError(f"Hydra finds no config `{name}`", cause=Cause.MISSING_FILE)
        added = [_Entry(o.key, o.value, o.package) for o in self.overrides if o.sign == "+"]
        folder = (name or "").rpartition("/")[0]
        root = _Entry(folder, name, is_group=False)
        parts = self._expand(root, Part(name or "", primary, ""), added)
        for entry in self.waiting:
            entry.option = _INTERPOLATION.sub(self._choice, entry.option)
            self._load(entry)
        for override in self.overrides:
            is_used = override.target in self.choices or override.key.startswith("hydra/")
            if override.sign == "" and not is_used:
                target = override.target
                if f"{target}@_global_" in self.choices:  # version 1.1 needs no package for this
                    spelt = replace(override, package="_global_")
                    others = [other for other in self.overrides if other is not override]
                    return Defaults(self.find, [*others, spelt]).parts(name)
                raise refusal(f"no defaults list has `{target}`, so Hydra needs `+{target}=...`")
        return list(_flattened(parts))

    def _choice(self, match: re.Match[str]) -> str:
        key = match[1]
        if index := re.fullmatch(r"defaults\.\d+\.(.+)", key):
            key = index[1]
        if type(self.choices.get(key)) is not str:
            raise ReadError(f"`{match[0]}` in a defaults list is not known")
        return str(self.choices[key])

    def _expand(self, entry: _Entry, part: Part, added: list[_Entry]) -> list[Part | _Entry]:
        assert part.config is not None
        name = part.name.rpartition("/")[2]
        own = replace(part, package=entry.final_package(part.config.package, name))
        listed = [own if item == _SELF else _entry(item) for item in part.config.defaults]
        listed += [] if own in listed else [own]
        for inner in listed:
            if type(inner) is _Entry:
                inner.folder, inner.outer_package = entry.group_path, own.package
                if inner.is_override:
                    self.chosen.setdefault(inner.key, inner.option)
        kept = [
            item for item in [*listed, *added] if isinstance(item, Part) or not item.is_override
        ]
        for inner in reversed(kept):
            if type(inner) is _Entry:
                self._choose(inner)
        return kept

    def _choose(self, entry: _Entry) -> None:
        if entry.is_group:
            entry.option = self.chosen.get(entry.key, entry.option)
            if entry.key in self.deleted:
                return
            self.choices.setdefault(entry.key, entry.option)
        if type(entry.option) is str and "${" in entry.option:
            self.waiting.append(entry)
        else:
            self._load(entry)

    def _load(self, entry: _Entry) -> None:
        options = entry.option if isinstance(entry.option, list) else [entry.option]
        loaded = [self._option(entry, option) for option in options[::-1] if option is not None]
        entry.parts = [part for parts in loaded[::-1] for part in parts]

    def _option(self, entry: _Entry, option: object) -> list[Part | _Entry]:
        self.count += 1
        if self.count > MAX_CONFIGS:
            raise ReadError(f"the defaults lists name more than the limit of {MAX_CONFIGS} configs")
        if option == "???":
            raise refusal(f"Hydra needs a choice of `{entry.key}`")
        if not isinstance(option, str | int | float):
            reason = f"the choice of `{entry.key}` is not known"
            raise ReadError(reason, cause=Cause.UNKNOWN_OPTION)
        name = "/".join(filter(None, (entry.group_path, str(option))))
        if (config := self.find(name)) is not None:
            return self._expand(entry, Part(name, config, ""), [])
        if entry.is_optional or name.startswith("hydra/"):
            return []
        if entry.is_group:
            raise ReadError(f"Hydra finds no config `{name}`", cause=Cause.MISSING_FILE)
        return [Part(name, None, entry.final_package(None, ""))]


def _entry(item: Any) -> _Entry:
    if type(item) is str:
        path, has_package, package = item.partition("@")
        folder, slash, name = path.rpartition("/")
        return _Entry(folder or slash, name, package if has_package else None, is_group=False)
    keys = [key for key in item if key != "optional"] if isinstance(item, dict) else []
    if len(keys) != 1 or type(keys[0]) is not str or not keys[0].strip():
        raise ReadError("a defaults list has an item that is not `group: option`")
    *words, target = keys[0].split()
    group, has_package, package = target.partition("@")
    return _Entry(
        group,
        item[keys[0]],
        package if has_package else None,
        is_optional="optional" in words or item.get("optional") is True,
        is_override="override" in words,
    )


def _flattened(parts: list[Part | _Entry]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Part):
            yield part
        else:
            yield from _flattened(part.parts)
