"""Shows what an operand is for every caller, and not only for the one whose call failed."""

from __future__ import annotations

import libcst as cst

from shapecheck.reporting.fixes.operations import Effect, effect_of, first_operand
from shapecheck.reporting.fixes.outline import Outline
from shapecheck.reporting.fixes.variables import Variables

_NO_DTYPES = (cst.Tuple, cst.List, cst.Integer, cst.UnaryOperation, cst.BinaryOperation)


class Operands:
    def __init__(self, outline: Outline, variables: Variables) -> None:
        self._outline = outline
        self._variables = variables

    def is_tensor(self, node: cst.CSTNode | None) -> bool:
        """NumPy's arrays and pandas' frames have `dot` too, but no `matmul`."""
        while node is not None:
            if isinstance(node, cst.Name):
                node = self._value_of(node)
            elif effect_of(self._outline, node) not in (Effect.COMPUTES, Effect.SHARES):
                return False
            elif isinstance(node, cst.Call) and (dotted := self._outline.dotted(node.func)):
                return dotted.startswith("torch.")
            else:
                node = first_operand(self._outline, node)
        return False

    def is_shape(self, node: cst.CSTNode | None) -> bool:
        """`view` takes a dtype too, and `reshape` does not."""
        while isinstance(node, cst.Name):
            node = self._value_of(node)
        match node:
            case cst.Attribute(attr=name) | cst.Call(func=cst.Attribute(attr=name)):
                return name.value in ("shape", "size", "numel")
        return isinstance(node, _NO_DTYPES)

    def _value_of(self, read: cst.Name) -> cst.BaseExpression | None:
        outline = self._outline
        assignment = self._variables.assignment_before(read)
        if assignment is None:
            return None
        between = (
            other
            for other in self._variables.occurrences(read) or ()
            if outline.end_of(assignment) <= outline.start_of(other) < outline.start_of(read)
        )
        return assignment.value if all(map(outline.is_plain_read, between)) else None
