"""The base of the dicts whose keys are attributes too."""

from typing import Any

import _shapecheck


class AttributeDict(dict[Any, Any]):
    def __getattr__(self, name: str) -> Any:
        if name in self:
            return dict.__getitem__(self, name)
        raise AttributeError(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __delattr__(self, name: str) -> None:
        del self[name]

    def to_dict(self) -> Any:
        return _shapecheck.with_dicts_as(self, None)

    def copy(self) -> Any:
        return type(self)(self)


def merge(target: Any, source: Any) -> None:
    """Dicts under the same key are merged, and any other value replaces the old one."""
    for key, value in source.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            merge(target[key], value)
        else:
            target[key] = value
