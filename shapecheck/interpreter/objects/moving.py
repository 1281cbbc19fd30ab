"""What code that is not followed may do to devices and gradients."""

from __future__ import annotations

from collections.abc import Iterable

from shapecheck.certainty import assumptions, conventions
from shapecheck.interpreter import libraries
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    Bound,
    Choice,
    Derived,
    DictValue,
    External,
    Instance,
    ListValue,
    Value,
)
from shapecheck.interpreter.verdicts import misplacing
from shapecheck.rules.placement.mixing import require_plain_memory
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS, CALLERS_IF_TENSOR, is_accelerator
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown
from shapecheck.tensors.whereabouts import whereabouts

_MOVING = frozenset({"cuda", "to", "to_empty", "xpu", "_apply"})
_FREEZING = frozenset({"detach_", "freeze", "requires_grad_"})
_ENTERING = frozenset({"__enter__", "enter_context"})
_HOLDERS = frozenset({Bound, Choice, DictValue, Instance, ListValue, Many, Tensor, tuple})


def put(run: Run, tensor: Tensor, device: Device, keeps_gradient: bool = True) -> None:
    """Change a tensor's device in place, as a module does with its own."""
    old = run.current(tensor)
    requires_grad = old.requires_grad and keeps_gradient
    if not old.is_numpy and (old.device is not device or old.requires_grad != requires_grad):
        new = old.placed(device, requires_grad)
        new.values = new.elements = None
        run.heap.write(run.tensors.replaced, tensor, new)


def lose_places(run: Run, values: Iterable[Value]) -> None:
    """Any layer within these may have been moved or frozen."""
    pending, seen = [value for value in values if type(value) in _HOLDERS], {}
    while pending:
        value = pending.pop()
        if type(value) is Tensor:
            if value in run.tensors.stand_ins:
                run.placing.lose_gradients()
            elif value.is_registered:
                put(run, value, ANY_DEVICE, keeps_gradient=False)
        elif id(value) not in seen:
            seen[id(value)] = value
            if type(value) is ListValue:
                _lose_places_of_runs(run, value)
            parts = [part for part in _parts(value) if type(part) in _HOLDERS]
            pending += parts
            for part in parts if type(value) is Instance else ():
                if type(part) is Tensor:  # it may be a buffer that was assigned anew
                    put(run, part, ANY_DEVICE, keeps_gradient=False)
    run.budget.steps -= len(seen) >> 3


def _lose_places_of_runs(run: Run, holder: ListValue) -> None:
    """A run makes its tensors anew at each use, so they cannot be moved one by one."""
    moved = {}
    for place, item in enumerate(holder.items):
        element = item.element() if type(item) is Many else None
        if type(element) is Tensor and not element.is_numpy and element.device.kind == "cpu":
            moved[place] = Many(element.placed(ANY_DEVICE, False).copy, item.conditional)
    if moved:
        run.heap.set_items(holder, tuple(moved.get(*pair) for pair in enumerate(holder.items)))


def _parts(value: Value) -> Iterable[Value]:
    kind = type(value)
    if kind is tuple:
        return value  # type: ignore[no-any-return]
    if kind is Choice:
        return value.yes, value.no
    if kind is Many:
        return (value.element(),)
    if kind is Bound:
        return (value.receiver,)
    return (*value.cells.values(), getattr(value, "payload", None))


def note_unfollowed(frame: Frame, callee: Value, name: str, given: tuple[Value, ...]) -> None:
    run = frame.run
    path = callee.path if type(callee) is External else ""
    if name in _FREEZING or name in _ENTERING:
        run.placing.lose_gradients()
    if name in _FREEZING and (watcher := run.evaluator.watcher):
        watcher.note_switch(callee, Unknown())
    if name in _ENTERING:
        run.placing.set_default_device(ANY_DEVICE)
    if name in _MOVING and _may_be_a_layers(callee):
        run.placing.lose_layers()
    if path and not callee.is_result and libraries.makes_arrays(path):
        note_exported(frame, (run.current(each) for each in given[:2] if type(each) is Tensor))
    if not (path and libraries.leaves_layers(path)):
        lose_places(run, (callee, *given))


def note_exported(frame: Frame, tensors: Iterable[Tensor]) -> None:
    frame.run.frame = frame
    try:
        require_plain_memory(tensors)
    except ViolationError as violation:
        misplacing.report(frame, violation)


def device_after(run: Run, callee: Value, name: str, given: tuple[Value, ...]) -> Device:
    """Where the result of a call that is not followed lies, as that of a layer does."""
    if type(callee) is External and not callee.is_result:
        return ANY_DEVICE
    devices = [whereabouts(run.current(each) if type(each) is Tensor else each) for each in given]
    is_on_gpu = any(map(is_accelerator, devices))
    if not (is_on_gpu or CALLERS_IF_TENSOR in devices) or conventions.may_leave_the_gpu(name):
        return ANY_DEVICE
    if any(device.kind == "cpu" for device in devices) or not run.assume(assumptions.KEPT_DEVICE):
        return ANY_DEVICE
    return CALLERS if is_on_gpu else CALLERS_IF_TENSOR


def named(value: Unknown, variable: str) -> Unknown:
    """Lengths that come with tensors on a GPU need not be there too."""
    if type(value) is Choice or not conventions.stays_on_the_cpu(variable):
        return value
    return Unknown(value.name, value.from_caller, value.loss)


def _may_be_a_layers(method: Value) -> bool:
    """What a library or a caller gave is data, or a model that was lost sight of before."""
    if type(method) is Derived and method.operator == "member":
        owner = method.operands[0]
        return not (owner.loss or owner.tensor or owner.from_caller)
    return isinstance(method, Unknown) and type(method) is not External
