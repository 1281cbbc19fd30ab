"""`data[i : i + n]`, where `i` was drawn at random, as batches of text and signals are cut."""

from __future__ import annotations

from shapecheck.interpreter.language import expressions
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import Value
from shapecheck.rules.numpy.scalars import NumpyScalar
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import at_most
from shapecheck.tensors.pools import any_index
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Element


def full_window(frame: Frame, node: nodes.Slice, evaluated: slice) -> slice:
    """A slice of the same length, from a drawn offset, if an offset from a tensor cancels out."""
    if isinstance(evaluated.start, int | Poly) or not (node.start and node.stop) or node.step:
        return evaluated
    start, stop = _summands(frame, node.start), _summands(frame, node.stop)
    if not (start and stop and start[0] is stop[0] and _is_offset(start[0])):
        return evaluated
    if not all(isinstance(part, int | Poly) for part in (*start[1:], *stop[1:])):
        return evaluated
    length: Size = sum(stop[1:]) - sum(start[1:])
    offset = any_index()
    return slice(offset, offset + length) if at_most(1, length) else evaluated


def _summands(frame: Frame, node: nodes.Node) -> list[Value]:
    """Empty unless each can be evaluated again without effects."""
    if type(node) is nodes.Binary and node.operator == "+":
        left, right = _summands(frame, node.left), _summands(frame, node.right)
        return left and right and left + right
    is_plain = isinstance(node, nodes.Name | nodes.Attribute | nodes.Constant)
    return [expressions.evaluate(frame, node)] if is_plain else []


def _is_offset(value: Value) -> bool:
    if type(value) is Tensor:
        return value.rank == 0 and value.dtype.kind is Kind.INTEGER
    return isinstance(value, Element | NumpyScalar)
