"""Choose concrete sizes, ranks and dtypes for whatever a call leaves open."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from shapecheck.tensors.dtypes import COMPLEX64, FLOAT32, INT64, DType, Kind
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.layout import CONTIGUOUS, layout_of
from shapecheck.tensors.sizes import Poly, Quotient, Size, Symbol, substitute, symbols_in, terms_of
from shapecheck.tensors.tensor import Tensor, resolve_dims
from shapecheck.tensors.unknowns import Lead, Unknown

_OF_KIND = {Kind.INTEGER: INT64, Kind.FLOAT: FLOAT32, Kind.COMPLEX: COMPLEX64}


class UnsuitableError(Exception):
    """These values make some axis empty or negative."""


@dataclass
class Example:
    """Hands out distinct values, from `least` upwards, as symbols are met."""

    least: int
    lead_rank: int
    open_dtypes: Iterator[DType]
    keeps_values: bool
    named: dict[str, int] = field(default_factory=dict)
    _values: dict[Symbol, int] = field(default_factory=dict)
    _leads: dict[Lead, tuple[int, ...]] = field(default_factory=dict)
    _count: int = 0

    def settle_quotients(self, value: Any) -> None:
        """Give values first to the symbols that are divided, so that the divisions come out."""
        if isinstance(value, Tensor):
            self.settle_quotients(value.dims)
        elif isinstance(value, tuple | list):
            for item in value:
                self.settle_quotients(item)
        elif isinstance(value, Poly):
            size = resolve(value)
            if any(isinstance(atom, Quotient) for atoms in terms_of(size) for atom in atoms):
                self._evaluate(size, 1)

    def concrete(self, value: Any) -> Any:
        if isinstance(value, Tensor):
            return self._tensor(value)
        if isinstance(value, Poly):
            return self._size(value)
        if isinstance(value, slice):
            return slice(*self.concrete((value.start, value.stop, value.step)))
        if isinstance(value, tuple | list):
            return (list if isinstance(value, list) else tuple)(self._items(value))
        if isinstance(value, Unknown):
            if value.tensor is not None and not value.is_number:
                return self._tensor(value.tensor)
            if value.kind is Kind.FLOAT:
                return 0.5
            if value.is_number or value.from_caller:
                return self._size(value.as_size())
        return value

    def _items(self, values: tuple[Any, ...] | list[Any]) -> Iterator[Any]:
        for value in values:
            for item in resolve_dims((value,)) if isinstance(value, Lead) else (value,):
                if isinstance(item, Lead):
                    if item not in self._leads:
                        self._leads[item] = tuple(self._next() for _ in range(self.lead_rank))
                    yield from self._leads[item]
                else:
                    yield self.concrete(item)

    def _tensor(self, tensor: Tensor) -> Tensor:
        shape = tuple(self._items(tensor.dims))
        if sum(size < 1 for size in shape) > tensor.dims.count(0):
            raise UnsuitableError
        dtype = tensor.dtype
        if not dtype.exact:
            dtype = next(self.open_dtypes) if dtype.kind is None else _OF_KIND[dtype.kind]
        if tensor.ends is not None and self.keeps_values:
            return Tensor(shape, dtype, CONTIGUOUS, tensor.ends, tensor.is_numpy)
        options = tensor.layout.options
        layout = layout_of(shape, self.concrete(options[0])) if options else CONTIGUOUS
        return Tensor(shape, dtype, layout, is_numpy=tensor.is_numpy)

    def _size(self, size: Size) -> int:
        value = self._evaluate(resolve(size), 1)
        for part in sorted(symbols_in(size), key=lambda part: part.birth):
            if part.name is not None:
                self.named[part.name] = self._evaluate(resolve(Poly({(part,): 1})), 1)
        return value

    def _evaluate(self, size: Size, multiple: int) -> int:
        """Symbols met for the first time inside a quotient become multiples of its divisor."""
        atoms = [atom for monomial in terms_of(size) for atom in monomial]
        for atom in sorted(atoms, key=lambda atom: -atom.birth):
            if isinstance(atom, Quotient):
                self._evaluate(atom.numerator, multiple * abs(self._evaluate(atom.denominator, 1)))
        for atom in atoms:
            if isinstance(atom, Symbol) and atom not in self._values:
                drawn = self._next() * max(multiple, 1)
                self._values[atom] = min(drawn, atom.most or drawn)
        value = substitute(size, self._values.get)
        if not isinstance(value, int):
            raise UnsuitableError
        return value

    def _next(self) -> int:
        self._count += 1
        return self.least + self._count - 1
