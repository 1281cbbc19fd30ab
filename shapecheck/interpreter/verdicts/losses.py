"""Where shapes are lost. Whatever is made from an unknown value shares its first cause."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.progress import Holder
from shapecheck.interpreter.values import ListValue, Value
from shapecheck.interpreter.values.naming import MAX_NAME_LENGTH, source_text
from shapecheck.syntax import nodes
from shapecheck.tensors.sizes import Poly, Symbol, symbols_in
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Unknown

MAX_DEPTH = 2
MAX_HOLDERS = 32
MAX_ITEMS_SEARCHED = 8


def loss_here(frame: Frame, cause: Cause, detail: str) -> Loss:
    """A loss at the operation in progress, or at the call that left the user's own files."""
    is_own = frame.run.loader.is_own
    for outer in frame.chain():
        if outer.node is not None and is_own(outer.module.source):
            return Loss(cause, detail, (outer.module.source.path, outer.node.id))
    return Loss(cause, detail)


def first_among(values: Iterable[Value], depth: int = 0) -> Loss | None:
    for value in values:
        loss = None
        if type(value) is Tensor or isinstance(value, Unknown):
            loss = value.loss
        elif type(value) is Poly:
            loss = next((symbol.loss for symbol in value.symbols if symbol.loss), None)
        elif type(value) is Many:
            loss = first_among([value.element()], depth)
        elif depth < MAX_DEPTH and (isinstance(value, tuple | list) or type(value) is ListValue):
            items = value.items if isinstance(value, ListValue) else value
            loss = first_among(items[:MAX_ITEMS_SEARCHED], depth + 1)
        if loss is not None:
            return loss
    return None


def explain(frame: Frame, result: Unknown, sources: Iterable[Value], node: nodes.Node) -> None:
    """Give an unknown result the cause of what it came from, or else make it a first cause."""
    if result.loss is None:
        result.loss = first_among(sources)
    if result.loss is None:
        text = source_text(node.function if type(node) is nodes.Call else node)[:MAX_NAME_LENGTH]
        if type(node) is nodes.Call:
            result.loss = loss_here(frame, Cause.UNFOLLOWED_CALL, f"`{text}` is not followed")
        else:
            result.loss = loss_here(frame, Cause.UNKNOWN_VALUE, f"`{text}` is not known")
        if frame.module.source.is_prelude and (visible := frame.visible):
            text = source_text(visible.node)[:MAX_NAME_LENGTH]
            result.loss.detail = f"what `{text}` gives is not known"
    _placed(frame, result.loss)


def taken_from(whole: Value, part: Value) -> Value:
    """A part of an unknown value is unknown for the same reason."""
    if isinstance(whole, Unknown) and isinstance(part, Unknown) and part.loss is None:
        part.loss = whole.loss
    return part


def note_holder(frame: Frame, target: nodes.Node, value: Tensor | Unknown) -> None:
    """Remember where a declaration could stand."""
    run, source = frame.run, frame.module.source
    if run.presumed or source.is_prelude or value.loss is None or value.loss.site is None:
        return
    holders = run.progress.holders.setdefault(value.loss.site, {})
    is_new = len(holders) < MAX_HOLDERS and target not in holders
    if is_new and isinstance(target, nodes.Name | nodes.Attribute) and run.loader.is_own(source):
        function = frame.function.node if frame.function else None
        dims = value.dims if isinstance(value, Tensor) else ()
        holders[target] = Holder(source, function, target, value, dims)


def _placed(frame: Frame, loss: Loss) -> Loss:
    loss.site = loss.site or loss_here(frame, loss.cause, loss.detail).site
    return loss


def among_tensors(frame: Frame, operands: Iterable[Value]) -> Loss | None:
    """Why one of these is no tensor of checked shape."""
    for value in operands:
        if type(value) is Tensor or (isinstance(value, Unknown) and not value.is_number):
            is_open = type(value) is not Tensor or value.rank is None
            if value.loss is not None:
                return _placed(frame, value.loss)
            if is_open:
                return loss_here(frame, Cause.UNKNOWN_VALUE, "an operand's shape is not known")
    return None


def of_result(frame: Frame, result: Tensor, arguments: Sequence[Value]) -> Loss | None:
    """A result whose every size but the first is known is whole, unless a model made it blindly."""
    dims = result.dims
    is_open = result.rank is None
    loss = None
    for value in arguments:
        if type(value) is Tensor and value.loss is not None:
            if value.loss.is_in_model:
                return value.loss
            loss = loss or value.loss
        elif isinstance(value, Unknown) and value.tensor is not None:
            loss = loss or value.loss
        elif type(value) in (list, tuple) and (
            inner := first_among(v for v in value if type(v) is Tensor)
        ):
            loss = inner if inner.is_in_model else loss or inner
    if loss is None and (size := frame.run.progress.taken_on_trust):
        loss = _of_uncompared(size, arguments)
    if loss is not None and (loss.is_in_model or _is_in_forward(frame)):
        return _placed(frame, loss).in_model()
    if not is_open and all(type(size) is int for size in dims[1:]):
        return None
    loss = loss or result.loss or first_among(dims[1:])
    if loss is None and is_open:
        detail = "the shape of this result is not known"
        loss = first_among(arguments) or loss_here(frame, Cause.UNKNOWN_VALUE, detail)
    return loss and _placed(frame, loss)


def _of_uncompared(size: Symbol, arguments: Sequence[Value]) -> Loss | None:
    """Unless it is a batch size, or has a name, by which the user has vouched for it."""
    for tensor in arguments:
        for axis in tensor.known_tail[1:] if type(tensor) is Tensor else ():
            if size in symbols_in(axis) and size not in symbols_in(tensor.known_tail[0]):
                detail = "a size that a layer needs is not known"
                return size.loss or (None if size.name else Loss(Cause.UNKNOWN_VALUE, detail))
    return None


def _is_in_forward(frame: Frame) -> bool:
    """A data set's transforms have a `forward` too, and are no model."""
    names = {f.function.node.name for f in frame.chain() if f.function}
    return "forward" in names and "__getitem__" not in names
