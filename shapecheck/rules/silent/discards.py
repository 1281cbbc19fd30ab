"""A method that is called for its effect on a tensor, although it only returns a new one."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from shapecheck.findings import codes
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.tensor import Tensor

_MOVING = frozenset("cuda to type type_as".split())
_CASTING = frozenset("bfloat16 bool double float half int long".split())
_SHAPING = frozenset(
    "expand expand_as flatten permute repeat reshape squeeze t transpose unsqueeze view".split()
)
_FILLING = frozenset(
    "clamp index_add index_fill masked_fill masked_scatter scatter scatter_add".split()
)
RETURNING = _MOVING | _CASTING | _SHAPING | _FILLING


class Effect(NamedTuple):
    """The failures that the lost result may lead to, by the start of their codes."""

    site: Hashable
    codes: tuple[str, ...]


class DiscardedError(ViolationError):
    def __init__(self, variable: str, method: str, site: Hashable) -> None:
        message = (
            f"`{method}` returns a new tensor, which is thrown away: `{variable}` stays as it is"
        )
        advice = f"write `{variable} = {variable}.{method}(...)`"
        super().__init__(codes.DISCARDED_RESULT, message, advice)
        shapes = tuple(f"SHP{group}" for group in "123457") if method in _SHAPING else ()
        self.effect = Effect(site, ("SHP60", "SHP303") if method in _MOVING | _CASTING else shapes)


def changes_nothing(method: str, old: Tensor, new: Tensor) -> bool:
    if method in _MOVING or method in _CASTING:
        is_there = method in _CASTING or (old.device is new.device and old.device.kind is not None)
        return is_there and old.dtype is new.dtype
    is_reordered = method in ("permute", "t", "transpose")
    return method in _SHAPING and not is_reordered and old.dims == new.dims
