"""A flat description of values and all that they reach, the same for states that act the same.

Objects, tensors, unknowns and symbols are described by their contents and numbered as they are
met, so that two like layers, or two batches of unknown length, have one description.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any

from shapecheck.certainty.causes import Loss
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    Bound,
    Cells,
    ClassValue,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Lazy,
    ListValue,
    ModuleValue,
    Native,
    Operator,
    Property,
    Super,
    Unbound,
    Value,
)
from shapecheck.rules.silent.origins import MAX_STEPS_BACK
from shapecheck.tensors.dtypes import Device, DType
from shapecheck.tensors.sizes import Poly, Quotient, Symbol
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Unknown

MAX_DEPTH = 100

_PLAIN = frozenset({int, str, type(None), type(MISSING), DType, Device})
_CODE = frozenset({FunctionValue, Lazy, Native, Property, Unbound})
_WALKED = ("_dims", "layout", "loss", "origin", "reordered_at")
_other_fields = attrgetter(*(name for name in Tensor.__slots__ if name not in _WALKED))


class UnfitError(Exception):
    """The state is too large to describe or copy, or holds something that cannot be."""


def _slots_of(kind: type) -> tuple[str, ...]:
    if any("__dict__" in vars(base) for base in kind.__mro__):
        raise UnfitError
    return tuple(name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))


fields_of: Callable[[type], tuple[str, ...]] = cache(_slots_of)


def is_shared(value: Value) -> bool:
    """Whether a value never changes and holds nothing that does, so that it stands for itself."""
    kind = type(value)
    if kind is External:
        return not value.is_result
    return kind in _PLAIN or isinstance(value, bool | float | range | Enum | ModuleValue)


class Fingerprint:
    def __init__(self, run: Run, limit: int) -> None:
        self.run = run
        self.limit = limit
        self.parts: list[Any] = []
        self.objects: list[Any] = []
        self.numbers: dict[int, int] = {}  # by id
        self.aged: list[Symbol | Lead] = []
        self.fragile: list[Any] = []  # with fields that change off the trail
        self.depth = 0

    def of(self, values: Iterable[Value]) -> tuple[Any, ...]:
        """Describe further values. What was met before is only referred to."""
        start = len(self.parts)
        self._all(values)
        if len(self.aged) > 1:  # of two that are found equal, the older stands for both
            self.parts += sorted(range(len(self.aged)), key=lambda n: self.aged[n].birth)
        return tuple(self.parts[start:])

    def mark(self) -> tuple[int, int]:
        return len(self.objects), len(self.aged)

    def go_back(self, mark: tuple[int, int]) -> None:
        for each in self.objects[mark[0] :]:
            del self.numbers[id(each)]
        del self.objects[mark[0] :], self.aged[mark[1] :]

    def _all(self, values: Iterable[Value]) -> None:
        parts = self.parts
        self.depth += 1
        if len(parts) > self.limit or self.depth > MAX_DEPTH:
            raise UnfitError
        for value in values:
            kind = type(value)
            if kind in _PLAIN:
                parts.append(value)
            elif kind is bool or kind is float:
                parts += (kind, value)
            elif kind is tuple:
                parts += (kind, len(value))
                self._all(value)
            elif (number := self.numbers.get(id(value))) is not None:
                parts += (Fingerprint, number)
            else:
                _DESCRIBERS.get(kind, Fingerprint._other)(self, value)
        self.depth -= 1

    def _number(self, value: Value) -> None:
        self.numbers[id(value)] = len(self.objects)
        self.objects.append(value)
        self.parts.append(type(value))

    def _cells(self, cells: Cells) -> None:
        self._number(cells)
        self.parts.append(len(cells))
        if set(map(type, cells)) <= _PLAIN:
            self.parts.append(tuple(cells))
        else:
            self._all(cells)
        self._all(cells.values())

    def _instance(self, value: Instance) -> None:
        self._number(value)
        self._all((value.cls, value.cells, value.payload))

    def _list(self, value: ListValue) -> None:
        self._number(value)
        self._all((value.is_iterator, value.cells))

    def _dict(self, value: DictValue) -> None:
        self._number(value)
        self._all((value.is_set, value.cells))

    def _class(self, cls: ClassValue) -> None:
        """Its methods are many and seldom change, so a token stands for them."""
        self._number(cls)
        members, kept = tuple(cls.cells.values()), self.run.memory.classes.get(cls)
        if kept is None or kept[0] != members:
            data = [v for v in members if type(v) not in _CODE and type(v) not in CONSTANT_TYPES]
            kept = self.run.memory.classes[cls] = members, object(), data
        self.parts.append(kept[1])
        self._all((*kept[2], *cls.mro[1:]))

    def _function(self, function: FunctionValue) -> None:
        self._code(function)
        if function.cells is not None:
            self._all((function.cells,))

    def _code(self, value: Value) -> None:
        self._number(value)
        self.parts.append(value)

    def _lazy(self, lazy: Lazy) -> None:
        self._code(lazy)
        self._all((lazy.value,))

    def _tensor(self, tensor: Tensor) -> None:
        self._number(tensor)
        tensors, layout = self.run.tensors, tensor.layout
        if tensor in tensors.stand_ins:
            raise UnfitError
        if tensor.values or tensor.elements:
            self.fragile.append(tensor)
        self.parts += _other_fields(tensor)
        self.parts += (_history(tensor.origin), tensor.reordered_at and tensor.reordered_at[:2])
        now = tensors.replaced.get(tensor)
        self._all((tensor._dims, layout.options, layout.assumed, tensor.loss, now))

    def _poly(self, size: Poly) -> None:
        self.parts += (Poly, len(size.terms))
        for term in size.terms.items():
            self._all(term)

    def _symbol(self, symbol: Symbol) -> None:
        self._number(symbol)
        self.aged.append(symbol)
        self._all((*_symbol_fields(symbol), self.run.known.get(symbol)))

    def _lead(self, lead: Lead) -> None:
        self._number(lead)
        self.aged.append(lead)
        self.fragile.append(lead)
        self._all((lead.source, tuple(lead.first_axes.items()), self.run.known.get(lead)))

    def _other(self, value: Value) -> None:
        run, kind = self.run, type(value)
        if is_shared(value):
            self.parts += (kind, value)
        elif isinstance(value, Unknown):
            self._number(value)
            self.fragile.append(value)
            self._all([getattr(value, name) for name in fields_of(kind)])
            self._all((run.truths.get(value), run.narrowed.get(value), *marks_of(run, value)))
        elif isinstance(value, tuple):
            self._led(kind, len(value), *value)
        elif any(
            vars(base).get("__hash__") for base in kind.__mro__[:-1]
        ):  # plain data, such as a path
            self.parts += (kind, value)
        else:
            raise UnfitError

    def _led(self, kind: type, *values: Value) -> None:
        self.parts.append(kind)
        self._all(values)

    def untrailed(self) -> list[Any]:
        """The present state of what a call could change without leaving a trace on the trail."""
        return [
            (each.values, each.elements)
            if type(each) is Tensor
            else len(each.first_axes)
            if type(each) is Lead
            else (each._size, each.tensor, each.from_caller, marks_of(self.run, each))
            for each in self.fragile
        ]


def marks_of(run: Run, value: Unknown) -> tuple[bool, bool, int]:
    unknowns = run.unknowns
    return value in unknowns.tested, value in unknowns.inspections, unknowns.versions.get(value, 0)


def _history(origin: Any) -> tuple[Any, ...]:
    """As much of it as the rules look at."""
    steps: list[Any] = []
    while origin is not None and len(steps) < 3 * MAX_STEPS_BACK:
        steps += (origin.site, origin.operator, origin.keeps_shape)
        origin = origin.source
    return tuple(steps)


_symbol_fields = attrgetter(*(n for n in Symbol.__slots__ if n not in ("birth", "quotients")))

_DESCRIBERS: dict[type, Callable[[Fingerprint, Any], None]] = {
    Cells: Fingerprint._cells,
    Instance: Fingerprint._instance,
    ListValue: Fingerprint._list,
    DictValue: Fingerprint._dict,
    ClassValue: Fingerprint._class,
    FunctionValue: Fingerprint._function,
    Native: Fingerprint._code,
    Property: Fingerprint._code,
    Unbound: Fingerprint._code,
    Lazy: Fingerprint._lazy,
    Tensor: Fingerprint._tensor,
    Poly: Fingerprint._poly,
    Symbol: Fingerprint._symbol,
    Lead: Fingerprint._lead,
    Quotient: lambda self, v: self._led(Quotient, v.numerator, v.denominator),
    Bound: lambda self, v: self._led(Bound, v.function, v.receiver),
    Super: lambda self, v: self._led(Super, v.after, v.receiver),
    Operator: lambda self, v: self._led(Operator, v.name),
    Loss: lambda self, v: self._led(Loss, v.cause, v.detail, v.site, v.is_in_model),
    slice: lambda self, v: self._led(slice, v.start, v.stop, v.step),
    type(...): lambda self, v: self._led(type(...)),
}
