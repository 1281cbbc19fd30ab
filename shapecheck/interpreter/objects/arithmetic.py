"""Python's arithmetic operators."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.flow.joins import any_of
from shapecheck.interpreter.objects import calls, iteration, mappings, tensor_calls, unproven
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.heap import bounded
from shapecheck.interpreter.values import (
    MAX_ITEMS,
    MAX_TEXT,
    MISSING,
    SIZE_ARITHMETIC,
    Choice,
    ClassValue,
    Derived,
    DictValue,
    External,
    Instance,
    Items,
    ListValue,
    Operator,
    Value,
    is_constant,
    is_integer,
)
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.dtypes import ANY_DTYPE, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly, product
from shapecheck.tensors.tensor import Tensor, TorchSize, tensor_behind
from shapecheck.tensors.unknowns import Lead, Many, Number, Unknown

MAX_BITS = 128
MAX_POWER = 4
WIDE_FIELD = re.compile(r"\d{4}|\*|\{[^}]*\{")  # a format that could ask for a huge string

OPERATORS: dict[str, tuple[str, Callable[[Any, Any], Any]]] = {
    "+": ("add", operator.add),
    "-": ("sub", operator.sub),
    "*": ("mul", operator.mul),
    "/": ("truediv", operator.truediv),
    "//": ("floordiv", operator.floordiv),
    "%": ("mod", operator.mod),
    "**": ("pow", operator.pow),
    "@": ("matmul", operator.matmul),
    "&": ("and", operator.and_),
    "|": ("or", operator.or_),
    "^": ("xor", operator.xor),
    "<<": ("lshift", operator.lshift),
    ">>": ("rshift", operator.rshift),
}
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
_NUMBERS = (int, float, bool)


def unary(frame: Frame, symbol: str, operand: Value) -> Value:
    if type(operand) is Tensor:
        return tensor_calls.special(frame, _UNARY[symbol], operand)
    if type(operand) is Instance:
        return calls.call_method(frame, operand, _UNARY[symbol])
    if symbol == "~":
        return ~operand if type(operand) is int else Unknown()
    return binary(frame, "*", -1 if symbol == "-" else 1, operand)


def binary(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    result = _binary(frame, symbol, left, right)
    if type(result) is float or (type(result) is Derived and result.kind is Kind.FLOAT):
        divisions = frame.run.verdicts.divisions
        earlier = divisions.get(id(left)) or divisions.get(id(right))
        if symbol == "/" and is_integer(left) and is_integer(right) and (site := frame.site):
            divisions[id(result)] = result, site
        elif earlier is not None:
            divisions[id(result)] = result, earlier[1]
    return result


def _binary(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        return _numbers(frame, symbol, left, right)
    run = frame.run
    left, right = _usable(frame, left), _usable(frame, right)
    method = OPERATORS[symbol][0]
    if type(left) is Instance and left.cls.lookup(f"__{method}__") is not MISSING:
        return calls.call_method(frame, left, f"__{method}__", right)
    if type(right) is Instance and right.cls.lookup(f"__r{method}__") is not MISSING:
        if isinstance(left, Unknown) and not left.is_number:
            return Unknown(loss=left.loss)  # its own method would come first
        return calls.call_method(frame, right, f"__r{method}__", left)
    if type(left) is Tensor or type(right) is Tensor:
        if type(right) is Tensor and right.is_numpy and _takes_array(frame, symbol, left):
            right = Tensor(run.current(right).dims, ANY_DTYPE, OPAQUE)
        return tensor_calls.special(frame, f"__{method}__", left, right)
    if type(left) is ListValue and type(right) is NumpyScalar and symbol in ("-", "/"):
        return tensor_calls.by_name(frame, f"ndarray.__{method}__", left, right)
    if isinstance(left, int | Poly) and isinstance(right, int | Poly):
        return _sizes(frame, symbol, left, right)
    if symbol == "@" or any(isinstance(side, Unknown) and side.tensor for side in (left, right)):
        sides = [
            tensor_behind(side) if isinstance(side, Unknown) and not side.is_number else side
            for side in (left, right)
        ]
        return unproven.array_like(tensor_calls.special(frame, f"__{method}__", *sides))
    result = _containers(frame, symbol, left, right)
    return run.derive(symbol, left, right) if result is MISSING else result


def _takes_array(frame: Frame, symbol: str, left: Value) -> bool:
    """Whether NumPy computes the result by its own dtypes, and hands it back as a tensor."""
    if type(left) is not Tensor or left.is_numpy or symbol not in ("+", "-", "*", "/"):
        return False
    return frame.run.current(left).dtype.kind is Kind.FLOAT


def in_place(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    left, method = _usable(frame, left), f"__i{OPERATORS[symbol][0]}__"
    if type(left) is Tensor and symbol != "@":
        result = tensor_calls.special(frame, method, left, _usable(frame, right))
        return result if type(result) is Tensor or not left.is_numpy else left
    if type(left) is Instance and left.cls.lookup(method) is not MISSING:
        return calls.call_method(frame, left, method, right)
    if type(left) is Choice and ListValue in (type(left.yes), type(left.no)):
        return paths.split(frame, left, lambda arm: in_place(frame, symbol, arm, right))
    if type(left) is ListValue and symbol in ("+", "*"):
        added = iteration.consume(frame, right) if symbol == "+" else ()
        items = left.items + added if symbol == "+" else repeated(frame, left.items, right)
        frame.run.heap.set_items(left, items)
        return left
    if type(left) is DictValue:
        result = binary(frame, symbol, left, right)
        mappings.replace(frame, left, result)
        return left
    return binary(frame, symbol, left, right)


def _usable(frame: Frame, value: Value) -> Value:
    """The value, less any None that it may be: arithmetic on None could only raise."""
    if not isinstance(value, Unknown):
        return value
    value = settle(frame.run, value)
    if type(value) is Choice and (value.yes is None or value.no is None):
        return _usable(frame, value.no if value.yes is None else value.yes)
    return value


def _numbers(frame: Frame, symbol: str, left: float, right: float) -> Value:
    if symbol in ("**", "<<") and type(left) is not float and abs(right) > MAX_BITS:
        return Number()
    try:
        result = OPERATORS[symbol][1](left, right)
    except ZeroDivisionError:
        return exceptions.python_error(frame, "ZeroDivisionError")
    except (OverflowError, TypeError, ValueError):
        return Unknown()
    if type(result) is complex or (type(result) is int and result.bit_length() > MAX_BITS):
        return Number()
    return result


def _sizes(frame: Frame, symbol: str, left: int | Poly, right: int | Poly) -> Value:
    if symbol in SIZE_ARITHMETIC:
        frame.run.budget.steps -= 1
        return SIZE_ARITHMETIC[symbol](left, right) if right != 0 or symbol in "+-*" else Unknown()
    known_left, known_right = resolve(left), resolve(right)
    if isinstance(known_left, int) and isinstance(known_right, int):
        return _numbers(frame, symbol, known_left, known_right)
    if symbol == "**" and isinstance(known_right, int) and 0 <= known_right <= MAX_POWER:
        return product([left] * known_right)
    if symbol in ("/", "**"):
        return frame.run.derive(symbol, left, right)
    return frame.run.derive("int", left, right, symbol)


def _containers(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    run = frame.run
    if symbol == "*" and isinstance(right, tuple | ListValue | str):
        left, right = right, left
    if type(left) is str:
        return _text(symbol, left, right)
    if symbol == "*" and isinstance(left, tuple | ListValue) and type(right) is not Instance:
        items = repeated(frame, iteration.items_of(frame, left), right)
        return run.heap.new_list(items) if type(left) is ListValue else items
    sequences = [side for side in (left, right) if isinstance(side, tuple | ListValue)]
    if symbol == "+" and sequences and (len(sequences) == 2 or type(sequences[0]) is not ListValue):
        items = bounded(iteration.items_of(frame, left) + iteration.items_of(frame, right))
        if type(sequences[0]) is ListValue:
            return run.heap.new_list(items)
        is_shape = type(left) is TorchSize and all(isinstance(s, int | Poly) for s in items[1:])
        return (
            TorchSize(items)
            if is_shape and all(isinstance(s, int | Poly | Lead) for s in items[:1])
            else items
        )
    if type(left) is DictValue and left.is_set and isinstance(right, tuple):
        right = mappings.new_set(frame, right)  # a view of a dict's values or items
    if type(left) is DictValue and type(right) is DictValue:
        return mappings.combine(frame, symbol, left, right)
    if symbol == "|" and all(_is_type(side) for side in (left, right)):
        return (left, right)
    return MISSING


def _is_type(value: Value) -> bool:
    if type(value) is tuple:
        return all(map(_is_type, value))
    return isinstance(value, ClassValue | Operator) or (
        type(value) is External and not value.is_result
    )


def repeated(frame: Frame, items: Items, times: Value) -> Items:
    times = resolve(times) if isinstance(times, Poly) else times
    if isinstance(times, int) and len(items) * times <= MAX_ITEMS:
        return items * max(times, 0)
    return (Many(any_of(frame.run, items)),) if items else ()


def _text(symbol: str, left: str, right: Value) -> Value:
    limit = MAX_TEXT
    if symbol == "+" and type(right) is str and len(left) + len(right) <= limit:
        return left + right
    if symbol == "*" and type(right) is int and len(left) * right <= limit:
        return left * max(right, 0)
    if symbol == "%" and is_constant(right) and not WIDE_FIELD.search(left):
        try:
            return left % right
        except (TypeError, ValueError, OverflowError):
            pass
    return Unknown()
