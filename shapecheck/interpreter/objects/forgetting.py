"""Calls that are not followed, and forgetting what they could have changed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from shapecheck.certainty import assumptions, conventions
from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter import libraries
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.objects import calls, moving
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    OPEN,
    Bound,
    Choice,
    ClassValue,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Keywords,
    Lazy,
    ListValue,
    ModuleValue,
    Value,
    is_constant,
    queries,
)
from shapecheck.interpreter.values.naming import MAX_NAME_LENGTH, source_text
from shapecheck.interpreter.verdicts import objectives
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.rules import pooled
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import of_kind
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.tensor import Tensor, TorchSize
from shapecheck.tensors.unknowns import Many, Unknown

MAX_DEPTH = 3


def unknown_call(frame: Frame, callee: Value, args: list[Value], kwargs: Keywords) -> Value:
    run = frame.run
    run.budget.spend(1)
    run.verdicts.hazards += 1
    is_external = type(callee) is External
    if is_external and callee.is_result and len(args) == 1 and is_transparent_wrapper(callee.path):
        if run.imports.decorated is not args[0]:
            run.placing.lose_gradients()
        return args[0]
    is_read_only = is_external and libraries.only_reads(callee.path)
    name = queries.last_name(frame.node) or ""
    if "raises" in name.lower():  # a test that expects the function it is given to fail
        run.exploration.visited.update(value.node for value in args if type(value) is FunctionValue)
    if is_external and name == "step" and callee.path.startswith("torch.optim."):
        for closure in (*args, *kwargs.values()):
            if isinstance(closure, Bound | FunctionValue):
                calls.call(frame, closure, [], {})
    takes_one_tensor = len(args) == 1 and type(args[0]) is Tensor and not kwargs
    is_norm = takes_one_tensor and _is_own_layer(frame) and conventions.keeps_shape(name)
    if is_norm and run.assume(assumptions.SHAPE_KEEPING_LAYER):
        tensor = run.current(args[0])
        return tensor.new(dtype=of_kind(tensor.dtype.kind), layout=OPAQUE)
    given = (*args, *kwargs.values())
    moving.note_unfollowed(frame, callee, name, given)
    if any(isinstance(value, Bound | FunctionValue) for value in given):
        is_read_only = False  # the callback may be handed the other arguments
    loss = None if run.presumed else _cause(frame, callee)
    for value in given:
        if type(value) is Tensor:
            value.values = None
            pooled.note_unknown_use(value, name, not is_read_only or "out" in kwargs)
            run.tensors.forget_elements()
            _note_loss(frame, callee)
        elif isinstance(value, Bound | FunctionValue):
            _forget_effects(run, value)
        elif not (is_read_only or is_constant(value) or _only_reports(run, name, value)):
            forget(run, value, loss=loss)
    result = External(callee.path, True, loss) if is_external else Unknown(loss=loss)
    if type(result) is External and not callee.is_result:
        result.is_object = libraries.makes_object(callee.path)
    result.device = moving.device_after(run, callee, name, given)
    if run.presumed and type(callee) is Unknown and callee.from_caller and _is_argument(frame):
        result.from_caller = True  # whoever passes a model also chooses what it returns
    is_inner = frame.module.source.is_prelude and name != "backward"
    run.autocast += is_external and name == "__enter__" and "autocast" in callee.path
    if not (run.presumed or is_inner or (is_read_only and not args and name != "backward")):
        objectives.note_unfollowed(frame, name, result, args, is_read_only)
    if not all(map(is_constant, args)) or any(type(arg) is TorchSize for arg in args):
        run.unknowns.inspections.add(result)
    return result


def _cause(frame: Frame, callee: Value) -> Loss:
    """The call is the first cause, unless what is called was lost before."""
    earlier = callee.cls.loss if type(callee) is Instance else getattr(callee, "loss", None)
    if isinstance(earlier, Loss):
        return earlier if earlier.site else loss_here(frame, earlier.cause, earlier.detail)
    node = (frame.visible or frame).node
    text = source_text(node.function if type(node) is nodes.Call else node)
    return loss_here(frame, Cause.UNFOLLOWED_CALL, f"`{text[:MAX_NAME_LENGTH]}` is not followed")


def _only_reports(run: Run, function: str, argument: Value) -> bool:
    can_change = isinstance(argument, ListValue | DictValue | Instance | Choice | tuple)
    is_named = can_change and conventions.only_reports(function)
    return is_named and run.assume(assumptions.REPORTING_CALL)


def _forget_effects(run: Run, callback: Bound | FunctionValue) -> None:
    """Unknown code may call a callback at any time."""
    function, receiver = callback, None
    if isinstance(callback, Bound):
        function, receiver = callback.function, callback.receiver
    if isinstance(receiver, ListValue | DictValue):
        forget(run, receiver)
    if not isinstance(function, FunctionValue):
        return
    source = function.scope.module.source
    if isinstance(receiver, Instance):
        for name in sorted(queries.attributes_written(source, function.node)):
            run.heap.write(receiver.cells, name, Unknown())
    rebound, changed = queries.outer_effects(source, function.node)
    scope: Frame | None = function.scope
    while scope is not None:
        for name in filter(scope.cells.__contains__, rebound):
            run.heap.write(scope.cells, name, Unknown())
        for name in filter(scope.cells.__contains__, changed):
            owner = scope.cells[name]
            if isinstance(owner, Instance):
                for member in sorted(queries.members_written(source, function.node, name)):
                    run.heap.write(owner.cells, member, Unknown())
        forget_containers(run, map(scope.cells.get, changed))
        scope = scope.outer


def _is_argument(frame: Frame) -> bool:
    return type(frame.node) is nodes.Call and type(frame.node.function) is nodes.Name


def _is_own_layer(frame: Frame) -> bool:
    match frame.node:
        case nodes.Call(function=nodes.Attribute(value=nodes.Name(name="self"))):
            return True
    return False


def is_transparent_wrapper(path: str) -> bool:
    """Whether the result of this call, used as a decorator, leaves a function as it is."""
    return path.startswith("torch.") and path.endswith(
        ("_grad", "inference_mode", "autocast", "grad_enabled", "custom_fwd", "custom_bwd")
    )


def forget(run: Run, value: Value, depth: int = 0, loss: Loss | None = None) -> None:
    """Unknown code may have changed anything in this value."""
    value = settle(run, value)
    if depth == 0:
        moving.lose_places(run, [value])
    inner: tuple[Value, ...] = ()
    if isinstance(value, ListValue):
        inner = value.items
        run.heap.set_items(value, (Many(partial(Unknown, None, False, loss)),))
    elif isinstance(value, DictValue | Instance):
        inner = (*value.cells.values(), getattr(value, "payload", None))
        run.budget.spend(len(inner) >> 2)
        for key in (*value.cells, OPEN):
            run.heap.write(value.cells, key, Unknown(loss=loss))
    elif isinstance(value, Choice):
        inner = value.yes, value.no
    elif isinstance(value, tuple):
        inner = value
    elif type(value) is Tensor:
        pooled.spoil(value)
    if depth < MAX_DEPTH:
        for part in inner:
            if isinstance(part, ListValue | DictValue | tuple) or not isinstance(value, Instance):
                forget(run, part, depth + 1, loss)


def forget_containers(run: Run, items: Iterable[Value]) -> Unknown:
    """One of the items, not known which. Whoever gets it may change it."""
    loss = None
    for item in items:
        item = item.element() if isinstance(item, Many) else item
        if isinstance(item, ListValue | DictValue):
            forget(run, item)
        elif isinstance(item, Unknown):
            loss = loss or item.loss
    return Unknown(loss=loss)


def forget_globals(run: Run, module: ModuleValue) -> None:
    for name, value in list(module.cells.items()):
        if not isinstance(value, Lazy | FunctionValue | ClassValue) and name != "__name__":
            run.heap.write(module.cells, name, Unknown())


def open_up(run: Run, container: ListValue | DictValue) -> None:
    """Other code may have added to this container."""
    if isinstance(container, ListValue):
        run.heap.set_items(container, (*container.items, Many()))
    else:
        run.heap.write(container.cells, OPEN, Unknown())


def _note_loss(frame: Frame, callee: Value) -> None:
    visible = frame.visible
    if (
        visible
        and visible.module.source is frame.run.entry
        and isinstance(visible.node, nodes.Call)
    ):
        is_named = type(callee) is External and not callee.is_result
        name = callee.path if is_named else source_text(visible.node.function)
        frame.run.recorder.unknown_calls[visible.node.id] = name
