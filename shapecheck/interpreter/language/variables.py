"""Reading names, and binding the targets of assignments."""

from __future__ import annotations

from shapecheck.certainty import conventions
from shapecheck.findings import codes
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language import expressions
from shapecheck.interpreter.objects import attributes, iteration, moving, subscripts
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    Cells,
    Choice,
    External,
    Items,
    Lazy,
    ModuleValue,
    Value,
    has_runs,
)
from shapecheck.interpreter.verdicts import failures, losses
from shapecheck.rules.require import ViolationError
from shapecheck.rules.silent.origins import operator_of
from shapecheck.syntax import nodes
from shapecheck.tensors.devices import CALLERS_IF_TENSOR
from shapecheck.tensors.dtypes import ANY_DTYPE
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor, TorchSize, show_dims
from shapecheck.tensors.unknowns import Many, Unknown


def read(frame: Frame, node: nodes.Name) -> Value:
    name, run = node.name, frame.run
    scope: Frame | None = frame
    while scope is not None and scope.outer is not None:
        if name in scope.cells:
            value = scope.cells[name]
            if scope.cells.born < run.memory.epoch:
                run.memory.note_read(_enclosed, scope.cells, name)
            break
        scope = scope.outer
    else:
        value = modules.read_global(frame, name)
        if run.memory.reads is not None:
            run.memory.reads[id(frame.module), name] = _global, frame.module, name
    if type(value) is Lazy:
        value = value.value if value.compute is None else run.force(value)
    if isinstance(value, Unknown) and type(value) is not External:
        value = settle(run, value)
        if type(value) is Choice and Lazy in (type(value.yes), type(value.no)):
            value = modules.force_arms(run, value)
    if run.recorder.wants_shapes and run.recorder.options.record_reads:
        record(frame, name, node.id, None, value)
    return Unknown() if value is MISSING else value


def _enclosed(frame: Frame, cells: Cells, name: str) -> Value:
    return cells.get(name, MISSING)


def _global(frame: Frame, module: ModuleValue, name: str) -> Value:
    if name in module.cells:
        return module.cells[name]
    return modules.read_global(modules.top_frame(frame.run, module), name)


def home_of(frame: Frame, name: str) -> Cells:
    return frame.declared.get(name, frame.cells) if frame.declared else frame.cells


def store(frame: Frame, name: str, value: Value) -> None:
    frame.run.heap.write(home_of(frame, name), name, value)


def declare(frame: Frame, node: nodes.Declare) -> None:
    frame.declared = frame.declared or {}
    for name in node.names:
        scope = frame.outer if node.kind == "nonlocal" else None
        while scope is not None and name not in scope.cells:
            scope = scope.outer
        if scope is None:
            modules.read_global(frame, name)
        frame.declared[name] = scope.cells if scope else frame.module.cells


def assign(frame: Frame, target: nodes.Node, value: Value, statement: int | None = None) -> None:
    if (type(value) is Tensor or isinstance(value, Unknown)) and value.loss is not None:
        losses.note_holder(frame, target, value)
    if type(target) is nodes.Name:
        if type(value) is Poly and (symbol := value.symbol) and symbol.name is None:
            is_meaningful = target.name != "_" and not frame.module.source.is_prelude
            symbol.name = target.name if is_meaningful else None
            symbol.is_batch |= is_meaningful and conventions.is_batch_axis(target.name)
        elif isinstance(value, Unknown) and value.device is CALLERS_IF_TENSOR:
            value = moving.named(value, target.name)
        store(frame, target.name, value)
        if frame.run.recorder.wants_shapes:
            record(frame, target.name, target.id, statement, value)
    elif type(target) is nodes.Attribute:
        owner = expressions.evaluate(frame, target.value)
        frame.node = target
        attributes.store(frame, owner, target.name, value)
    elif type(target) is nodes.Subscript:
        operands = [expressions.evaluate(frame, part) for part in (target.value, target.index)]
        frame.node, frame.operands = target, operands
        subscripts.set_item(frame, operands[0], operands[1], value)
    elif type(target) is nodes.Display:
        frame.node = target
        for part, item in zip(target.items, unpack(frame, target.items, value), strict=True):
            assign(frame, part.value if type(part) is nodes.Starred else part, item, statement)


def record(frame: Frame, name: str, node: int, statement: int | None, value: Value) -> None:
    run = frame.run
    value = settle(run, value)
    if run.heap.timeless:
        return
    if type(value) is Tensor:
        run.recorder.shape(frame, name, node, statement, run.current(value))
    elif isinstance(value, Unknown) and run.recorder.options.explain_shapes and not value.is_number:
        run.recorder.shape(frame, name, node, statement, value)


def record_result(frame: Frame, statement: int, value: Value) -> None:
    if type(value) is not tuple:
        record(frame, "return", statement, statement, value)
    elif not has_runs(value):
        for place, part in enumerate(value):
            record(frame, f"return[{place}]", statement, statement, part)


def unpack(frame: Frame, targets: list[nodes.Expression], value: Value) -> Items:
    count = len(targets)
    star = next((n for n, part in enumerate(targets) if type(part) is nodes.Starred), None)
    value = settle(frame.run, value)
    if type(value) is TorchSize:
        value = _fit_shape(frame, value, count, star)
    elif isinstance(value, Unknown) and type(value) is not Choice and star is None:
        parts = tuple(subscripts.get_item(frame, value, place) for place in range(count))
        return tuple(losses.taken_from(value, part) for part in parts)
    items = iteration.items_of(frame, value)
    if star is None:
        if has_runs(items):
            return _fill_run(items, count)
        if len(items) != count:
            _report_count(frame, value, len(items), count)
        return items if len(items) == count else tuple(Unknown() for _ in targets)
    after = count - star - 1
    head, tail = items[:star], items[max(len(items) - after, 0) :]
    if len(items) < count - 1 or has_runs(head + tail):
        ends = [subscripts.get_item(frame, value, n) for n in (*range(star), *range(-after, 0))]
        return (*ends[:star], frame.run.heap.new_list((Many(),)), *ends[star:])
    return (*head, frame.run.heap.new_list(items[star : len(items) - after]), *tail)


def _report_count(frame: Frame, value: Value, found: int, wanted: int) -> None:
    if type(value) is Tensor:
        what = f"the {found} rows of a tensor of shape {show_dims(frame.run.current(value).dims)}"
    elif type(value) is tuple and value and all(map(_is_piece, value)):
        what = f"{found} pieces, the first of shape {show_dims(value[0].dims)},"
    else:
        return  # no tensor's shape is at fault
    message = f"cannot unpack {what} into {wanted} names"
    failures.report(frame, ViolationError(codes.UNPACK_COUNT, message))


def _is_piece(value: Value) -> bool:
    return type(value) is Tensor and operator_of(value.origin) in ("chunk", "split", "unbind")


def _fill_run(items: Items, count: int) -> Items:
    runs = [place for place, item in enumerate(items) if isinstance(item, Many)]
    if len(runs) > 1 or len(items) - 1 > count:
        return tuple(Unknown() for _ in range(count))
    filling = (items[runs[0]].element() for _ in range(count + 1 - len(items)))
    return (*items[: runs[0]], *filling, *items[runs[0] + 1 :])


def _fit_shape(frame: Frame, shape: TorchSize, count: int, star: int | None) -> Value:
    """Unpacking a shape fixes the rank, or fails."""
    tensor = Tensor(shape, ANY_DTYPE)
    if tensor.has_rank(count) if star is None else tensor.has_at_least(count - 1 - star):
        return TorchSize(tensor.dims)
    message = f"cannot unpack the shape {show_dims(tensor.dims)} into {count} names"
    help = "use one name for each axis, or a starred name for the rest"
    failures.report(frame, ViolationError(codes.UNPACK_COUNT, message, help))
    return (Many(),)
