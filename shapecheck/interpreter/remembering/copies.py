"""Copying what a call made, with other objects in the places of those that it was given."""

from __future__ import annotations

from typing import Any

from shapecheck.certainty.causes import Loss
from shapecheck.interpreter.remembering.fingerprints import (
    UnfitError,
    fields_of,
    is_shared,
    marks_of,
)
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    Bound,
    Cells,
    ClassValue,
    Derived,
    DictValue,
    FunctionValue,
    Instance,
    ListValue,
    Native,
    Operator,
    Value,
)
from shapecheck.tensors.dtypes import Device, DType
from shapecheck.tensors.layout import Layout
from shapecheck.tensors.sizes import Poly, Symbol, substitute
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Lead, Unknown

_AS_THEY_ARE = CONSTANT_TYPES | {DType, Device, Loss, Operator}


class Copier:
    """What is not in `copies` must have been made since `epoch` and `birth`."""

    def __init__(self, run: Run, copies: dict[int, Any], epoch: int, birth: int) -> None:
        self.run = run
        self.copies = copies  # by the id of the original
        self.epoch = epoch
        self.birth = birth
        self.tensors: list[tuple[Tensor, Tensor]] = []
        self.aged: list[Symbol | Lead] = []

    def copy(self, value: Value) -> Value:
        kind = type(value)
        if kind in _AS_THEY_ARE:
            return value
        if kind is tuple or kind is TorchSize:
            return kind(map(self.copy, value))
        if (known := self.copies.get(id(value))) is not None:
            return known
        if kind is Tensor:
            return self._tensor(value)
        if kind is Poly:
            return substitute(value, lambda symbol: Poly({(self.copy(symbol),): 1}))
        if kind is Cells:
            return self._cells(value)
        if kind is Instance or kind is ListValue or kind is DictValue or kind is Bound:
            return self._by_fields(value)
        if kind is Symbol or kind is Lead:
            return self._aged(value)
        if is_shared(value) or self._is_old_code(value):
            return value
        if isinstance(value, Unknown):
            return self._unknown(value)
        if isinstance(value, tuple):
            return kind(*map(self.copy, value))
        raise UnfitError

    def _aged(self, old: Symbol | Lead) -> Symbol | Lead:
        if old.birth < self.birth:
            raise UnfitError
        new: Symbol | Lead = object.__new__(type(old))
        for name in fields_of(type(old)):
            setattr(new, name, getattr(old, name))
        self.copies[id(old)] = new
        self.aged.append(new)
        if isinstance(new, Symbol):
            new.quotients = {}
        else:
            new.element, axes = new.new_axis, new.first_axes
            if id(axes) not in self.copies:
                self.copies[id(axes)] = {place: self.copy(size) for place, size in axes.items()}
            new.first_axes = self.copies[id(axes)]
        return new

    def _is_old_code(self, value: Value) -> bool:
        if type(value) is Native:
            return getattr(value.function, "__closure__", True) is None
        if type(value) is FunctionValue:
            return value.scope.cells.born < self.epoch
        return type(value) is ClassValue and value.cells.born < self.epoch

    def _cells(self, cells: Cells) -> Cells:
        if cells.born < self.epoch:
            raise UnfitError
        new = self.copies[id(cells)] = self.run.heap.new_cells(cells.role)
        copy = self.copy
        for key, value in cells.items():
            new[key if type(key) is str else copy(key)] = (
                value if type(value) in _AS_THEY_ARE else copy(value)
            )
        return new

    def _by_fields(self, value: Value) -> Value:
        new = self.copies[id(value)] = object.__new__(type(value))
        for name in fields_of(type(value)):
            setattr(new, name, self.copy(getattr(value, name)))
        return new

    def _tensor(self, tensor: Tensor) -> Tensor:
        if tensor in self.run.tensors.stand_ins:
            raise UnfitError
        new = self.copies[id(tensor)] = object.__new__(Tensor)
        for name in Tensor.__slots__:
            setattr(new, name, getattr(tensor, name))
        new._dims, layout = self.copy(tensor._dims), tensor.layout
        if layout.options:
            new.layout = Layout(self.copy(layout.options), layout.assumed)
        self.tensors.append((tensor, new))
        return new

    def _unknown(self, value: Unknown) -> Unknown:
        unknowns = self.run.unknowns
        if type(value) is Derived and value.operands:
            new = unknowns.derive(value.operator, *self.copy(value.operands), name=value.name)
            self.copies[id(value)] = new
            new._size, new.tensor = self.copy((value._size, value.tensor))
            new.from_caller, new.loss = value.from_caller, value.loss
        else:
            new = self._by_fields(value)
        is_tested, is_inspection, version = marks_of(self.run, value)
        if is_tested:
            unknowns.tested.add(new)
        if is_inspection:
            unknowns.inspections.add(new)
        if version:
            unknowns.versions[new] = version
        return new
