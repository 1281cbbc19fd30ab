"""What the user's code calls a value, for messages."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from shapecheck.interpreter.values import Derived, Instance, ListValue, Value
from shapecheck.syntax import nodes
from shapecheck.tensors.facts import resolve
from shapecheck.tensors.sizes import Poly, Symbol
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Lead, Many, Unknown

if TYPE_CHECKING:
    from shapecheck.interpreter.state.frame import Frame

MAX_NAME_LENGTH = 48
MAX_OBJECTS_SEARCHED = 2000


def source_text(node: nodes.Node | None) -> str:
    """A short rendering of an expression, with `...` for the parts that do not matter."""
    match node:
        case None:
            return ""
        case nodes.Name(name=name):
            return name
        case nodes.Constant(value=value):
            return repr(value)
        case nodes.Attribute(value=value, name=name):
            return f"{_operand_text(value)}.{name}"
        case nodes.Subscript(value=value, index=nodes.Display(kind="tuple", items=items)):
            return f"{_operand_text(value)}[{', '.join(map(source_text, items))}]"
        case nodes.Subscript(value=value, index=index):
            return f"{_operand_text(value)}[{source_text(index)}]"
        case nodes.Slice(start=start, stop=stop, step=step):
            return ":".join(map(source_text, (start, stop, step))).removesuffix(":")
        case nodes.Binary(operator=operator, left=left, right=right):
            return f"{_operand_text(left)} {operator} {_operand_text(right)}"
        case nodes.Call(function=function, args=args, keywords=keywords):
            named = (f"{name}={source_text(value)}" if name else "..." for name, value in keywords)
            inside = ", ".join([*map(source_text, args), *named])
            return f"{source_text(function)}({inside if len(inside) <= 20 else '...'})"
    return "..."


def name_in_frame(frame: Frame, tensor: object) -> str | None:
    def is_it(value: Value) -> bool:
        held = value.tensor if isinstance(value, Unknown) else value
        return held is tensor or (
            type(held) is type(tensor) and frame.run.tensors.replaced.get(held) is tensor
        )

    for node, value in _operands(frame):
        if is_it(value):
            text = source_text(node)
            if text != "..." and len(text) <= MAX_NAME_LENGTH and text.isprintable():
                return text
    return next((name for name, value in _reachable(frame) if is_it(value)), None)


def size_in_frames(frame: Frame, symbol: Symbol) -> str | None:
    """An axis of a variable that has this size. Arguments count as they came in."""
    for outer in frame.chain():
        if outer.module.source.is_prelude:
            continue
        names = [each.name for each in outer.function.node.parameters] if outer.function else []
        arguments = zip(names, outer.arguments, strict=False) if _are_in_order(outer) else ()
        for name, value in (*arguments, *outer.cells.items()):
            held = value.tensor if isinstance(value, Unknown) else value
            dims = held.dims if type(held) is Tensor else ()
            for axis, size in enumerate(dims):
                if type(size) is Poly and getattr(resolve(size), "symbol", None) is symbol:
                    return f"{name}.size({axis - len(dims) * isinstance(dims[0], Lead)})"
    return None


def _are_in_order(frame: Frame) -> bool:
    """Whether the call passed its arguments by position."""
    call = frame.caller.node if frame.caller else None
    return frame.is_entry or (type(call) is nodes.Call and not call.keywords)


def _operand_text(node: nodes.Node) -> str:
    return f"({source_text(node)})" if isinstance(node, nodes.Binary) else source_text(node)


def _operands(frame: Frame) -> Iterator[tuple[nodes.Node, Value]]:
    match frame.node, frame.operands:
        case nodes.Call() as call, (callee, list() as args, dict() as kwargs):
            if isinstance(call.function, nodes.Attribute):
                receiver = callee.operands[0] if isinstance(callee, Derived) else None
                yield call.function.value, getattr(callee, "receiver", receiver)
            if not any(isinstance(arg, nodes.Starred) for arg in call.args):
                for node, value in zip(call.args, args, strict=False):
                    yield node, value
                    items = value.items if isinstance(value, ListValue) else value
                    if isinstance(node, nodes.Display) and isinstance(items, tuple):
                        yield from zip(node.items, items, strict=False)
            yield from ((node, kwargs.get(name)) for name, node in call.keywords)
        case (
            (
                nodes.Binary(left=first, right=second)
                | nodes.Augmented(target=first, value=second)
                | nodes.Subscript(value=first, index=second)
                | nodes.Compare(left=first, comparisons=[(_, second)])
            ),
            (left, right),
        ):
            yield first, left
            yield second, right


def _reachable(frame: Frame) -> Iterator[tuple[str, Value]]:
    """Variables, then their attributes and items, nearest first."""
    queue = deque([*frame.cells.items(), *frame.module.cells.items()])
    for _ in range(MAX_OBJECTS_SEARCHED):
        if not queue:
            return
        name, value = queue.popleft()
        yield name, value
        if isinstance(value, ListValue):
            placed = takewhile(lambda item: not isinstance(item, Many), value.items[:64])
            queue.extend((f"{name}[{place}]", item) for place, item in enumerate(placed))
        elif isinstance(value, Instance):
            queue.extend(
                (name if key == "_members" else f"{name}.{key}", item)
                for key, item in value.cells.items()
            )
