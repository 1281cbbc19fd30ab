"""Which assignments and reads of a variable belong together. None means that it cannot be told."""

from __future__ import annotations

from collections.abc import Callable

import libcst as cst

from shapecheck.reporting.fixes.outline import LOOPS, Outline

_SCOPES = (cst.FunctionDef, cst.Lambda, cst.ClassDef, cst.GeneratorExp)
_REFLECTION = ("eval", "exec", "globals", "locals", "vars", "get_ipython")


class Variables:
    def __init__(self, outline: Outline, is_imported: Callable[[], bool]) -> None:
        self._outline = outline
        self._is_imported = is_imported

    def occurrences(self, name: cst.Name) -> list[cst.Name] | None:
        """All of them in order, if no code but that of the name's own scope can get at it."""
        outline = self._outline
        scope = outline.around(name, _SCOPES)
        if not outline.is_whole or name.value in outline.hidden_words:
            return None
        if not isinstance(scope, cst.FunctionDef) and (scope or self._is_imported()):
            return None
        if any(self._within(word, scope) for word in _REFLECTION):
            return None
        namesakes = self._within(name.value, scope)
        if any(isinstance(outline.parents[other], cst.NameItem) for other in namesakes):
            return None  # `global` or `nonlocal`
        shadowing = [
            function
            for other in namesakes
            if isinstance(outline.parents[other], cst.Param | cst.AssignTarget)
            and isinstance(function := outline.around(other, _SCOPES), cst.FunctionDef)
            and function is not scope
        ]
        own = [other for other in namesakes if not any(self._is_local(other, f) for f in shadowing)]
        return own if all(outline.around(other, _SCOPES) is scope for other in own) else None

    def assignment_before(self, read: cst.Name) -> cst.Assign | None:
        """The last `name = value` before this read, if each run of the read has one to itself."""
        outline = self._outline
        earlier = [
            assignment
            for other in self.occurrences(read) or ()
            if (assignment := self.assignment_to(other))
            and outline.end_of(assignment) <= outline.start_of(read)
        ]
        if not earlier or len(earlier[-1].targets) > 1:
            return None
        block = outline.block_of(earlier[-1])
        if not outline.holds(block, read) or outline.repeats_within(read, block):
            return None
        return earlier[-1]

    def assignment_to(self, name: cst.Name) -> cst.Assign | None:
        target = self._outline.parents[name]
        assignment = self._outline.parents[target] if isinstance(target, cst.AssignTarget) else None
        return assignment if isinstance(assignment, cst.Assign) else None

    def reached(self, assignment: cst.Assign, target: cst.Name) -> list[cst.Name] | None:
        """The occurrences that may see what is assigned here, other than plain new assignments."""
        outline = self._outline
        every = self.occurrences(target)
        if every is None:
            return None
        start, end = outline.end_of(assignment), self._end_of_life(assignment, every)
        if end is None:
            loops = [each for each in outline.ancestors(assignment) if isinstance(each, LOOPS)]
            start = outline.start_of(loops[-1]) if loops else start
        return [
            other
            for other in every
            if start <= outline.start_of(other)
            and (end is None or outline.start_of(other) < end)
            and other is not target
            and not self.assignment_to(other)
        ]

    def is_kept(self, assignment: cst.Assign, target: cst.Name) -> bool:
        """Whether the value is still a global's when the file has run, for anyone to look at."""
        if self._outline.around(assignment, _SCOPES):
            return False
        return self._end_of_life(assignment, self.occurrences(target) or []) is None

    def _end_of_life(self, assignment: cst.Assign, every: list[cst.Name]) -> int | None:
        """Where a later assignment replaces the value, on every way that goes on."""
        outline = self._outline
        if outline.around(assignment, (cst.Try, cst.TryStar)):
            return None
        start, block = outline.end_of(assignment), outline.block_of(assignment)
        for later in map(self.assignment_to, every):
            if later and outline.start_of(later) >= start and outline.block_of(later) is block:
                between = outline.nodes[start : outline.start_of(later)]
                jumps = any(isinstance(node, cst.Break | cst.Continue) for node in between)
                return None if jumps else outline.end_of(later)
        return None

    def _within(self, word: str, scope: cst.CSTNode | None) -> list[cst.Name]:
        outline = self._outline
        return [
            name
            for name in outline.names[word]
            if outline.is_variable(name) and (scope is None or self._is_local(name, scope))
        ]

    def _is_local(self, name: cst.Name, scope: cst.CSTNode) -> bool:
        """Defaults and decorators belong to the scope around a function."""
        outline = self._outline
        parent = outline.parents[name]
        if isinstance(parent, cst.Param) and parent.name is name:
            return outline.holds(scope, name)
        return outline.holds(getattr(scope, "body", scope), name)
