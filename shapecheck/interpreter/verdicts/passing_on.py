"""Whether an `except` block lets an error about shapes end the program after all."""

from __future__ import annotations

import re

from shapecheck.interpreter.values import queries
from shapecheck.syntax import nodes

# What a handler looks for in an error when it recovers from the machine's faults alone.
_ABOUT_THE_MACHINE = re.compile(
    r"memory|(?<![a-z])oom(?![a-z])|cudnn|cublas|nccl|cuda error|time.?out|timed out|connection",
    re.IGNORECASE,
)
_EXITS = frozenset({"exit", "_exit", "quit"})


def passes_on(handler: nodes.Handler) -> bool:
    return _ends_program(handler.body) is True


def _ends_program(block: list[nodes.Statement]) -> bool | None:
    """None if the block runs to its end."""
    for statement in block:
        match statement:
            case nodes.Raise():
                return True
            case nodes.Evaluate(value=nodes.Call() as call) if queries.last_name(call) in _EXITS:
                return True
            case nodes.Return() | nodes.Jump():
                return False
            case nodes.If(test=test, body=body, orelse=orelse):
                holds = _holds_for_shapes(test)
                arms = [body, orelse] if holds is None else [body if holds else orelse]
                endings = set(map(_ends_program, arms))
                if False in endings or endings == {True}:
                    return False not in endings
            case _ if any(
                type(s) in (nodes.Return, nodes.Jump) for s in queries.statements_in([statement])
            ):
                return False
    return None


def _holds_for_shapes(test: nodes.Expression) -> bool | None:
    match test:
        case nodes.Unary(operator="not", operand=operand):
            holds = _holds_for_shapes(operand)
            return None if holds is None else not holds
        case nodes.Boolean(operator=operator, left=left, right=right):
            sides, decisive = {_holds_for_shapes(left), _holds_for_shapes(right)}, operator == "or"
            return decisive if decisive in sides else None if None in sides else not decisive
        case nodes.Compare(left=nodes.Constant(value=str(text)), comparisons=[(operator, _)]):
            if operator in ("in", "not in") and _ABOUT_THE_MACHINE.search(text):
                return operator == "not in"
        case nodes.Call(args=args):
            words = [
                queries.last_name(test),
                *(getattr(a, "value", None) for a in args),
                *map(queries.last_name, args),
            ]
            if any(type(word) is str and _ABOUT_THE_MACHINE.search(word) for word in words):
                return False
    return None


def only_shows(handler: nodes.Handler, body: list[nodes.Statement]) -> bool:
    """Whether it prints the traceback of an error that has ended a whole training loop."""
    names = {queries.last_name(n) for n in queries.walk(handler.body) if type(n) is nodes.Call}
    loops = (statement for statement in body if isinstance(statement, nodes.For | nodes.While))
    return (
        not names.isdisjoint(("print_exc", "format_exc", "exception"))
        and _ends_program(handler.body) is None
        and any(queries.last_name(node) == "backward" for node in queries.walk(list(loops)))
    )
