"""The shell's integer arithmetic."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from shapecheck.readers.shell.state import State
from shapecheck.readers.shell.texts import known, plain, unknown

MAX_EXPRESSION = 200

_VARIABLE = re.compile(r"\$\{#(\w+)\[[@*]\]\}|\$\{(\w+)\}|\$(\w+)|\b([A-Za-z_]\w*)")
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*([-+*/%]?)=(?!=)(.*)", re.DOTALL)
_STEP = re.compile(r"\s*(\+\+|--)?(\w+)(\+\+|--)?\s*")
_TARGET = re.compile(r"(\w+)\s*(?:[-+*/%]?=(?!=)|\+\+|--)|(?:\+\+|--)(\w+)")


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _quotient,
    ast.Mod: lambda left, right: left - right * _quotient(left, right),
    ast.Pow: lambda left, right: left**right if 0 <= right < 64 else None,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def calculate(state: State, expression: str) -> int | None:
    """The value, if it is known. Variables that the expression assigns are changed."""
    if assignment := _ASSIGNMENT.fullmatch(expression):
        name, symbol, rest = assignment.groups()
        value = calculate(state, f"{name}{symbol}({rest})" if symbol else rest)
        state.set(name, unknown(f"${name}") if value is None else plain(str(value)))
        return value
    if (step := _STEP.fullmatch(expression)) and (sign := step[1] or step[3]):
        before = calculate(state, step[2])
        now = calculate(state, f"{step[2]}{sign[0]}=1")
        return now if step[1] else before
    for names in _TARGET.findall(expression):
        state.forget("".join(names))
    try:
        text = _VARIABLE.sub(lambda name: _number(state, name), expression).strip()
        return _value(ast.parse(text, mode="eval").body) if len(text) < MAX_EXPRESSION else None
    except (SyntaxError, ValueError, ArithmeticError, TypeError, KeyError):
        return None


def _number(state: State, name: re.Match[str]) -> str:
    if name[1]:
        items = state.items(name[1])
        return "None" if any(p.is_spread for item in items for p in item) else str(len(items))
    text = known(state.value(name[2] or name[3] or name[4]))
    return f"({text})" if text and re.fullmatch(r"-?\d+", text) else "None"


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int(value)):
            result = value
        case ast.UnaryOp(op=op, operand=operand):
            result = _OPERATORS[type(op)](_value(operand))
        case (
            ast.BinOp(left=left, op=op, right=right)
            | ast.Compare(left=left, ops=[op], comparators=[right])
        ):
            result = _OPERATORS[type(op)](_value(left), _value(right))
        case _:
            raise ValueError
    if abs(result) >= 1 << 63:
        raise OverflowError
    return int(result)
