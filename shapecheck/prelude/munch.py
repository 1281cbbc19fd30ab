"""Munch."""

from typing import Any

import _shapecheck
import yaml
from _attribute_dicts import AttributeDict


class Munch(AttributeDict):
    @classmethod
    def fromDict(cls, d: Any) -> Any:
        return _shapecheck.with_dicts_as(d, cls, "keep", True)

    @classmethod
    def fromYAML(cls, stream: Any) -> Any:
        return cls.fromDict(yaml.safe_load(stream))

    def toDict(self) -> Any:
        return self.to_dict()

    @property
    def __dict__(self) -> Any:  # type: ignore[override]
        return self.to_dict()

    def copy(self) -> Any:
        return self.fromDict(self)


def munchify(x: Any) -> Any:
    return Munch.fromDict(x)


def unmunchify(x: Any) -> Any:
    return _shapecheck.with_dicts_as(x, None)
