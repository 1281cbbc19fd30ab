"""The errors that Python itself raises, and the handlers that wait for them."""

from __future__ import annotations

from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    ClassValue,
    Value,
)
from shapecheck.interpreter.values.table import NATIVES
from shapecheck.tensors.unknowns import Unknown

SHAPE_ERRORS = frozenset(
    (
        "BaseException Exception RuntimeError ValueError IndexError LookupError TypeError "
        "AssertionError"
    ).split()
)


NEAR_FRAMES = 3


def exception_class(name: str) -> ClassValue:
    found: ClassValue = NATIVES[f"builtins.{name}"]
    return found


def python_error(frame: Frame, name: str) -> Value:
    """Raise where nearby code is ready for it. Elsewhere the fault is likelier ours: unknown."""
    cls = exception_class(name)
    for holder, caught in frame.run.verdicts.handlers:
        if frame.depth - holder.depth <= NEAR_FRAMES and (
            name in caught or (holder is frame and any(base.name in caught for base in cls.mro))
        ):
            raise RaisedError(cls)
    frame.run.verdicts.hazards += 1
    return Unknown()


def is_expected(frame: Frame, raised: str | None = None) -> bool:
    """Whether a handler around the current operation would catch what torch raises."""
    wanted = {base.name for base in exception_class(raised).mro} if raised else SHAPE_ERRORS
    return any(not caught.isdisjoint(wanted) for _, caught in frame.run.verdicts.handlers)
