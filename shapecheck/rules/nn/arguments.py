"""Read the settings of a layer, any of which may be unknown."""

from __future__ import annotations

from collections.abc import Collection

from shapecheck.findings import codes
from shapecheck.rules.require import refuse, require
from shapecheck.tensors.facts import at_most, resolve
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Many, Unknown

# An optional operand. An unknown one may be None, so nothing is checked or learned about it.
MaybeTensor = Tensor | Unknown | None
Setting = Size | None  # None if unknown


def truth(flag: object) -> bool | None:
    return bool(flag) if flag is None or isinstance(flag, int | float | str) else None


def setting(value: object) -> Setting:
    """A value in a place where torch takes nothing but an integer."""
    if isinstance(value, Tensor) and value.rank == 0 and value.values:
        return value.values[0]
    if isinstance(value, Unknown):
        value = value.as_size()
    if isinstance(value, Poly):
        known = resolve(value)
        return known if isinstance(known, int) else value  # keep the name that the user gave it
    return int(value) if isinstance(value, int) else None


def items(value: object) -> tuple[object, ...] | None:
    """The elements of a sequence whose length is known."""
    if isinstance(value, tuple | list) and not any(isinstance(item, Many) for item in value):
        return tuple(value)
    return None


def is_single(value: object) -> bool:
    """Whether the value is surely one number rather than a sequence."""
    return value.is_number if isinstance(value, Unknown) else isinstance(value, int | float | Poly)


def per_axis(value: object, count: int, name: str, least: int | None = None) -> list[Setting]:
    """One integer for each spatial axis, from a number or a sequence."""
    given = (value,) if is_single(value) else items(value)
    if given is None:
        return [None] * count
    if len(given) not in (1, count):
        refuse(codes.INVALID_ARGUMENT, f"{name} has {len(given)} values but needs {count}")
    settings = [setting(item) for item in given]
    if least is not None:
        for item in settings:
            require_at_least(item, least, name)
    return settings * (count // len(settings))


def require_at_least(value: Setting, least: int, name: str) -> None:
    if value is not None and at_most(least, value) is False:
        refuse(codes.INVALID_ARGUMENT, f"{name} is {show_size(value)} but must be at least {least}")


def require_choice(value: object, choices: Collection[str], name: str) -> None:
    require(
        not isinstance(value, str) or value in choices,
        codes.INVALID_ARGUMENT,
        lambda: f"{name} is {value!r} but must be one of {', '.join(map(repr, choices))}",
    )


def tensors_among(*values: object) -> list[Tensor]:
    return [value for value in values if isinstance(value, Tensor)]
