"""Whether two states are alike: the same shapes and settings, whatever their history."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.remembering.fingerprints import UnfitError
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    Bound,
    Cells,
    Choice,
    DictValue,
    External,
    Instance,
    Lazy,
    ListValue,
    Value,
)
from shapecheck.rules.silent.origins import operator_of
from shapecheck.tensors.dtypes import Device, DType
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, Quotient, Symbol
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

MAX_PARTS = 1_500
MAX_DEPTH = 8
MAX_DESCRIBED = 16  # a container with more members is told by its identity
MAX_CELLS = 20_000

_PLAIN = frozenset({int, str, type(None), type(MISSING), DType, Device, range})
_LEAVES = CONSTANT_TYPES | {Poly, DType, Device}


class Likeness:
    """Describes values. Symbols are numbered as they are met, and large objects only named."""

    def __init__(self, run: Run, sizes: Iterable[Symbol | Lead] = ()) -> None:
        self.run = run
        self.sizes = {size: number for number, size in enumerate(sizes)}
        self.named: list[Value] = []  # whose contents are for a snapshot to compare
        self.described: set[int] = set()  # the ids of the cells that were
        self._parts: list[Any] = []

    def of(self, *values: Value) -> tuple[Any, ...]:
        self._parts = []
        self._all(values, 0)
        return tuple(self._parts)

    def _all(self, values: Iterable[Value], depth: int) -> None:
        parts = self._parts
        if len(parts) > MAX_PARTS or depth > MAX_DEPTH:
            raise UnfitError
        for value in values:
            if isinstance(value, Unknown):
                value = settle(self.run, value)
            if type(value) in _PLAIN:
                parts.append(value)
            else:
                parts.append(type(value))
                self._one(value, depth + 1)

    def _one(self, value: Value, depth: int) -> None:
        kind, parts = type(value), self._parts
        if kind is Tensor:
            self._tensor(self.run.current(value), depth)
        elif kind is Poly:
            self._size(resolve(value))
        elif kind is Lead:
            parts.append(self.sizes.setdefault(value, len(self.sizes)))
        elif kind is bool or kind is float:
            parts.append(value)
        elif isinstance(value, tuple):
            parts.append(len(value))
            self._all(value, depth)
        elif isinstance(value, Unknown):
            self._unknown(value, depth)
        elif kind is Many:
            parts.append(value.conditional)
            self._all((value.element(),), depth)
        elif kind is Bound:
            self._all((value.function, value.receiver), depth)
        elif kind is slice:
            self._all((value.start, value.stop, value.step), depth)
        elif _is_small(value):
            self.described.add(id(value.cells))
            parts += (getattr(value, "cls", None), len(value.cells))
            members = (*value.cells, *value.cells.values(), getattr(value, "payload", None))
            self._all(members, depth)
        else:
            parts.append(id(value))
            self.named.append(value)

    def _tensor(self, tensor: Tensor, depth: int) -> None:
        layout = tensor.layout
        self._parts += (tensor.dtype, tensor.device, tensor.is_numpy, tensor.requires_grad)
        self._parts += (tensor.ends, tensor.elements, tensor.marks, tensor.loss is None)
        self._parts += (operator_of(tensor.origin), tensor.is_registered, layout.assumed)
        self._all((tensor.dims, layout.options), depth - 1)

    def _size(self, size: int | Poly) -> None:
        if isinstance(size, int):
            self._parts.append(size)
            return
        for atoms, coefficient in size.terms.items():
            self._parts += (Poly, coefficient)
            for atom in atoms:
                if isinstance(atom, Quotient):
                    self._size(atom.numerator)
                    self._size(atom.denominator)
                else:
                    number = self.sizes.setdefault(atom, len(self.sizes))
                    self._parts += (number, atom.source, atom.counts)

    def _unknown(self, value: Unknown, depth: int) -> None:
        self._parts += (value.kind, value.from_caller, self.run.truths.get(value))
        if type(value) is Choice:
            self._all((value.yes, value.no), depth)
        elif type(value) is External:
            self._parts.append(value.path)
        elif value._size is not None:
            size = resolve(value._size)
            if isinstance(size, int) or size.symbol is None:
                self._size(size)


def _is_small(value: Value) -> bool:
    """Whether it may be a batch or a record of results, which each round makes anew."""
    if type(value) is ListValue:
        return len(value.items) <= MAX_DESCRIBED
    if type(value) is Instance:
        has_parts = any(type(member) is Instance for member in value.cells.values())
        if has_parts or value.cls.lookup("__call__") is not MISSING:
            return False
    return type(value) in (Instance, DictValue) and len(value.cells) <= MAX_DESCRIBED


class Snapshot:
    """The contents of all that some objects reach."""

    def __init__(self, run: Run, roots: Iterable[Value]) -> None:
        self.contents: dict[int, tuple[Cells, dict[Any, Value]]] = {}  # by id
        self.members: dict[int, Value] = {}  # the tensors and unknowns
        pending = list(roots)
        while pending:
            value = pending.pop()
            kind = type(value)
            if kind is Instance or kind is ListValue or kind is DictValue:
                if id(cells := value.cells) not in self.contents:
                    self.contents[id(cells)] = cells, dict(cells)
                    pending += [each for each in cells.values() if type(each) not in _LEAVES]
                    if kind is Instance and value.payload is not None:
                        pending.append(value.payload)
                    if len(self.contents) > MAX_CELLS:
                        raise UnfitError
            elif kind is tuple:
                pending += [each for each in value if type(each) not in _LEAVES]
            elif kind is Lazy:
                pending.append(value.value)
            elif kind is Bound:
                pending.append(value.receiver)
            elif (kind is Tensor or isinstance(value, Unknown)) and id(value) not in self.members:
                self.members[id(value)] = value
                pending += (value.yes, value.no) if kind is Choice else ()
        self.changed = self._changed_in_place(run)

    def _changed_in_place(self, run: Run) -> dict[Tensor, Tensor]:
        return {old: new for old, new in run.tensors.replaced.items() if id(old) in self.members}

    def differences(self, run: Run) -> Iterable[tuple[Value, Value]]:
        """Each value that has been replaced since, with what has its place now."""
        for cells, then in self.contents.values():
            if cells != then:
                for key in cells | then:
                    old, new = then.get(key, MISSING), cells.get(key, MISSING)
                    if old is not new:
                        yield old, new
        now = self._changed_in_place(run)
        for tensor in now | self.changed:
            old, new = self.changed.get(tensor, tensor), now.get(tensor, tensor)
            if old is not new:
                yield old.copy(), new.copy()
