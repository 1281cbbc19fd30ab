"""EasyDict."""

from typing import Any

import _shapecheck
from _attribute_dicts import AttributeDict


class EasyDict(AttributeDict):
    def __init__(self, d: Any = None, **kwargs: Any) -> None:
        self.update(d, **kwargs)

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, _shapecheck.with_dicts_as(value, EasyDict))

    def update(self, e: Any = None, **f: Any) -> None:
        dict.update(self, _shapecheck.with_dicts_as(dict(e or {}, **f), EasyDict))

    @property
    def __dict__(self) -> Any:  # type: ignore[override]
        return self

    def copy(self) -> Any:
        return dict(self)
