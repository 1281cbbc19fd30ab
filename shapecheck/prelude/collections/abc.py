"""The methods that the abstract containers give to their subclasses."""

from typing import Any


class Mapping:
    __getitem__: Any
    __iter__: Any

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def keys(self) -> Any:
        return list(self)

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        return [(key, self[key]) for key in self]


class MutableMapping(Mapping):
    __setitem__: Any
    __delitem__: Any

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        for key, value in dict(other, **kwargs).items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        self[key] = self.get(key, default)
        return self[key]

    def pop(self, key: Any, default: Any = None) -> Any:
        value = self.get(key, default)
        del self[key]
        return value


class Sequence:
    __getitem__: Any
    __len__: Any

    def __iter__(self) -> Any:
        return (self[index] for index in range(len(self)))

    def __contains__(self, item: Any) -> bool:
        return item in list(self)

    def __reversed__(self) -> Any:
        return reversed(list(self))
