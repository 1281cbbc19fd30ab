"""Context variables, as one thread sees them."""

from typing import Any

import _shapecheck


class ContextVar:
    def __init__(self, name: str, **options: Any) -> None:
        self.name = name
        self._value = _shapecheck.unknown()  # code that is not followed may have set it

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def get(self, default: Any = None) -> Any:
        return self._value

    def set(self, value: Any) -> Any:
        token, self._value = _Token(self._value), value
        return token

    def reset(self, token: Any) -> None:
        self._value = token.old_value


class _Token:
    def __init__(self, old_value: Any) -> None:
        self.old_value = old_value
