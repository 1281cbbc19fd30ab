"""Python's comparison, identity and membership operators."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable

from shapecheck.interpreter.flow.conditions import across, as_value, negate, settle, truth
from shapecheck.interpreter.objects import (
    calls,
    classes,
    iteration,
    mappings,
    tensor_calls,
    truthiness,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    OPEN,
    Choice,
    ClassValue,
    Condition,
    Derived,
    DictValue,
    External,
    Instance,
    ListValue,
    Value,
    has_runs,
    is_constant,
    is_integer,
    is_number,
    payload_of,
    size_of,
)
from shapecheck.rules import pooled
from shapecheck.rules.metadata import Rank
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.tensors.dtypes import AUTOCAST, Device, DType, dtypes_clash
from shapecheck.tensors.facts import at_most, equal
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

_ORDERINGS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_METHODS = {**_ORDERINGS, "==": "eq", "!=": "ne"}
_NEGATED = {"!=": "==", "is not": "is", "not in": "in"}
MAX_UNDECIDED_PARTS = 8
TENSOR_CLASS = "class of a tensor"


def compare(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    run = frame.run
    left, right = settle(run, left), settle(run, right)
    if type(left) not in CONSTANT_TYPES or type(right) not in CONSTANT_TYPES:
        pooled.note_compared(symbol, left, right)
    if symbol in _METHODS:
        method = f"__{_METHODS[symbol]}__"
        if Tensor in (type(left), type(right)):
            tensor, other = (left, right) if type(left) is Tensor else (right, left)
            if other is None or type(other) is str:
                return Unknown() if tensor.is_numpy else symbol == "!="
            return tensor_calls.special(frame, method, left, right)
        left, right = _known_number(left), _known_number(right)
        if type(left) is Instance and left.cls.lookup(method) is not MISSING:
            return calls.call_method(frame, left, method, right)
    if symbol in _NEGATED:
        return _not(frame, compare(frame, _NEGATED[symbol], left, right))
    if symbol == "in":
        return contains(frame, right, left)
    if type(left) is Choice and not isinstance(right, Unknown):
        return across(run, left, lambda arm: compare(frame, symbol, arm, right))
    if symbol == "is":
        return _is(frame, left, right)
    return _equals(frame, left, right) if symbol == "==" else _order(frame, symbol, left, right)


def _known_number(value: Value) -> Value:
    return value.value if type(value) is NumpyScalar and value.value is not None else value


def _not(frame: Frame, value: Value) -> Value:
    return (
        not value if type(value) is bool else as_value(frame.run, negate(truth(frame.run, value)))
    )


def _are_other_classes(*pair: Value) -> bool:
    """Whether one is the class of a tensor, and the other one of Python's own."""
    is_tensors = any(type(each) is Derived and each.operator == TENSOR_CLASS for each in pair)
    return is_tensors and any(type(each) is ClassValue and each.module is None for each in pair)


def _is(frame: Frame, left: Value, right: Value) -> Value:
    if _are_other_classes(left, right):
        return False
    if left is right and type(left) is not Device:
        return True
    if isinstance(right, Unknown) and not isinstance(left, Unknown):
        left, right = right, left
    if isinstance(left, Unknown):
        is_named = type(left) is External and not left.is_result
        is_object = type(left) is External and left.is_object
        if right is None and (
            left.is_number or is_named or is_object or frame.run.truths.get(left)
        ):
            return False
        if is_named and (type(right) is not External or not right.is_result):
            return frame.run.derive("is", left, right) if isinstance(right, Unknown) else False
        return frame.run.derive("is", left, right)
    if type(left) is type(right) and isinstance(left, Tensor | tuple | Device):
        return Unknown()
    if isinstance(left, int | Poly | str | DType) and bool not in (type(left), type(right)):
        return _equals(frame, left, right)
    return False


def _equals(frame: Frame, left: Value, right: Value) -> Value:
    run = frame.run
    left, right = payload_of(left), payload_of(right)
    if type(left) in CONSTANT_TYPES and type(right) in CONSTANT_TYPES:
        return left == right
    if isinstance(left, DType) and isinstance(right, DType):
        if left.exact and right.exact and not (run.autocast and left in AUTOCAST):
            return left is right
        return False if dtypes_clash(left, right) else Unknown()
    if Device in (type(left), type(right)) or Tensor in (type(left), type(right)):
        return Unknown()
    if left is right or _are_other_classes(left, right):
        return left is right
    if type(left) in CONSTANT_TYPES:
        left, right = right, left
    if (sizes := _as_sizes(left, right)) is not None:
        is_too_low = type(left) is Rank and type(right) is int and right < len(left.of.known_tail)
        answer = False if is_too_low else equal(*sizes)
        return run.derive("==", left, right) if answer is None else answer
    if isinstance(left, Unknown | Poly) or isinstance(right, Unknown | Poly):
        if is_number(left) and not is_number(right) and not isinstance(right, Unknown):
            return False
        return run.derive("==", left, right)
    if isinstance(left, tuple | ListValue) and isinstance(right, tuple | ListValue):
        if isinstance(left, tuple) != isinstance(right, tuple):
            return False
        first, second = iteration.items_of(frame, left), iteration.items_of(frame, right)
        if has_runs(first) or has_runs(second):
            return first == second or run.derive("same items", first, second, Unknown())
        if len(first) != len(second):
            return False
        run.budget.spend(len(first) + 1)
        pairs = zip(first, second, strict=True)
        return all_of(frame, (compare(frame, "==", *pair) for pair in pairs))
    if isinstance(left, Instance) and (left.cls.is_open or OPEN in left.cells):
        return Unknown()
    if type(left) is type(right) is Instance:
        return left.cls.lookup("__dataclass_fields__") is not MISSING and Unknown()
    return type(left) is type(right) and isinstance(left, DictValue | range | slice) and Unknown()


def _as_sizes(left: Value, right: Value) -> tuple[Size, Size] | None:
    if is_integer(left) and is_integer(right):
        first, second = size_of(left), size_of(right)
        return None if first is None or second is None else (first, second)
    return None


def _order(frame: Frame, symbol: str, left: Value, right: Value) -> Value:
    if is_constant(left) and is_constant(right):
        try:
            return getattr(operator, _ORDERINGS[symbol])(left, right)
        except TypeError:
            return Unknown()
    if symbol in (">=", "<"):
        left, right = right, left
    sizes = _as_sizes(left, right)
    answer = None if sizes is None else at_most(*sizes)
    if type(left) is float and math.isinf(left) and is_integer(right):
        answer = left < 0
    elif type(right) is float and math.isinf(right) and is_integer(left):
        answer = right > 0
    result = frame.run.derive("<=", left, right) if answer is None else answer
    return result if symbol in ("<=", ">=") else _not(frame, result)


def all_of(frame: Frame, values: Iterable[Value]) -> Value:
    undecided: list[Condition] = []
    for value in values:
        answer = truthiness.test(frame, Unknown() if isinstance(value, Many) else value)
        if answer is False:
            return False
        if answer is not True:
            undecided.append(answer)
    if len(undecided) > MAX_UNDECIDED_PARTS:
        return Unknown()
    result: Value = True
    for condition in reversed(undecided):
        result = (
            as_value(frame.run, condition) if result is True else Choice(condition, result, False)
        )
    return result


def some_of(frame: Frame, values: Iterable[Value]) -> Value:
    negated = (
        value
        if isinstance(value, Many)
        else as_value(frame.run, negate(truthiness.test(frame, value)))
        for value in values
    )
    return _not(frame, all_of(frame, negated))


def contains(frame: Frame, container: Value, item: Value) -> Value:
    run = frame.run
    if type(container) is Instance:
        if container.cls.lookup("__contains__") is not MISSING:
            return calls.call_method(frame, container, "__contains__", item)
        return Unknown()
    if type(item) is Choice and not isinstance(container, Unknown):
        return across(run, item, lambda arm: contains(frame, container, arm))
    if type(container) is Choice and not isinstance(item, Unknown):
        return across(run, container, lambda arm: contains(frame, arm, item))
    if classes.is_enum(container) and type(item) is Instance and item.cls is container:
        return True
    if type(container) is DictValue:
        return mappings.has_key(frame, container, item)
    if (type(container), type(item)) in ((str, str), (range, int)):
        return item in container
    if isinstance(container, tuple | ListValue):
        items = iteration.items_of(frame, container)
        run.budget.spend(len(items) >> 2)
        if type(item) is str and all(type(other) is str for other in items):
            return item in items
        matches = (
            o if isinstance(o, Many) else o is item or _equals(frame, item, o) for o in items
        )
        return some_of(frame, matches)
    version = run.unknowns.versions.get(container, 0) if isinstance(container, Unknown) else 0
    return run.derive("in", item, container, version)
