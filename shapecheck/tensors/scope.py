"""The surroundings in which sizes are compared: what has been learned on the current path."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from shapecheck.certainty.assumptions import Assumption
from shapecheck.tensors.devices import DEFAULT_CPU
from shapecheck.tensors.dtypes import FLOAT32, Device, DType
from shapecheck.tensors.sizes import Symbol


class Scope:
    """Straight-line surroundings. The interpreter subclasses this to undo facts after a branch."""

    def __init__(self) -> None:
        self.known: dict[Any, Any] = {}
        self.warnings: list[Exception] = []
        self.presumed = False  # whether the call in progress is one that nobody wrote
        self.refused: frozenset[Assumption] = frozenset()
        self.assumed: set[Assumption] = set()
        self.apart: str | None = None  # a caller's size that is set to differ from the others
        self.ties: list[frozenset[str]] = []  # callers' sizes that some operation needs to agree
        self.input: Any = None  # the first argument of a `forward` that nobody calls

    def assume(self, assumption: Assumption) -> bool:
        """Whether this guess may be made. Ask last, only where it would change the answer."""
        if assumption in self.refused:
            return False
        self.assumed.add(assumption)
        return True

    def learn(self, key: object, value: object) -> None:
        self.known[key] = value

    def bound(self, symbol: Symbol, field: str, value: object) -> None:
        """Learn a symbol's `least`, `whole_axis` or `doubted`."""
        setattr(symbol, field, value)

    @property
    def axes_of_input(self) -> tuple[Any, ...]:
        tensor = getattr(self.input, "tensor", self.input)
        return getattr(tensor, "dims", ()) if getattr(tensor, "rank", None) else ()

    def may_autocast(self) -> bool:
        return True

    def name_of(self, tensor: object) -> str | None:
        """What the user's code calls this operand."""
        return None

    def name_of_size(self, symbol: Symbol) -> str | None:
        """How the user's code could spell a size that it never named."""
        return None

    @property
    def default_dtype(self) -> DType:
        dtype: DType = self.known.get(DType, FLOAT32)
        return dtype

    @property
    def default_device(self) -> Device:
        return DEFAULT_CPU

    @property
    def device_of_new_tensors(self) -> Device:
        return self.default_device

    @property
    def tracks_gradients(self) -> bool:
        """Whether gradients are surely on, and nothing has been frozen."""
        return True

    @property
    def layers_may_have_moved(self) -> bool:
        return False

    def set_default_device(self, device: Device) -> None:
        """Only the interpreter goes on after a call."""

    def stop_tracking_gradients(self) -> None:
        """Only the interpreter goes on after a call."""


_current: ContextVar[Scope] = ContextVar("scope")
scope = _current.get


@contextmanager
def using(surroundings: Scope) -> Iterator[Scope]:
    token = _current.set(surroundings)
    try:
        yield surroundings
    finally:
        _current.reset(token)


def assume(assumption: Assumption) -> bool:
    return scope().assume(assumption)
