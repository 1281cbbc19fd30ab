"""A module that nobody is seen to call is tried as its owner would run it: moved to a GPU."""

from __future__ import annotations

import re

from shapecheck.interpreter.models.devices import move, overrides
from shapecheck.interpreter.objects.moving import lose_places
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import FunctionValue, Instance, Value
from shapecheck.tensors.devices import CALLERS
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_KEPT_ON_THE_CPU = re.compile(r"len|size|shape|idx|index|indices|thw|count|num|cpu", re.IGNORECASE)


def move_to_callers_device(frame: Frame, layer: Instance) -> None:
    if overrides(layer, "to") or overrides(layer, "cuda"):
        lose_places(frame.run, [layer])
    else:
        move(frame, layer, CALLERS)


def place_input(function: FunctionValue, args: list[Value], skip: int) -> None:
    """The first argument of `forward` or of a loss is on that device. Others may be anywhere."""
    node = function.node
    if not args or not (node.name == "forward" or node.name.lower().endswith("loss")):
        return
    if type(args[0]) in (Tensor, Unknown) and not _KEPT_ON_THE_CPU.search(
        node.parameters[skip].name
    ):
        args[0].device = CALLERS
