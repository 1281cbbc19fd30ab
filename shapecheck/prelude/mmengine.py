"""The `Config` of mmengine, and of mmcv before it."""

import json
import os
from pathlib import Path
from typing import Any

import _shapecheck
import yaml
from _attribute_dicts import AttributeDict


class ConfigDict(AttributeDict):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        entries = dict(*args, **kwargs)
        dict.update(self, _shapecheck.with_dicts_as(entries, ConfigDict, "keep", True))

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, _shapecheck.with_dicts_as(value, ConfigDict))

    def update(self, *args: Any, **kwargs: Any) -> None:
        _merge(self, dict(*args, **kwargs))

    def merge(self, other: Any) -> None:
        _merge(self, other)


class Config(ConfigDict):
    def __init__(
        self, cfg_dict: Any = None, cfg_text: Any = None, filename: Any = None, **options: Any
    ) -> None:
        super().__init__(cfg_dict or {})
        object.__setattr__(self, "filename", filename)

    @staticmethod
    def fromfile(filename: Any, *args: Any, **options: Any) -> Any:
        entries = _load(os.fspath(filename))
        return Config(entries, filename=filename) if _shapecheck.is_known(entries) else entries

    def merge_from_dict(self, options: Any, allow_list_keys: bool = True) -> None:
        if not _shapecheck.is_known(len(options)):
            _shapecheck.forget(self)
            return
        for dotted, value in options.items():
            for key in reversed(dotted.split(".")):
                value = {key: value}
            _merge(self, value)

    def dump(self, file: Any = None) -> Any:
        _shapecheck.note_written(file)
        return _shapecheck.unknown()

    @property
    def _cfg_dict(self) -> Any:
        return self


def _load(path: Any) -> Any:
    if not _shapecheck.is_known(path):
        return path
    inherited: Any = ConfigDict()

    def inherit(bases: Any) -> Any:
        for base in [bases] if isinstance(bases, str) else bases:
            dict.update(inherited, _load(str(Path(path).parent / base)))
        return inherited

    if path.endswith(".py"):
        own = _shapecheck.python_config(path, inherit)
    else:
        content = _shapecheck.file_content(path)
        own = json.loads(content) if path.endswith(".json") else yaml.safe_load(content)
        if _shapecheck.is_known(own):
            inherit(own.get("_base_", ()))
    if not _shapecheck.is_known(own):
        return own
    if not _shapecheck.is_known(len(own)) or "read_base" in own:
        return _shapecheck.lost("unread-file", "a config takes its values from an import")
    _merge(inherited, {k: v for k, v in own.items() if k != "_base_" and not k.startswith("__")})
    return inherited


def _merge(target: Any, source: Any) -> None:
    for key, value in source.items():
        is_index = isinstance(target, list)
        key = int(key) if is_index else key
        old = target[key] if is_index else target.get(key)
        if not _shapecheck.is_known(value) or not isinstance(value, dict):
            target[key] = value
        elif value.get("_delete_") or old is None:
            target[key] = {k: v for k, v in value.items() if k != "_delete_" or old is None}
        elif _shapecheck.is_known(old):
            _merge(old, value)
