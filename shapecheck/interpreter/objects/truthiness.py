"""Testing a value, as `if` does."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import (
    has_own_truth,
    truth,
)
from shapecheck.interpreter.objects import (
    calls,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Condition,
    Instance,
    Value,
)


def test(frame: Frame, value: Value) -> bool | Condition:
    if value is True or value is False:
        return value
    if type(value) is Instance and has_own_truth(value):
        method = "__len__" if value.cls.lookup("__bool__") is MISSING else "__bool__"
        value = calls.call_method(frame, value, method)
    elif type(value) is Instance and type(value.payload) in (int, str):
        return bool(value.payload)  # a member of an enum that mixes these in
    return truth(frame.run, value)
