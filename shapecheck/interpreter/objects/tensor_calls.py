"""Handing calls to the rules, and taking their results back. No operator is known by name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecheck.certainty import assumptions, conventions
from shapecheck.certainty.causes import Cause
from shapecheck.findings.analysis import Site
from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import calls, iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MISSING,
    OPEN,
    Bound,
    Choice,
    ClassValue,
    Condition,
    Derived,
    DictValue,
    External,
    Instance,
    Keywords,
    ListValue,
    Operator,
    Value,
)
from shapecheck.interpreter.verdicts import failures, losses, marking, misplacing, objectives
from shapecheck.rules import pooled
from shapecheck.rules.apply import Outcome, apply_rules, undecided
from shapecheck.rules.conversions import MAY_RETURN_INPUT
from shapecheck.rules.registry import Form, Rule, all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.rules.silent import FORESEEN, WATCHED, foresee, watch
from shapecheck.rules.silent.marking import STARTING_MARKS
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS, for_tensor
from shapecheck.tensors.dtypes import ANY_FLOAT, AUTOCAST, Device, DType, Kind, MemoryFormat
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, TorchSize, resolve_dims, tensor_behind, unknown_tensor
from shapecheck.tensors.unknowns import Many, Record, Unknown
from shapecheck.tensors.whereabouts import whereabouts

MAX_NESTING = 8

_AS_THEY_ARE = CONSTANT_TYPES | {Poly, DType, Device, MemoryFormat, range}
_HOST_CLASSES = {"float": float, "int": int, "bool": bool}


class Origin(NamedTuple):
    """Where a tensor got its shape or dtype, and by which operator."""

    site: Site
    operator: str
    source: Origin | None = None  # of the operand that it was made from
    keeps_shape: bool = False  # only the dtype changed here


def attribute_of(frame: Frame, tensor: Tensor, name: str) -> Value:
    full = f"ndarray.{name}" if tensor.is_numpy else f"Tensor.{name}"
    rules = all_rules().get(full)
    if name == "backward":
        objectives.note_objective(frame, [frame.run.current(tensor)], trains=True)
    if rules is None or full in frame.run.imports.replaced_methods:
        pooled.note_unknown_use(tensor, name)
        frame.run.tensors.forget_elements()  # the method may write, as NumPy's `sort` does
        return External(f"{'numpy' if tensor.is_numpy else 'torch'}.{full}", is_result=True)
    if rules[0].form is Form.ATTRIBUTE:
        value = apply(frame, full, rules, [tensor], {})
        return _or_none(value) if name == "grad" and type(value) is Tensor else value
    return Bound(Operator(full, rules), tensor)


def _or_none(tensor: Tensor) -> Choice:
    choice = Choice(Condition(Unknown()), tensor, None)
    choice.tensor = tensor
    return choice


def store_attribute(frame: Frame, tensor: Tensor, name: str, value: Value) -> None:
    if name == "requires_grad":
        switch_gradient(frame, tensor, value)
    if name in ("data", "shape", "dtype"):
        value = lower(frame, value)
        is_tensor = name == "data" and type(value) is Tensor
        replacement = value.copy() if is_tensor else unknown_tensor()
        pooled.spoil(tensor)
        replacement.is_numpy, replacement.is_registered = tensor.is_numpy, tensor.is_registered
        replacement.requires_grad, replacement.origin = False, value.origin if is_tensor else None
        if tensor in frame.run.tensors.stand_ins:
            old = frame.run.current(tensor)
            frame.run.tensors.stand_ins[tensor](frame, old, replacement)
        frame.run.heap.write(frame.run.tensors.replaced, tensor, replacement)


def switch_gradient(frame: Frame, target: Value, requires_grad: Value) -> None:
    if requires_grad is not True:
        frame.run.placing.lose_gradients()
    if watcher := frame.run.evaluator.watcher:
        watcher.note_switch(target, requires_grad)


def constant(rules: Sequence[Rule]) -> Value:
    return apply_rules(rules, [], {}).result


def by_name(frame: Frame, name: str, *args: Value) -> Value:
    rules = all_rules().get(name)
    return Unknown() if rules is None else apply(frame, name, rules, list(args), {})


def special(frame: Frame, method: str, *args: Value) -> Value:
    """Apply one of Python's operators. It is NumPy's unless some operand is a torch tensor."""
    tensors = [arg for arg in args if type(arg) is Tensor]
    deciding = tensors[:1] if method.endswith("item__") else tensors
    is_numpy = bool(deciding) and all(tensor.is_numpy for tensor in deciding)
    return by_name(frame, f"{'ndarray' if is_numpy else 'Tensor'}.{method}", *args)


def apply(
    frame: Frame, name: str, rules: Sequence[Rule], args: list[Value], kwargs: Keywords
) -> Value:
    run = frame.run
    run.budget.spend(budgets.STEPS_PER_OPERATION)
    run.tensors.operations += 1
    values = [arg if type(arg) in _AS_THEY_ARE else lower(frame, arg) for arg in args]
    named = {key: lower(frame, value) for key, value in kwargs.items()} if kwargs else {}
    if OPEN in named:
        return _lift(frame, name, undecided(rules, values).result, [])
    run.frame, run.progress.taken_on_trust = frame, None
    if conventions.is_objective(name):
        objectives.note_objective(frame, (*values, *named.values())[:2])
    try:
        if name in FORESEEN:
            foresee(name, values)
        outcome = apply_rules(rules, values, named)
        if name in WATCHED and outcome.decided:
            watch(name, values, outcome.result)
    except ViolationError as violation:
        run.warnings.clear()
        failures.report(frame, violation, (name, values, named))
        return Unknown(loss=losses.loss_here(frame, Cause.FAILURE, "this operation fails"))
    if outcome.misplaced is not None:
        misplacing.report(frame, outcome.misplaced)
    operands = [value for value in values if type(value) is Tensor]
    _keep_books(frame, (name, values, named), operands, outcome)
    for value in outcome.proven:
        run.heap.write(run.narrowed, value, tensor_behind(value))
    if outcome.changed or rules[0].form is Form.IN_PLACE or name.endswith("__setitem__"):
        if watcher := run.evaluator.watcher:
            watcher.note_operation(name, args, kwargs, None)
        return _after_writing(frame, name, outcome, [*args, *kwargs.values()])
    short = name.rpartition(".")[2]
    if short in pooled.STARTING or (operands and operands[0].pool):
        outcome.result = pooled.carry(short, values, named, outcome.result)
    result = _lift(frame, name, outcome.result, operands)
    if short in STARTING_MARKS or any(operand.marks for operand in operands):
        marking.mark(frame, short, values, named, result)
    marking.follow_views(frame, short, operands, result)
    if watcher := run.evaluator.watcher:
        watcher.note_operation(name, args, kwargs, result)
    if not run.presumed:
        for made in result if isinstance(result, tuple) else (result,):
            if type(made) is Tensor:
                made.loss = losses.of_result(frame, made, values)
    if name in MAY_RETURN_INPUT and type(result) is Tensor and args and type(args[0]) is Tensor:
        run.tensors.aliases[result] = run.tensors.aliases.setdefault(args[0], [args[0]])
        run.tensors.aliases[result].append(result)
    return result


def _keep_books(
    frame: Frame, call: failures.Call, operands: list[Tensor], outcome: Outcome
) -> None:
    run, site = frame.run, frame.site
    if not outcome.decided or any(tensor.rank is None for tensor in operands):
        run.verdicts.hazards += 1
        is_checked = False
    else:
        is_checked = True
        run.verdicts.hazards += run.presumed
    if type(outcome.result) is Tensor and outcome.result.known_tail:
        is_script = is_checked and not run.exploration.has_begun
        run.budget.earn(budgets.STEPS_EARNED_BY_A_SCRIPT if is_script else budgets.STEPS_EARNED)
    if run.warnings:
        failures.report_warnings(frame, call)
    elif site is not None and operands:
        if not run.presumed and is_checked:
            run.recorder.note_success(frame)
        layout = getattr(outcome.result, "layout", OPAQUE)
        if not layout.assumed and layout.options != ():
            run.recorder.passed_with_known_layout.add(site)
    if site is not None and site[0] == run.entry.path and (operands or not outcome.decided):
        operations = run.recorder.operations
        run.memory.spoiled += is_checked and not operations.get(site[1])
        if is_checked and not operations.get(site[1]) and failures.would_be_muted(frame):
            is_checked, run.recorder.causes[site[1]] = False, Cause.MUTED
        elif not is_checked and (loss := losses.first_among(call[1])):
            run.recorder.causes.setdefault(site[1], loss.cause)
        if is_checked and not operations.get(site[1]):
            run.budget.steps += budgets.STEPS_FOR_NEW_GROUND
        operations[site[1]] = is_checked or operations.get(site[1], False)


def _after_writing(frame: Frame, name: str, outcome: Outcome, arguments: list[Value]) -> Value:
    """Keep the identity of the tensors that an operation changed in place."""
    run = frame.run
    held = [part for value in arguments for part in (value if type(value) is tuple else (value,))]
    identities = {run.current(t): t for t in held if type(t) is Tensor}
    for old, new in outcome.changed:
        target = identities.get(old, old)
        if (new.dims, new.layout) != (old.dims, old.layout):
            for alias in run.tensors.aliases.get(target, ()):
                run.heap.write(run.tensors.replaced, alias, unknown_tensor())
        run.heap.write(run.tensors.replaced, target, _lift(frame, name, new, [old]))
    written = [old for old, _ in outcome.changed] or list(identities)[:1]
    run.tensors.forget_elements()
    for tensor in written:
        pooled.spoil(tensor)
    if any(tensor.dtype.kind is not Kind.FLOAT for tensor in written):
        for tensor in run.tensors.ranged:  # any of them may share its memory
            tensor.values = None
        run.tensors.ranged.clear()
    result = outcome.result
    return identities.get(result, result) if type(result) is Tensor else result


def lower(frame: Frame, value: Value, depth: int = 0) -> Any:
    """An interpreter's value as the rules take it."""
    run, kind = frame.run, type(value)
    if kind in _AS_THEY_ARE:
        return value
    if kind is Tensor:
        return run.current(value)
    if isinstance(value, Unknown):
        settled = settle(run, value)
        if settled is not value:
            return lower(frame, settled, depth)
        if kind is External and value.path == "torch.strided":
            return None  # the layout that tensors have anyway
        return _device_behind(value) if is_device(value) else value
    if depth > MAX_NESTING:
        return Unknown()
    if kind is Instance and value.payload is not None:
        return lower(frame, value.payload, depth + 1)
    if kind is Instance and value.cls.lookup("__array__") is not MISSING and depth <= 1:
        return lower(frame, calls.call_method(frame, value, "__array__"), 2)
    if kind is TorchSize:
        return TorchSize(resolve_dims(tuple(value)))
    if isinstance(value, tuple) or kind is ListValue:
        items = iteration.items_of(frame, value)
        run.budget.spend(len(items) >> 3)
        lowered = [i if type(i) in _AS_THEY_ARE else lower(frame, i, depth + 1) for i in items]
        return lowered if kind is ListValue else tuple(lowered)
    if kind is DictValue and depth == 1 and all(type(key) is str for key in value.cells):
        return Unknown() if value.is_set else Record()
    if kind is slice:
        return slice(*(lower(frame, part) for part in (value.start, value.stop, value.step)))
    if kind is ClassValue and value.name in _HOST_CLASSES and value.module is None:
        return _HOST_CLASSES[value.name]
    if kind is Operator and value.name.endswith("Tensor"):
        return value.name  # as in `x.type(torch.FloatTensor)`
    if kind is Many:
        return Many(lambda: lower(frame, value.element(), depth + 1), value.conditional)
    return value if isinstance(value, Many) else Unknown()


def _device_behind(value: Unknown) -> Device:
    """A setting that is just called `device` may be a GPU. That of another object may be any."""
    if type(value) is Derived and value.operator == "member" and value.operands[1] == "device":
        owner = value.operands[0]
        if owner.tensor or not conventions.holds_settings(owner.name or ""):
            return for_tensor(whereabouts(owner))
        return CALLERS
    return CALLERS if value.name == "device" and type(value) is not Choice else ANY_DEVICE


def is_device(value: Value) -> bool:
    if type(value) is Choice:
        return is_device(value.yes) and is_device(value.no)
    if isinstance(value, Unknown):
        name = value.name or ""
        if type(value) is Derived and value.operator == "member" and value.operands[0].tensor:
            return bool(value.operands[1] == "device")
        return conventions.is_device(name) and assume(assumptions.NAMED_DEVICE)
    return type(value) is Device or (
        type(value) is str and value.partition(":")[0] in ("cpu", "cuda", "mps", "xpu")
    )


def _lift(frame: Frame, name: str, result: Any, operands: list[Tensor]) -> Value:
    """A rule's result as the interpreter's value. Each tensor in it is a new object."""
    if type(result) is Tensor:
        return _new_tensor(frame, name, result, operands)
    if isinstance(result, dict):
        return frame.run.heap.new_dict(result)
    if isinstance(result, list):
        return frame.run.heap.new_list(tuple(_lift(frame, name, item, operands) for item in result))
    if isinstance(result, tuple) and type(result) is not TorchSize:
        frame.run.budget.spend(len(result) >> 1)
        items = [_lift(frame, name, item, operands) for item in result]
        return tuple(items) if type(result) is tuple else type(result)(*items)
    return result


def _new_tensor(frame: Frame, name: str, result: Tensor, operands: list[Tensor]) -> Tensor:
    run, site = frame.run, frame.site
    tensor = result.copy()
    tensor.is_registered, tensor.loss = result.is_registered, result.loss
    if run.autocast and tensor.dtype in AUTOCAST:
        tensor.dtype = ANY_FLOAT
    if tensor.values:
        run.tensors.ranged.append(tensor)
    if result.elements:
        tensor.elements = result.elements
        run.tensors.listed.append(tensor)
    if site is None:
        return tensor
    dims = tensor.dims
    kept = [operand for operand in operands if operand.dims == dims]
    here = Origin(site, name, (kept or operands)[0].origin if operands else None, bool(kept))
    alike = (t for t in kept if t.origin and t.dtype is result.dtype)
    tensor.origin = next((operand.origin for operand in alike), here)
    if tensor.layout.options:
        strided = (t.reordered_at for t in operands if t.reordered_at and t.layout.options)
        tensor.reordered_at = next(strided, here)
    return tensor
