"""addict."""

from typing import Any

import _shapecheck
from _attribute_dicts import AttributeDict, merge


class Dict(AttributeDict):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        for source in (*args, kwargs):
            dict.update(
                self, _shapecheck.with_dicts_as(dict(source or {}), type(self), "keep", True)
            )

    def __getitem__(self, key: Any) -> Any:
        return dict.__getitem__(self, key) if key in self else self.__missing__(key)

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def __missing__(self, key: Any) -> Any:
        """A new part joins its parent when it is first filled."""
        child = type(self)()
        object.__setattr__(child, "_home", (self, key))
        return child

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, value)
        if home := self.__dict__.pop("_home", None):
            home[0][home[1]] = self

    def update(self, *args: Any, **kwargs: Any) -> None:
        merge(self, dict(*args, **kwargs))

    def freeze(self, shouldFreeze: bool = True) -> None:
        pass
