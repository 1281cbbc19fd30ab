"""Composing a Hydra config from its files, its stored schemas and its overrides."""

# ruff: noqa: PTH118, PTH120
from __future__ import annotations

import os

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs import documents, nodes, omegaconf, resolution
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, OPEN, DictValue, Instance, ListValue, Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers.documents import Leaf, plain
from shapecheck.readers.errors import ReadError
from shapecheck.readers.hydra_defaults import Config, Defaults, Part, package_header, refusal
from shapecheck.readers.hydra_overrides import Open, Override
from shapecheck.readers.interpolations import Call, Element
from shapecheck.readers.texts import read_text
from shapecheck.readers.yaml_documents import Dialect, parse_yaml
from shapecheck.tensors.unknowns import Unknown

_STORE = "hydra.store/"


@native("_shapecheck.store_config")
def _store_config(frame: Frame, name: Value, node: Value, group: Value, package: Value) -> None:
    if type(name) is str and all(part is None or type(part) is str for part in (group, package)):
        path = "/".join(filter(None, (group, name.removesuffix(".yaml"))))
        frame.run.imports.library[_STORE + path] = node, package


class Composer:
    """Its methods raise `ReadError`, with a whole sentence for a reason."""

    def __init__(self, frame: Frame, folders: list[str]) -> None:
        self.frame = frame
        self.folders = folders

    def compose(self, name: str | None, overrides: list[Override], may_be_old: bool) -> Instance:
        frame = self.frame
        self._extend_search(name)
        choosing = [override for override in overrides if self._chooses_group(override)]
        defaults = Defaults(self.find, choosing)
        parts = defaults.parts(name)
        config = self._merged(parts)
        if may_be_old and any(part.config and part.config.package == "_group_" for part in parts):
            # Before version 1.1, the groups won over the primary config.
            _blur_differences(
                frame, config, self._merged(sorted(parts, key=lambda p: p.name != name))
            )
        for override in overrides:
            if override not in choosing:
                self._apply(config, override)
        choices = {key: option for key, option in defaults.choices.items() if type(option) is str}
        omegaconf.update(frame, config, "hydra.runtime.choices", {**choices, OPEN: Unknown()})
        return config

    def find(self, name: str) -> Config | None:
        run = self.frame.run
        stem = name.removesuffix(".yaml")
        for folder in self.folders:
            file = stem if stem.endswith(".yml") else f"{stem}.yaml"  # as Hydra once allowed
            path = os.path.normpath(os.path.join(folder, file))
            if run.loader.kind(path) == "file":
                return self._read(path)
        if (entry := run.imports.library.get(_STORE + stem)) is None:
            return None
        node = nodes.wrapped(self.frame, entry[0])
        if not nodes.is_mapping(node):
            return Config(node, [], entry[1])
        listed = nodes.table_of(self.frame, node).cells.pop("defaults", ())
        defaults = _from_heap(resolution.plain(self.frame, listed, False, False))
        return Config(node, defaults if isinstance(defaults, list) else [], entry[1])

    def _read(self, path: str) -> Config:
        try:
            text = locations.read_path(self.frame.run, path, read_text)
            document = documents.parsed(parse_yaml, text, path, Dialect.OMEGACONF)
        except ReadError as error:
            line = f":{error.line}" if error.line else ""
            reason = f"{locations.shown(self.frame.run, path)}{line} {error.reason}"
            raise type(error)(reason, cause=error.cause) from error
        if not isinstance(document, dict):
            return Config({} if type(document) is Leaf else document, [], package_header(text))
        listed = plain(document.get("defaults", []))
        content = {key: item for key, item in document.items() if key != "defaults"}
        return Config(content, listed if isinstance(listed, list) else [], package_header(text))

    def _extend_search(self, name: str | None) -> None:
        """Packages on `hydra.searchpath` are looked for as folders, and never imported."""
        primary = self.find(name) if name else None
        content = primary and primary.content
        settings = plain(content.get("hydra", {})) if isinstance(content, dict) else None
        entries = settings.get("searchpath") if isinstance(settings, dict) else None
        run = self.frame.run
        starts = [os.path.dirname(run.entry.path), *locations.working_folders(run)]
        for entry in entries if isinstance(entries, list) else ():
            scheme, _, place = str(entry).rpartition("://")
            place = place.replace(".", os.sep) if scheme == "pkg" else place
            self.folders += (os.path.join(start, place) for start in starts)

    def _chooses_group(self, override: Override) -> bool:
        run, key = self.frame.run, override.key
        return not isinstance(override.value, dict) and (
            key.startswith("hydra/")
            or any(
                run.loader.kind(os.path.normpath(os.path.join(f, key))) == "folder"
                for f in self.folders
            )
            or any(name.startswith(f"{_STORE}{key}/") for name in run.imports.library)
        )

    def _merged(self, parts: list[Part]) -> Instance:
        frame = self.frame
        config = nodes.new_node(frame)
        for part in parts:
            keys = part.package.split(".") if part.package else []
            if part.config is None:
                detail = f"Hydra finds no config `{part.name}`"
                content: Value = {OPEN: locations.lost(frame, Cause.MISSING_FILE, detail)}
            else:
                content = {} if part.config.content is None else part.config.content
            nodes.merge_into(frame, config, nodes.wrapped(frame, nodes.nested(keys, content)))
        return config

    def _apply(self, config: Instance, override: Override) -> None:
        frame, key = self.frame, override.key
        if "/" in key or override.package is not None:
            raise refusal(f"Hydra finds no config group `{key}`")
        *outer, last = key.split(".")
        owner = resolution.select(frame, config, tuple(outer))
        old = nodes.stored(frame, owner, last) if nodes.is_node(owner) else MISSING
        if override.sign == "~":
            if nodes.is_mapping(owner):
                nodes.store(frame, owner, last, MISSING)
            elif nodes.is_node(owner):
                omegaconf.update(frame, config, ".".join(outer), Unknown())
            return
        is_free = (
            isinstance(owner, Unknown) or key.startswith("hydra.") or _is_free(config, frame, outer)
        )
        if override.sign == "" and old is MISSING and not is_free:
            raise refusal(f"the config has no `{key}`, so Hydra needs `+{key}=...`")
        is_set = type(old) is Leaf and old.value not in (None, nodes.MANDATORY)
        if override.sign == "+" and is_set and not isinstance(override.value, dict | list):
            raise refusal(f"the config has `{key}` already, so Hydra needs `++{key}=...`")
        omegaconf.update(frame, config, key, self._document(override.value, override))

    def _document(self, value: Element, override: Override) -> Value:
        if isinstance(value, list):
            return [self._document(item, override) for item in value]
        if isinstance(value, dict):
            return {key: self._document(item, override) for key, item in value.items()}
        if isinstance(value, Open | Call):
            reason = getattr(value, "reason", f"`{override.key}` is not known")
            return locations.lost(self.frame, Cause.UNKNOWN_OPTION, reason)
        # The command's own integers have been given already, word by word.
        return Leaf(value, None if type(override.value) is int else override.place)


def _is_free(config: Instance, frame: Frame, keys: list[str]) -> bool:
    """Whether new keys are welcome: in a schema's dict, or in place of a value that is not set."""
    node: Value = config
    for key in keys:
        if not nodes.is_node(node):
            break
        if nodes.declared_of(node, key).required.kind == "dict":
            return True
        node = nodes.stored(frame, node, key)
    return node is not MISSING and not nodes.is_node(node)


def _from_heap(value: Value) -> object:
    if type(value) is ListValue:
        return list(map(_from_heap, value.items))
    if type(value) is DictValue:
        return {key: _from_heap(item) for key, item in value.cells.items()}
    return value


def _blur_differences(frame: Frame, config: Instance, other: Instance) -> None:
    cells = nodes.table_of(frame, config).cells
    for key, held in cells.items():
        rival = nodes.stored(frame, other, key)
        if nodes.is_mapping(held) and nodes.is_mapping(rival):
            _blur_differences(frame, held, rival)
            continue
        sides = [
            _from_heap(resolution.plain(frame, nodes.written(s), False, False))
            for s in (held, rival)
        ]
        if sides[0] != sides[1]:
            detail = f"`{nodes.name_of(config, key)}` depends on the version of Hydra"
            cells[key] = locations.lost(frame, Cause.UNKNOWN_OPTION, detail)
