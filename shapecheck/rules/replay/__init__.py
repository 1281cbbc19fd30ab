"""Turn a refused call into a concrete example, which real torch can be asked to confirm."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from shapecheck.findings import codes
from shapecheck.findings.codes import Code
from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.replay.examples import Example, UnsuitableError
from shapecheck.rules.replay.expressions import expression
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import BOOL, FLOAT32, INT64, Device, DType, Kind
from shapecheck.tensors.scope import Scope, scope, using
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Unknown

_ABOUT_STRIDES = (codes.VIEW_STRIDES, codes.OVERLAPPING_WRITE)


@dataclass(frozen=True)
class Replay:
    expression: str | None  # rebuilds the operands and makes the call
    example: dict[str, int]  # the values that it gives to named sizes


def replay(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> Replay | None:
    """Call this right after the rules for `name` have refused these arguments, or warned."""
    facts = dict(scope().known)
    code = _objection(name, args, kwargs, facts)
    if code is None:
        return None
    args, kwargs = _with_defaults(name, args, kwargs)
    for example in _examples(args, code):
        try:
            example.settle_quotients([*args, *kwargs.values()])
            values = example.concrete(tuple(args))
            named = {key: example.concrete(value) for key, value in kwargs.items()}
        except UnsuitableError:
            continue
        if _objection(name, values, named, {DType: scope().default_dtype}) is code:
            return Replay(expression(name, values, named), example.named)
    return None


def _objection(
    name: str, args: Sequence[Any], kwargs: dict[str, Any], facts: dict[Any, Any]
) -> Code | None:
    with using(Scope()) as apart:
        apart.known = facts
        try:
            apply_rules(all_rules()[name], args, kwargs)
        except ViolationError as violation:
            return violation.code
    return next((w.code for w in apart.warnings if isinstance(w, ViolationError)), None)


def _examples(args: Sequence[Any], code: Code) -> Iterator[Example]:
    dtypes = (a.dtype for a in args if isinstance(a, Tensor) and a.dtype.kind is Kind.FLOAT)
    usual = next((dtype for dtype in dtypes if dtype.exact), FLOAT32)
    guesses = ([usual], [usual, INT64], [INT64], [usual, BOOL], [BOOL])
    for least, lead_rank, first in itertools.product((2, 7, 32), (1, 0, 2), guesses):
        open_dtypes = itertools.chain(first, itertools.repeat(usual))
        yield Example(least, lead_rank, open_dtypes, keeps_values=code not in _ABOUT_STRIDES)


def _with_defaults(
    name: str, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """An optional argument that played no part in the refusal takes its default."""
    values = list(args)
    parameters = inspect.signature(all_rules()[name][0].check).parameters.values()
    for place, parameter in zip(range(len(values)), parameters, strict=False):
        if parameter.kind is parameter.VAR_POSITIONAL:
            break
        if parameter.default is not parameter.empty and _is_unused(values[place]):
            values[place] = parameter.default
    optional = {p.name for p in parameters if p.default is not p.empty} | {"device"}
    return values, {k: v for k, v in kwargs.items() if k not in optional or not _is_unused(v)}


def _is_unused(value: object) -> bool:
    if isinstance(value, Unknown):
        return value.tensor is None and value.kind is not Kind.INTEGER
    return isinstance(value, Device) or (isinstance(value, DType) and not value.exact)
