"""What lower packages need of higher ones, since Python's semantics are recursive."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import DictValue, FunctionValue, Keywords, Value
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor


class Watcher(Protocol):
    """Is told what happens to parameters, in a run that is made for a summary."""

    def note_operation(
        self, name: str, args: list[Value], kwargs: Keywords, result: Value
    ) -> None: ...

    def note_copy(self, original: Tensor, copy: Tensor) -> None: ...

    def note_switch(self, target: Value, requires_grad: Value) -> None: ...


@dataclass(frozen=True, slots=True)
class Evaluator:
    run_function: Callable[[Frame, FunctionValue, list[Value], Keywords], Value]
    execute: Callable[[Frame, list[nodes.Statement]], Value]
    member_of: Callable[[Frame, Value, str], Value]  # of a module or a library
    set_member: Callable[[Frame, Value, str, Value], None]
    load_entry: Callable[[Frame, DictValue, object], None]  # into a registry
    watcher: Watcher | None = None
