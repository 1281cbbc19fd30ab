"""Evaluating expressions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from shapecheck.certainty import assumptions
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import (
    as_value,
    negate,
    note_tested,
)
from shapecheck.interpreter.language import comprehensions, definitions, variables, windows
from shapecheck.interpreter.objects import (
    arithmetic,
    attributes,
    calls,
    comparisons,
    iteration,
    mappings,
    subscripts,
    truthiness,
)
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.heap import bounded
from shapecheck.interpreter.values import (
    CONSTANT_TYPES,
    MAX_TEXT,
    MISSING,
    OPEN,
    Choice,
    DictValue,
    External,
    FunctionValue,
    Instance,
    Keywords,
    ListValue,
    ModuleValue,
    Native,
    Value,
    as_printed,
    is_constant,
    is_too_nested,
)
from shapecheck.interpreter.verdicts import losses
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.sizes import Poly
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Number, Unknown

_STOP_EARLY = ("next", "any", "all")
_SETTLED = CONSTANT_TYPES | {Instance, Tensor, Poly, tuple, ListValue, DictValue}


def evaluate(frame: Frame, node: nodes.Node) -> Value:
    return HANDLERS[type(node)](frame, node)


def evaluate_all(frame: Frame, expressions: list[nodes.Expression]) -> list[Value]:
    values: list[Value] = []
    for node in expressions:
        if type(node) is nodes.Starred:
            values.extend(iteration.items_of(frame, evaluate(frame, node.value)))
        else:
            values.append(HANDLERS[type(node)](frame, node))
    return values


def evaluate_keywords(
    frame: Frame, keywords: list[tuple[str | None, nodes.Expression]]
) -> Keywords:
    values: Keywords = {}
    for name, node in keywords:
        value = HANDLERS[type(node)](frame, node)
        if name is not None:
            values[name] = value
        else:
            for key, item in mappings.contents_of(frame, value).items():
                values[key if type(key) is str else OPEN] = item
    return values


def choose(frame: Frame, tested: Value, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    answer = truthiness.test(frame, tested)
    if isinstance(answer, bool):
        return yes() if answer else no()
    note_tested(frame.run, answer)
    return paths.branch(frame, answer, yes, no)


def _name(frame: Frame, node: nodes.Name) -> Value:
    value = frame.cells.get(node.name, MISSING)
    if type(value) in _SETTLED and frame.outer and not frame.run.recorder.wants_shapes:
        return value
    return variables.read(frame, node)


def _special(frame: Frame, node: nodes.Special) -> Value:
    kinds = {"int": Kind.INTEGER, "complex": Kind.COMPLEX}
    if node.kind == "ellipsis":
        return ...
    return Number(kinds[node.kind]) if node.kind in kinds else Unknown()


def _attribute(frame: Frame, node: nodes.Attribute) -> Value:
    value = HANDLERS[type(node.value)](frame, node.value)
    frame.node = node
    result = attributes.get(frame, value, node.name)
    if type(result) is Unknown and _needs_cause(frame, result):
        losses.explain(frame, result, (value,), node)
    return result


def _subscript(frame: Frame, node: nodes.Subscript) -> Value:
    if type(node.value) is nodes.Attribute and node.value.name == "__dict__":
        owner, name = evaluate(frame, node.value.value), evaluate(frame, node.index)
        if isinstance(owner, ModuleValue | External) and type(name) is str:
            return attributes.get(frame, owner, name)
    owner, index = evaluate(frame, node.value), evaluate(frame, node.index)
    if type(node.index) is nodes.Slice and type(owner) is Tensor:
        index = windows.full_window(frame, node.index, index)
    frame.node, frame.operands = node, (owner, index)
    result = subscripts.get_item(frame, owner, index)
    if type(result) is Unknown and _needs_cause(frame, result):
        losses.explain(frame, result, (owner, index), node)
    return result


def _slice(frame: Frame, node: nodes.Slice) -> Value:
    return slice(*(part and evaluate(frame, part) for part in (node.start, node.stop, node.step)))


def _call(frame: Frame, node: nodes.Call) -> Value:
    if frame.run.presumed and len(node.args) == 2 and (default := _default_function(frame, node)):
        return default
    callee = HANDLERS[type(node.function)](frame, node.function)
    stops_early = type(callee) is Native and callee.name in _STOP_EARLY and _is_generator(node)
    if stops_early:
        with frame.run.verdicts.muted():  # the generator is run to its end all the same
            args = evaluate_all(frame, node.args)
    else:
        args = evaluate_all(frame, node.args)
    kwargs = evaluate_keywords(frame, node.keywords) if node.keywords else {}
    frame.node, frame.operands = node, (callee, args, kwargs)
    result = calls.call(frame, callee, args, kwargs)
    if isinstance(result, Unknown) and _needs_cause(frame, result):
        frame.node = node
        losses.explain(frame, result, (callee, *args, *kwargs.values()), node)
    return result


def _default_function(frame: Frame, node: nodes.Call) -> Value:
    """That of `table.get(option, default)`, where an unseen caller sets the option."""
    key, default = node.args
    is_lookup = type(node.function) is nodes.Attribute and node.function.name.startswith("get")
    if not (is_lookup and type(key) is nodes.Attribute and type(default) is nodes.Name):
        return None
    option, function = evaluate(frame, key), evaluate(frame, default)
    is_open = isinstance(option, Unknown) and option.from_caller and type(function) is FunctionValue
    return function if is_open and frame.run.assume(assumptions.DEFAULT_OPTIONS) else None


def _needs_cause(frame: Frame, value: Unknown) -> bool:
    is_named = type(value) is External and not value.is_result
    is_explained = value.loss is not None and value.loss.site is not None
    return not (
        is_explained or is_named or frame.run.presumed or isinstance(value, Number | Choice)
    )


def _is_generator(call: nodes.Call) -> bool:
    return any(type(arg) is nodes.Comprehension and arg.kind == "generator" for arg in call.args)


def _unary(frame: Frame, node: nodes.Unary) -> Value:
    operand = evaluate(frame, node.operand)
    frame.node = node
    if node.operator == "not":
        return as_value(frame.run, negate(truthiness.test(frame, operand)))
    return arithmetic.unary(frame, node.operator, operand)


def _binary(frame: Frame, node: nodes.Binary) -> Value:
    frame.operands = operands = evaluate(frame, node.left), evaluate(frame, node.right)
    frame.node = node
    return arithmetic.binary(frame, node.operator, *operands)


def _boolean(frame: Frame, node: nodes.Boolean) -> Value:
    left = evaluate(frame, node.left)
    answer = truthiness.test(frame, left)
    if node.operator == "or":
        answer = negate(answer)
    if isinstance(answer, bool):
        return evaluate(frame, node.right) if answer else left
    return paths.branch(frame, answer, lambda: evaluate(frame, node.right), lambda: left)


def _compare(frame: Frame, node: nodes.Compare, left: Value = MISSING, position: int = 0) -> Value:
    operator, operand = node.comparisons[position]
    left = left if position else evaluate(frame, node.left)
    right = evaluate(frame, operand)
    frame.node, frame.operands = node, (left, right)
    result = comparisons.compare(frame, operator, left, right)
    if position + 1 == len(node.comparisons):
        return result
    return choose(frame, result, partial(_compare, frame, node, right, position + 1), lambda: False)


def _conditional(frame: Frame, node: nodes.Conditional) -> Value:
    return choose(
        frame,
        evaluate(frame, node.test),
        lambda: evaluate(frame, node.body),
        lambda: evaluate(frame, node.orelse),
    )


def _display(frame: Frame, node: nodes.Display) -> Value:
    items = tuple(evaluate_all(frame, node.items))
    frame.run.budget.steps -= len(items) >> 3
    if node.kind == "tuple":
        return Unknown() if is_too_nested(items) else bounded(items)
    return frame.run.heap.new_list(items) if node.kind == "list" else mappings.new_set(frame, items)


def _dict(frame: Frame, node: nodes.Dict) -> Value:
    result = frame.run.heap.new_dict()
    frame.run.budget.steps -= len(node.items) >> 2
    for key, value in node.items:
        if key is None:
            mappings.update(frame, result, evaluate(frame, value))
        else:
            mappings.store(frame, result, evaluate(frame, key), evaluate(frame, value))
    return result


def _format(frame: Frame, node: nodes.Format) -> Value:
    parts = [*map(as_printed, evaluate_all(frame, node.parts))]
    if not all(map(is_constant, parts)):
        return frame.run.derive("format", *parts)
    text = "".join(map(str, parts))
    return text if len(text) <= MAX_TEXT else Unknown()


def _walrus(frame: Frame, node: nodes.Walrus) -> Value:
    value = evaluate(frame, node.value)
    variables.store(comprehensions.enclosing(frame), node.target.name, value)
    return value


def _yield(frame: Frame, node: nodes.Yield) -> Value:
    value = node.value and evaluate(frame, node.value)
    if frame.yields is not None:
        items = iteration.items_of(frame, value) if node.delegates else (value,)
        frame.run.heap.set_items(frame.yields, frame.yields.items + items)
    return Unknown()


HANDLERS: dict[type, Callable[[Frame, Any], Value]] = {
    nodes.Constant: lambda frame, node: node.value,
    nodes.Special: _special,
    nodes.Name: _name,
    nodes.Attribute: _attribute,
    nodes.Subscript: _subscript,
    nodes.Slice: _slice,
    nodes.Starred: lambda frame, node: Unknown(),
    nodes.Call: _call,
    nodes.Unary: _unary,
    nodes.Binary: _binary,
    nodes.Boolean: _boolean,
    nodes.Compare: _compare,
    nodes.Conditional: _conditional,
    nodes.Display: _display,
    nodes.Dict: _dict,
    nodes.Comprehension: lambda frame, node: comprehensions.comprehend(frame, node),
    nodes.Format: _format,
    nodes.Walrus: _walrus,
    nodes.Yield: _yield,
    nodes.Await: lambda frame, node: evaluate(frame, node.value),
    nodes.Function: lambda frame, node: definitions.make_function(frame, node),
}
