"""Shows that nothing can tell a copy from a view. Whatever is not understood counts against it.

They differ only if one of the result and its base is written to, and the other is read afterwards.
"""

from __future__ import annotations

import libcst as cst

from shapecheck.reporting.fixes.operations import Effect, effect_of, first_operand
from shapecheck.reporting.fixes.outline import Outline
from shapecheck.reporting.fixes.variables import Variables

MAX_STEPS = 2000

_ITERATION = frozenset(("__iter__", "__next__", "__getitem__"))
_RUNS_OTHER_CODE = (
    cst.AugAssign,
    cst.AnnAssign,
    cst.Await,
    cst.BaseComp,
    cst.ClassDef,
    cst.Decorator,
    cst.Del,
    cst.For,
    cst.Import,
    cst.ImportFrom,
    cst.Match,
    cst.With,
    cst.Yield,
)


class _NotShownError(Exception):
    pass


class Sharing:
    """Judges one call of `view`."""

    def __init__(self, outline: Outline, variables: Variables, view: cst.Call) -> None:
        self._outline = outline
        self._variables = variables
        self._view = view
        self._steps = 0

    def is_unobservable(self) -> bool:
        for show in (self._show_base_is_given_up, self._show_result_is_only_read):
            self._steps = 0
            try:
                show()
            except _NotShownError:
                continue
            return True
        return False

    def _show_base_is_given_up(self) -> None:
        """It was computed here, and the view is its last use. Then the result may go anywhere."""
        node: cst.CSTNode | None = self._view
        is_item = False
        while node is not None:
            if isinstance(node, cst.Name):
                node = self._value_given_up(node)
                continue
            effect = Effect.SHARES if node is self._view else effect_of(self._outline, node)
            if effect is Effect.COMPUTES:  # but the items of `one_list + another` are not new
                _require(not is_item or self._is_from_torch(node))
                return
            _require(effect is Effect.SHARES)
            is_item = isinstance(node, cst.Subscript)
            node = first_operand(self._outline, node)
        raise _NotShownError

    def _is_from_torch(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.BinaryOperation):
            return isinstance(node.operator, cst.MatrixMultiply)
        return isinstance(node, cst.Call) and self._outline.dotted(node.func).startswith("torch.")

    def _value_given_up(self, read: cst.Name) -> cst.BaseExpression:
        outline = self._outline
        assignment = self._variables.assignment_before(read)
        if assignment is None or self._variables.is_kept(assignment, read):
            raise _NotShownError
        first, last = outline.end_of(assignment), outline.start_of(outline.statement_of(self._view))
        for other in self._reached(assignment, assignment.targets[0].target):
            if other is not read:
                _require(all(first <= outline.start_of(r) < last for r in self._readers(other)))
        return assignment.value

    def _show_result_is_only_read(self) -> None:
        """And nothing writes to anything before its last read. Then the base may be any tensor."""
        outline = self._outline
        readers = self._readers(self._view)
        if not readers:
            return
        _require(outline.is_whole)
        first = outline.statement_of(self._view)
        block = outline.block_of(first)
        if outline.root in readers:
            _require(not outline.repeats_within(self._view, outline.root))
            _require(not any(map(self._may_write, outline.nodes[outline.start_of(first) :])))
            return
        _require(all(outline.holds(block, reader) for reader in readers))
        last = outline.statement_of(max(readers, key=outline.start_of), block)
        final = [reader for reader in readers if outline.holds(last, reader)]
        for node in outline.nodes[outline.start_of(first) : outline.end_of(last)]:
            is_after_reading = (
                isinstance(node, cst.Call | cst.BaseSmallStatement)
                and all(outline.holds(node, reader) for reader in final)
                and not outline.repeats_within(node, block)
            )
            _require(is_after_reading or not self._may_write(node))

    def _may_write(self, node: cst.CSTNode) -> bool:
        outline = self._outline
        match node:
            case cst.Call():
                return node is not self._view and effect_of(outline, node) is None
            case cst.BinaryOperation() | cst.UnaryOperation() | cst.Comparison():
                return outline.defines_operators
            case cst.Attribute():  # a property
                return node.attr.value in outline.functions or "__getattr__" in outline.functions
            case cst.Subscript():
                return "__getitem__" in outline.functions
            case cst.AssignTarget(target=cst.Tuple(elements=elements)):
                return self._has_iterators() or not all(_is_name(each.value) for each in elements)
            case cst.AssignTarget():
                return not _is_name(node.target)
            case cst.StarredElement() | cst.Arg(star="*") | cst.In() | cst.NotIn():
                return self._has_iterators()
        return isinstance(node, _RUNS_OTHER_CODE) or node in outline.magics

    def _has_iterators(self) -> bool:
        return not _ITERATION.isdisjoint(self._outline.functions) or self._outline.has_generators

    def _readers(self, value: cst.CSTNode) -> list[cst.CSTNode]:
        """The operations that read this value's memory, if nothing else can get at it.

        The module's root stands for whoever looks at a global in the end.
        """
        self._steps += 1
        _require(self._steps < MAX_STEPS)
        outline = self._outline
        user = self._user_of(value)
        if isinstance(user, cst.Expr):
            return []
        if isinstance(user, cst.FormattedStringExpression):
            return [user]
        if isinstance(user, cst.Assign):
            return [r for each in user.targets for r in self._readers_of_name(user, each.target)]
        effect = Effect.SHARES if user is self._view else effect_of(outline, user)
        if effect is Effect.COMPUTES:
            return [user]
        _require(effect is not None and first_operand(outline, user) is value)
        if effect is Effect.DESCRIBES:
            return []
        if effect is Effect.SHARES:
            return self._readers(user)
        match outline.parents[user]:
            case cst.Assign(targets=[cst.AssignTarget(target=cst.Tuple() as names)]) as unpacking:
                targets = (each.value for each in names.elements if isinstance(each, cst.Element))
                _require(all(isinstance(each, cst.Element) for each in names.elements))
                return [r for target in targets for r in self._readers_of_name(unpacking, target)]
        raise _NotShownError

    def _user_of(self, value: cst.CSTNode) -> cst.CSTNode:
        """The operation or statement that takes this value."""
        parents = self._outline.parents
        parent = parents[value]
        if isinstance(parent, cst.Element) and isinstance(parents[parents[parent]], cst.Arg):
            call = parents[parents[parents[parent]]]
            if isinstance(call, cst.Call) and self._is_from_torch(call):  # as `cat([a, b])`
                return call
        if isinstance(parent, cst.Arg | cst.ComparisonTarget):
            return parents[parent]
        outer = parents.get(parent)
        is_method = isinstance(outer, cst.Call) and outer.func is parent
        return outer if outer and is_method and isinstance(parent, cst.Attribute) else parent

    def _readers_of_name(self, assignment: cst.Assign, target: cst.CSTNode) -> list[cst.CSTNode]:
        outline = self._outline
        is_kept = isinstance(target, cst.Name) and self._variables.is_kept(assignment, target)
        readers: list[cst.CSTNode] = [outline.root] if is_kept else []
        for read in self._reached(assignment, target):
            _require(outline.start_of(read) >= outline.end_of(assignment))
            _require(outline.holds(outline.block_of(assignment), read))
            readers += self._readers(read)
        return readers

    def _reached(self, assignment: cst.Assign, target: cst.CSTNode) -> list[cst.Name]:
        if isinstance(target, cst.Name):
            reached = self._variables.reached(assignment, target)
            if reached is not None:
                return reached
        raise _NotShownError


def _require(holds: bool) -> None:
    if not holds:
        raise _NotShownError


def _is_name(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Name)
