"""python-box. A box with settings of its own is unknown."""

import json
from typing import Any

import _shapecheck
import yaml
from _attribute_dicts import AttributeDict, merge


class Box(AttributeDict):
    def __init__(self, source: Any = (), /, **kwargs: Any) -> None:
        self.update(source, **kwargs)
        if any("box" in key for key in kwargs):
            _shapecheck.forget(self)

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, _shapecheck.with_dicts_as(value, Box))

    def update(self, source: Any = (), /, **kwargs: Any) -> None:
        dict.update(self, _shapecheck.with_dicts_as(dict(source, **kwargs), Box))

    def merge_update(self, source: Any = (), /, **kwargs: Any) -> None:
        merge(self, dict(source, **kwargs))

    @classmethod
    def from_yaml(cls, yaml_string: Any = None, filename: Any = None) -> Any:
        text = _shapecheck.file_content(filename) if filename else yaml_string
        return cls(yaml.load(text, _shapecheck.unknown()))  # with ruamel, if that is installed

    @classmethod
    def from_json(cls, json_string: Any = None, filename: Any = None) -> Any:
        return cls(json.loads(_shapecheck.file_content(filename) if filename else json_string))


ConfigBox = Box
