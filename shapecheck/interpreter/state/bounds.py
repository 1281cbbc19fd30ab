"""What is learned about symbols lies in their own fields, and on the trail too."""

from __future__ import annotations

from typing import Any

from shapecheck.interpreter.values import Cells, Role, Value


class SymbolFields(Cells):
    """Cells whose keys are a symbol and the name of a field, so that reading one costs nothing."""

    __slots__ = ()

    def __init__(self) -> None:
        self.born, self.role = 0, Role.BOUNDS

    def get(self, key: Any, default: Value = None) -> Value:
        return getattr(*key)

    def __setitem__(self, key: Any, value: Value) -> None:
        setattr(key[0], key[1], value)


def on_either_path(key: Any, left: Value, right: Value) -> Value:
    """A doubt from one path stays, and a bound only as far as both have it."""
    if key[1] == "doubted":
        return left or right
    return None if left is None or right is None else min(left, right)
