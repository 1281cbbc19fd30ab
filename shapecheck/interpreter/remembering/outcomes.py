"""What a call returned or stored, made anew for a like call."""

from __future__ import annotations

from copy import copy
from typing import Any

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.remembering.fingerprints import UnfitError
from shapecheck.interpreter.state.history import AT_IMPORT
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    Bound,
    Choice,
    Condition,
    Derived,
    DictValue,
    External,
    FunctionValue,
    Instance,
    ListValue,
    Value,
)
from shapecheck.rules.metadata import Rank
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import Layout
from shapecheck.tensors.sizes import Poly, Size, Symbol, next_birth, substitute
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Lead, Many, Number, Unknown

MAX_OBJECTS = 400
ANY_EPOCH = AT_IMPORT  # for copies of a copy, whose old parts are all among those kept


class Renewal:
    """Objects made since `epoch` and symbols made since `birth` are copied, and others kept."""

    def __init__(
        self, run: Run, epoch: int, birth: int, kept: dict[int, Value], sizes: dict[Any, Any]
    ) -> None:
        self.run = run
        self.epoch = epoch
        self.birth = birth
        self.kept = kept  # by id, what stands for itself
        self.sizes = sizes  # for each symbol or lead, the one in its place
        self.copies: dict[int, tuple[Value, Value]] = {}
        self.limit: float = MAX_OBJECTS

    def of(self, value: Value) -> Value:
        kind = type(value)
        if kind in CONSTANT_TYPES or id(value) in self.kept:
            return value
        if kind is Poly:
            return substitute(resolve(value), self._symbol)
        if kind is tuple or kind is TorchSize:
            return kind(map(self.of, value))
        if kind is Lead:
            return self._in_place_of(value)
        if id(value) not in self.copies:
            if len(self.copies) > self.limit:
                raise UnfitError
            self.copies[id(value)] = value, self._object(value)
        return self.copies[id(value)][1]

    def _symbol(self, old: Symbol) -> Size | None:
        new = self._in_place_of(old)
        return None if new is old else Poly({(new,): 1})

    def _in_place_of(self, old: Symbol | Lead) -> Any:
        if old not in self.sizes and old.birth > self.birth:
            self.sizes[old] = _successor(old)
        return self.sizes.get(old, old)

    def _object(self, value: Value) -> Value:
        kind = type(value)
        if kind is Tensor:
            return self._tensor(self.run.current(value))
        if isinstance(value, Unknown):
            settled = settle(self.run, value)
            return self._unknown(value) if settled is value else self.of(settled)
        if kind is Many:
            return self._many(value)
        if kind is Bound:
            return Bound(self.of(value.function), self.of(value.receiver))
        if kind is FunctionValue:
            if value.scope.cells.born >= self.epoch:
                raise UnfitError
            self.kept[id(value)] = value
        if kind in (Instance, ListValue, DictValue):
            if value.cells.born < self.epoch:
                self.kept[id(value)] = value
                return value
            new = copy(value)
            new.cells = self.run.heap.new_cells(value.cells.role)
            self.copies[id(value)] = value, new
            new.cells.update((key, self.of(member)) for key, member in value.cells.items())
            if kind is Instance:
                new.payload = self.of(value.payload)
            return new
        return value

    def _tensor(self, tensor: Tensor) -> Tensor:
        tensors = self.run.tensors
        if tensor in tensors.stand_ins:
            raise UnfitError
        new = tensor.placed(tensor.device, tensor.requires_grad)
        new._dims, new.marks = self.of(tensor.dims), tensor.marks
        if tensor.layout.options:
            new.layout = Layout(self.of(tensor.layout.options), tensor.layout.assumed)
        tensors.ranged += [new] if new.values else []
        tensors.listed += [new] if new.elements else []
        return new

    def _unknown(self, value: Unknown) -> Unknown:
        if type(value) is External and not value.is_result:
            return value
        if type(value) is Choice:
            subject = Unknown(from_caller=value.condition.subject.from_caller)
            subject.loss = value.condition.subject.loss
            return Choice(Condition(subject), self.of(value.yes), self.of(value.no))
        if type(value) is Derived or type(value) is Rank:
            new = Number(value.kind) if value.is_number else Unknown()
            new.name, new.loss, new.from_caller = value.name, value.loss, value.from_caller
        else:
            new = copy(value)
        new._size, new.tensor = self.of(value._size), self.of(value.tensor)
        if value in self.run.unknowns.inspections:
            self.run.unknowns.inspections.add(new)
        return new

    def _many(self, many: Many) -> Many:
        """Each element is a copy of one, with its own sizes where the run's elements have them."""
        birth = next_birth()
        sample = many.element()
        own: dict[Any, Any] = {}
        Renewal(self.run, self.epoch, birth, self.kept, own).of(sample)
        element = self.of(sample)
        varying = [self.sizes[size] for size in own if size.birth > birth and size in self.sizes]
        kept = self.kept

        def fresh() -> Value:
            sizes = {size: _successor(size) for size in varying}
            renewal = Renewal(self.run, ANY_EPOCH, next_birth(), kept, sizes)
            renewal.limit = float("inf")
            return renewal.of(element)

        return Many(fresh, many.conditional)


def _successor(old: Symbol | Lead) -> Symbol | Lead:
    if isinstance(old, Lead):
        return Lead(old.source)
    new = copy(old)
    new.birth, new.quotients = next_birth(), {}
    return new
