"""Apply an operator's rules to a call, in whichever form it is spelt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import require_castable, require_storable
from shapecheck.rules.placement import place
from shapecheck.rules.registry import Form, Rule
from shapecheck.rules.require import ViolationError, require
from shapecheck.rules.signatures import Guesses, MisfitError, signature_of
from shapecheck.tensors.devices import CALLERS_IF_TENSOR
from shapecheck.tensors.dtypes import dtypes_clash
from shapecheck.tensors.facts import note_axis
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, tensor_behind, unknown_tensor
from shapecheck.tensors.unknowns import UndecidedError, Unknown


@dataclass(slots=True)
class Outcome:
    result: Any
    decided: bool = True
    changed: Sequence[tuple[Tensor, Tensor]] = ()  # each operand that was altered, and its new self
    proven: Sequence[Unknown] = ()  # the unknown arguments that have to be tensors
    misplaced: ViolationError | None = None  # it is refused for its devices, though shapes fit


def apply_rules(rules: Sequence[Rule], args: Sequence[Any], kwargs: dict[str, Any]) -> Outcome:
    """Raises ViolationError if torch refuses the call."""
    out = None
    if "out" in kwargs and signature_of(rules[0].check).extra_keywords is None:
        out = kwargs["out"]
        kwargs = {name: value for name, value in kwargs.items() if name != "out"}
    try:
        chosen, values, named, guesses = _choose(rules, args, kwargs)
    except (MisfitError, UndecidedError):
        outcome = undecided(rules, args)
    else:
        try:
            outcome = _finish(chosen, chosen.check(*values, **named), values)
        except UndecidedError:
            outcome = undecided([chosen], values)
        if guesses:
            outcome.proven = [value for value, is_tensor in guesses if is_tensor]
        if isinstance(out, Tensor) and outcome.decided and isinstance(outcome.result, Tensor):
            _require_out_dtype(chosen, outcome.result, out)
    if outcome.proven:
        args = [_as_proven(arg, outcome.proven) for arg in args]
    result, outcome.misplaced = place(rules[0], args, kwargs, outcome.result)
    if rules[0].form in (Form.CALL, Form.ATTRIBUTE) and not outcome.changed:
        outcome.result = result
    return outcome if out is None else _write_out(outcome, out)


def _as_proven(value: Any, proven: Sequence[Unknown]) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_as_proven(item, proven) for item in value)
    is_open = any(value is each for each in proven) and value.device is CALLERS_IF_TENSOR
    return tensor_behind(value) if is_open else value


def _choose(
    rules: Sequence[Rule], args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[Rule, list[Any], dict[str, Any], Guesses]:
    """The first overload that fits, unless it fits by guessing and a later one might fit too."""
    found = None
    for candidate in rules:
        if found is not None and signature_of(candidate.check).only_refuses:
            continue
        guesses = Guesses()
        try:
            values, named = signature_of(candidate.check).bind(args, kwargs, guesses)
        except MisfitError:
            continue
        if found is not None:
            raise UndecidedError
        found = candidate, values, named, guesses
        if all(args and value is args[0] for value, _ in guesses):
            break
    if found is None:
        raise MisfitError
    return found


def _finish(chosen: Rule, result: Any, values: Sequence[Any]) -> Outcome:
    if isinstance(result, Tensor):
        for size in result.dims:
            if type(size) is Poly:
                note_axis(size)
        if chosen.form in (Form.IN_PLACE, Form.MUTATING) and values:
            target = values[0]
            if not isinstance(target, Tensor):
                raise UndecidedError
            if chosen.form is Form.MUTATING:
                return Outcome(target, changed=[(target, result)])
            if result is not target:
                require_storable(result, target)
            return _overwritten(target, decided=True)
    return Outcome(result)


def _overwritten(target: Tensor, decided: bool) -> Outcome:
    changed = [(target, target.new(layout=target.layout))] if target.has_contents else []
    return Outcome(target, decided, changed)


def undecided(rules: Sequence[Rule], args: Sequence[Any]) -> Outcome:
    target = args[0] if args else None
    if isinstance(target, Tensor):
        if rules[0].form is Form.IN_PLACE:
            return _overwritten(target, decided=False)
        if rules[0].form is Form.MUTATING:
            return Outcome(target, decided=False, changed=[(target, unknown_tensor())])
    is_tensor = all(signature_of(rule.check).returns_tensor for rule in rules)
    return Outcome(unknown_tensor() if is_tensor else Unknown(), decided=False)


def _require_out_dtype(chosen: Rule, result: Tensor, out: Tensor) -> None:
    if chosen.out == "castable":
        require_castable(result.dtype, out)
    elif chosen.out == "exact":
        require(
            not dtypes_clash(result.dtype, out.dtype),
            codes.DTYPE_MISMATCH,
            lambda: f"the result is {result.dtype} but out={out.name} is {out.dtype}",
        )


def _write_out(outcome: Outcome, out: Any) -> Outcome:
    """`out=` is resized to the result. Only one that had the right shape keeps its strides."""
    targets = out if isinstance(out, tuple | list) else [out]
    results = outcome.result if isinstance(outcome.result, tuple) else [outcome.result]
    changed = []
    for number, target in enumerate(targets):
        if isinstance(target, Tensor):
            result = results[number] if len(results) == len(targets) else None
            dims = (result if isinstance(result, Tensor) else unknown_tensor()).dims
            layout = target.layout if target.dims == dims else OPAQUE
            changed.append((target, target.new(dims, layout=layout)))
    if isinstance(out, Tensor):
        return Outcome(out, outcome.decided, changed)
    return Outcome(Unknown(), decided=False, changed=changed)
