"""ml_collections' ConfigDict."""

import contextlib
from typing import Any

import _shapecheck
from _attribute_dicts import AttributeDict, merge


class ConfigDict(AttributeDict):
    def __init__(
        self, initial_dictionary: Any = None, type_safe: bool = True, convert_dict: bool = True
    ) -> None:
        entries = dict(initial_dictionary or {})
        dict.update(self, _shapecheck.with_dicts_as(entries, ConfigDict, "skip"))

    def __getitem__(self, key: Any) -> Any:
        first, _, rest = key.partition(".")
        return self[first][rest] if rest else dict.__getitem__(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        first, _, rest = key.partition(".")
        if rest:
            self[first][rest] = value
        elif isinstance(value, int) and isinstance(self.get(key), float):
            dict.__setitem__(self, key, float(value))
        else:
            dict.__setitem__(self, key, _shapecheck.with_dicts_as(value, ConfigDict, "skip"))

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return sorted(dict.keys(self))

    def items(self) -> Any:
        return [(key, self[key]) for key in self]

    def values(self) -> Any:
        return [self[key] for key in self]

    def update(self, *other: Any, **kwargs: Any) -> None:
        merge(self, dict(*other, **kwargs))

    def update_from_flattened_dict(self, flattened_dict: Any) -> None:
        for key, value in flattened_dict.items():
            self[key] = value

    def get_ref(self, key: Any) -> Any:
        return _shapecheck.unknown()

    def lock(self) -> Any:
        return self

    def unlocked(self) -> Any:
        return contextlib.nullcontext(self)

    unlock = lock
    ignore_type = unlocked


FrozenConfigDict = ConfigDict


def create(**kwargs: Any) -> Any:
    return ConfigDict(kwargs)
