"""What lower packages need of higher ones, since Python's semantics are recursive."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import DictValue, FunctionValue, Keywords, Value
from shapecheck.syntax import nodes


@dataclass(frozen=True, slots=True)
class Evaluator:
    run_function: Callable[[Frame, FunctionValue, list[Value], Keywords], Value]
    execute: Callable[[Frame, list[nodes.Statement]], Value]
    member_of: Callable[[Frame, Value, str], Value]  # of a module or a library
    set_member: Callable[[Frame, Value, str, Value], None]
    load_entry: Callable[[Frame, DictValue, object], None]  # into a registry
