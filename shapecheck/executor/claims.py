"""Check what a rule claims, and what it learned, against real values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from shapecheck.executor.disguise import Disguise, dtype_named
from shapecheck.executor.real import value_range
from shapecheck.tensors.bounds import is_open_to_caller
from shapecheck.tensors.dtypes import DType, Kind
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, Symbol, from_terms, substitute
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

_KINDS = {bool: Kind.BOOL, int: Kind.INTEGER, float: Kind.FLOAT, complex: Kind.COMPLEX}


class WrongClaimError(Exception):
    pass


class Claims:
    """Collects claims as equations. Symbols that the rule made up get values by solving them."""

    def __init__(self, disguise: Disguise, has_empty_operand: bool) -> None:
        self._values = dict(disguise.values)
        self._leads = dict(disguise.leads)
        self._checks_layouts = not disguise.breaks_allowance
        self._checks_bounds = not has_empty_operand
        self._equations: list[tuple[Size, str]] = []
        self._layouts: list[tuple[Tensor, Any, str]] = []

    def add(self, claim: Any, real: Any, what: str) -> None:
        complaint = f"{what} is {_describe(real)}, but the rule says {claim!r}"
        if isinstance(claim, Tensor):
            self._add_tensor(claim, real, complaint)
        elif hasattr(claim, "_fields") and not isinstance(real, tuple):
            for name in claim._fields:
                self.add(getattr(claim, name), getattr(real, name), f"{name} of {what}")
        elif isinstance(claim, tuple | list):
            _expect(isinstance(real, tuple | list), complaint)
            for name in getattr(claim, "_fields", ()):
                _expect(hasattr(real, name), f"{what} has no field {name}")
            self._add_items(claim, real, what, complaint)
        elif isinstance(claim, Poly):
            _expect(isinstance(real, int | np.integer), complaint)
            self._equations.append((claim - int(real), complaint))
        elif isinstance(claim, Unknown):
            kind = _KINDS.get(type(real.item() if isinstance(real, np.generic) else real))
            _expect(
                not claim.is_number or (kind is not None and claim.kind in (None, kind)), complaint
            )
        elif isinstance(claim, DType):
            _expect(_is_dtype(claim, real), complaint)
        elif claim is None or isinstance(claim, int | float | complex | str):
            _expect(not isinstance(real, tuple | list) and np.ndim(real) == 0, complaint)
            _expect(claim == real, complaint)

    def check(self) -> None:
        for key, value in list(scope().known.items()):
            if isinstance(key, Symbol):
                self._equations.append((from_terms({(key,): 1}) - value, f"{key} is not {value}"))
            elif isinstance(key, Lead) and key in self._leads:
                sizes = self._leads[key]
                self._add_dims(value, sizes, f"the leading axes are {sizes}, not {value}")
        self._solve()
        is_unusual = any(is_open_to_caller(s) and value < 2 for s, value in self._values.items())
        if self._checks_layouts and not is_unusual:
            for tensor, real, complaint in self._layouts:
                self._check_layout(tensor, real, complaint)

    def _add_items(self, claims: Sequence[Any], reals: Any, what: str, complaint: str) -> None:
        runs = [place for place, claim in enumerate(claims) if isinstance(claim, Many)]
        if len(runs) == 1:
            (place,) = runs
            count = len(reals) - len(claims) + 1
            _expect(count >= 0, complaint)
            run = [claims[place].element() for _ in range(count)]
            claims = [*claims[:place], *run, *claims[place + 1 :]]
        if len(runs) < 2:
            _expect(len(claims) == len(reals), complaint)
            for place, (claim, real) in enumerate(zip(claims, reals, strict=True)):
                self.add(claim, real, f"item {place} of {what}")

    def _add_tensor(self, claim: Tensor, real: Any, complaint: str) -> None:
        is_array = isinstance(real, np.ndarray | np.generic)
        is_vague = claim.rank is None and claim.dtype.kind is None
        _expect(is_array or isinstance(real, torch.Tensor), complaint)
        _expect(claim.is_numpy == is_array or is_vague, f"{complaint}, is_numpy={claim.is_numpy}")
        _expect(_is_dtype(claim.dtype, real.dtype), complaint)
        self._add_dims(claim.dims, tuple(real.shape), complaint)
        if claim.values is not None and not isinstance(real, np.generic):
            found = value_range(real)
            _expect(claim.values == found, f"{complaint} with values {claim.values}, not {found}")
        if claim.elements is not None:
            _expect(list(claim.elements) == real.tolist(), f"{complaint} holding {claim.elements}")
        if 0 not in real.shape and not claim.layout.assumed:
            self._layouts.append((claim, real, complaint))

    def _add_dims(self, dims: Sequence[Size | Lead], shape: tuple[int, ...], why: str) -> None:
        sizes = [size for size in dims if not isinstance(size, Lead)]
        count = len(shape) - len(sizes)
        if dims and isinstance(dims[0], Lead):
            front = shape[:count]
            _expect(count >= 0 and self._leads.setdefault(dims[0], front) == front, why)
        else:
            _expect(count == 0, why)
        self._equations += [(s - n, why) for s, n in zip(sizes, shape[count:], strict=True)]

    def _solve(self) -> None:
        pending, solved = self._equations, -1
        while solved < len(self._values):
            solved = len(self._values)
            pending = [equation for equation in pending if not self._settle(*equation)]

    def _settle(self, zero: Size, complaint: str) -> bool:
        gap = substitute(zero, self._values.get)
        if isinstance(gap, int):
            _expect(gap == 0, complaint)
            return True
        (monomial, factor), *others = (term for term in gap.terms.items() if term[0])
        if others or len(monomial) > 1 or not isinstance(monomial[0], Symbol):
            return False
        value, remainder = divmod(-gap.terms.get((), 0), factor)
        least = monomial[0].least
        _expect(remainder == 0, complaint)
        _expect(
            least is None or value >= least or not self._checks_bounds,
            f"{complaint}, with a size of at least {least}",
        )
        self._values[monomial[0]] = value
        return True

    def _check_layout(self, claim: Tensor, real: Any, complaint: str) -> None:
        options = claim.layout.options
        if options is None:
            options = Tensor(real.shape, claim.dtype).stride_options
        _expect(not options or any(self._has_strides(real, o) for o in options), complaint)

    def _has_strides(self, real: Any, strides: Sequence[Size]) -> bool:
        values = [substitute(stride, self._values.get) for stride in strides]
        return len(values) == len(real.shape) and all(
            size == 1 or isinstance(claimed, Poly) or claimed == stride
            for size, claimed, stride in zip(real.shape, values, _strides(real), strict=True)
        )


def _expect(holds: bool, complaint: str) -> None:
    if not holds:
        raise WrongClaimError(complaint)


def _is_dtype(claim: DType, real: Any) -> bool:
    dtype = dtype_named(real)
    return (
        claim is dtype
        if claim.exact
        else None in (claim.kind, dtype.kind) or claim.kind is dtype.kind
    )


def _strides(real: Any) -> tuple[int, ...]:
    if isinstance(real, torch.Tensor):
        return tuple(real.stride()) if real.layout is torch.strided else ()
    return tuple(stride // real.itemsize for stride in real.strides)


def _describe(real: Any) -> str:
    if isinstance(real, torch.Tensor | np.ndarray):
        return f"{real.dtype} of shape {tuple(real.shape)} with strides {_strides(real)}"
    if isinstance(real, tuple | list):
        return f"({', '.join(map(_describe, real))})"
    return repr(real)
