"""Which tensors are parameters, and which of those train."""

from __future__ import annotations

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Keywords, Role, Value
from shapecheck.tensors.tensor import Tensor

_OF_LAYERS = ("_shapecheck.parameter", "_shapecheck.parameter_if", "_shapecheck.filters")
_ALL = "all"  # the key of the note that any parameter may have been switched


class Parameters:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.buffers: set[Tensor] = set()
        self._at_first: dict[Tensor, Value] = {}
        self._switched = run.heap.new_cells(Role.CONTENTS)  # on the trail, so branches join

    def trains(self, tensor: Tensor) -> bool | None:
        state = settle(self.run, self._switched.get(tensor, self._at_first.get(tensor)))
        return state if type(state) is bool and _ALL not in self._switched else None

    def note_operation(self, name: str, args: list[Value], kwargs: Keywords, result: Value) -> None:
        if name == "Tensor.requires_grad_" and args:
            self.note_switch(args[0], _requires_grad(args, kwargs))
        elif type(result) is Tensor and result.is_registered:
            self.run.memory.spoiled += 1
            if name == "torch.nn.Buffer":
                self.buffers.add(result)
            elif name == "torch.nn.Parameter" or name in _OF_LAYERS:
                given = [] if name in _OF_LAYERS else args
                self._at_first[result] = _requires_grad(given, kwargs)

    def note_copy(self, original: Tensor, copy: Tensor) -> None:
        if not original.is_registered:
            return
        self.run.memory.spoiled += 1
        self._at_first[copy] = self.trains(original)
        if original in self.buffers:
            self.buffers.add(copy)

    def note_switch(self, target: Value, requires_grad: Value) -> None:
        run = self.run
        run.memory.spoiled += 1
        if type(target) is Tensor and target in self._at_first:
            run.heap.write(self._switched, target, requires_grad)
        elif _may_stand_for_parameter(target) and (
            requires_grad is not True or self._is_any_frozen()
        ):
            run.heap.write(self._switched, _ALL, True)

    def _is_any_frozen(self) -> bool:
        return any(state is not True for state in self._switched.values())


def _requires_grad(args: list[Value], kwargs: Keywords) -> Value:
    return args[1] if len(args) > 1 else kwargs.get("requires_grad", True)


def _may_stand_for_parameter(value: Value) -> bool:
    if type(value) is not Tensor or value.is_registered or value.rank is None:
        return True
    return value.origin is not None and value.origin.operator in _OF_LAYERS
