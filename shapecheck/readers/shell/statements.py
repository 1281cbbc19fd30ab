"""The shell's control flow. Both arms of an undecided test are followed, and then joined."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from shapecheck.readers.command import SkippedCommand
from shapecheck.readers.shell import assignments, conditions, programs
from shapecheck.readers.shell.arithmetic import calculate
from shapecheck.readers.shell.conditions import Truth
from shapecheck.readers.shell.programs import BreakError, ContinueError, LeaveError
from shapecheck.readers.shell.state import LimitError, State, input_of
from shapecheck.readers.shell.texts import Source, known, written
from shapecheck.readers.shell.words import Expander

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_DEPTH = 60
MAX_ROUNDS = 1_000

_BLOCKS = ("program", "compound_statement", "do_group", "else_clause")
_READS_OPTIONS = re.compile(r"\A.*(\$#|getopts)|\bshift\b")  # a loop over a script's own arguments
_LAUNCH = re.compile(r"\b(python[\d.]*|torchrun|accelerate|deepspeed)\s.*(\.py\b|-m )")


class Shell:
    def __init__(self, state: State, source: Source, depth: int = 0) -> None:
        self.state = state
        self.source = source
        self.depth = depth
        self.is_testing = False  # otherwise a program is taken to succeed

    @property
    def expander(self) -> Expander:
        return Expander(self.state, self.source)

    def nested(self, state: State, source: Source) -> Shell:
        return Shell(state, source, self.depth + 1)

    def run(self, node: Node) -> Truth:
        self.state.reading.spend()
        if self.depth > MAX_DEPTH:
            raise LimitError(f"it is nested more than {MAX_DEPTH} deep")
        self.depth += 1
        try:
            return self._statement(node)
        finally:
            self.depth -= 1

    def _statement(self, node: Node) -> Truth:
        kind = node.type
        if node.is_error or (node.has_error and kind not in (*_BLOCKS, *_COMPOUND)):
            return self._not_understood(node)
        if kind in _BLOCKS and not (node.children and node.children[0].type == "(("):
            return self._block(node.named_children)
        if kind in _COMPOUND:
            return _COMPOUND[kind](self, node)
        if kind == "command":
            return programs.run_command(self, node)
        if (text := self.source.text(node)).startswith("(("):
            number = calculate(self.state, text[2:-2])
            return None if number is None else number != 0
        if kind == "test_command":
            words = [self.expander.text(each) for each in conditions.operands(node)]
            return conditions.holds(self.state, words[1:-1], text.startswith("[["))
        if kind == "function_definition":
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if name and body:
                self.state.functions[self.source.text(name)] = self.source, body
        assignments.declare(self.expander, node)
        return True

    def _not_understood(self, node: Node) -> Truth:
        self.state.forget_all()
        text = written(self.source.of(node))
        if first := next(filter(_LAUNCH.search, text.split("\n")), "").strip(" \t\\"):
            reason = "its shell syntax is not understood"
            self.state.reading.skipped.append(
                SkippedCommand(first, reason, self.source.place(node))
            )
        return None

    def _block(self, statements: Sequence[Node]) -> Truth:
        truth: Truth = True
        for statement in statements:
            if statement.type == "comment":
                continue
            following = statement.next_sibling
            if statement.type == "command" and following and following.is_error:
                truth = self._not_understood(statement)  # which may have lost its end
            else:
                truth = self.run(statement)
        return truth

    def _test(self, statements: Sequence[Node]) -> Truth:
        was_testing, self.is_testing = self.is_testing, True
        try:
            return self._block(statements)
        finally:
            self.is_testing = was_testing

    def _branch(self, truth: Truth, yes: Callable[[], Truth], no: Callable[[], Truth]) -> Truth:
        if truth is not None:
            return yes() if truth else no()
        before, ends = self.state.copy(), []
        leaving: list[LeaveError] = []
        for arm in (yes, no):
            vars(self.state).update(vars(before.copy()))
            try:
                arm()
                ends.append(self.state.copy())
            except LeaveError as error:
                leaving.append(error)
                if type(error) is not LeaveError:  # it is taken up again, after a loop or a call
                    ends.append(self.state.copy())
        if len(leaving) == 2:
            vars(self.state).update(vars(ends[0] if ends else before))
            for other in ends[1:]:
                self.state.join(other)
            raise max(leaving, key=lambda error: type(error) is not LeaveError)
        vars(self.state).update(vars(ends[0]))
        self.state.join(ends[-1])
        return None

    def _list(self, node: Node) -> Truth:
        left, right = node.named_children[0], node.named_children[-1]
        is_and = any(child.type == "&&" for child in node.children)
        truth = self.run(left)
        goes_on = truth if is_and else conditions.negated(truth)
        return self._branch(goes_on, lambda: self.run(right), lambda: truth)

    def _apart(self, node: Node) -> Truth:
        """The parts of a pipe, or a subshell, which change nothing outside them."""
        parts = node.named_children
        for part in [[each] for each in parts] if node.type == "pipeline" else [parts]:
            with suppress(LeaveError):
                self.nested(self.state.copy(), self.source)._block(part)
        return None if self.is_testing or node.type == "pipeline" else True

    def _redirected(self, node: Node) -> Truth:
        body = node.child_by_field_name("body")
        redirects = node.children_by_field_name("redirect")
        later = [
            word for each in redirects for word in each.children_by_field_name("destination")[1:]
        ]
        if body is None or any(each.has_error for each in redirects):
            return self._not_understood(node)
        if body.type == "command" and not body.has_error:
            return programs.run_command(self, body, later)
        return self._not_understood(node) if later else self.run(body)

    def _negated(self, node: Node) -> Truth:
        return conditions.negated(self._test(node.named_children))

    def _if(self, node: Node, later: Sequence[Node] = ()) -> Truth:
        then = next((at for at, each in enumerate(node.children) if each.type == "then"), 0)
        test = [each for each in node.children[:then] if each.is_named]
        rest = [each for each in node.children[then:] if each.is_named]
        body = [each for each in rest if not each.type.endswith("_clause")]
        later = [*rest[len(body) :], *later]

        def otherwise() -> Truth:
            if later and later[0].type == "elif_clause":
                return self._if(later[0], later[1:])
            return self._block(later)

        truth = self._test(test)
        if truth is None and self._sets_default(test, body):
            truth = True
        return self._branch(truth, lambda: self._block(body), otherwise)

    def _sets_default(self, test: list[Node], body: list[Node]) -> bool:
        """Whether this is `if [ -z "$X" ]; then X=...`, the long way to write `${X:-...}`."""
        if [each.type for each in test] != ["test_command"]:
            return False
        words = [self.expander.text(each) for each in conditions.operands(test[0])][1:-1]
        is_unset = len(words) == 2 and known(words[0]) == "-z" and input_of(words[1])
        return bool(is_unset) and all(each.type in assignments.KINDS for each in body)

    def _case(self, node: Node) -> Truth:
        value = node.child_by_field_name("value")
        subject = self.expander.text(value) if value else ()
        items = [each for each in node.named_children if each.type == "case_item"]

        def from_item(at: int) -> Truth:
            if at == len(items):
                return True
            patterns = items[at].children_by_field_name("value")
            body = [each for each in items[at].named_children if each not in patterns]
            truth = conditions.any_of(
                conditions.matches(self.state, subject, self.expander.text(pattern))
                for pattern in patterns
            )
            return self._branch(truth, lambda: self._block(body), lambda: from_item(at + 1))

        return from_item(0) if len(items) < MAX_DEPTH else self._not_understood(node)

    def _round(self, body: Node | None) -> Truth:
        with suppress(ContinueError):
            return body and self.run(body)
        return True

    def _some_rounds(self, loop: Node) -> None:
        """Any number of rounds, in which whatever the loop changes is unknown."""
        body = loop.child_by_field_name("body")
        reading = self.state.reading
        counts = len(reading.commands), len(reading.skipped)
        for _ in range(2):
            del reading.commands[counts[0] :], reading.skipped[counts[1] :]
            self._branch(None, lambda: self._round(body), lambda: True)

    def _for(self, node: Node) -> Truth:
        variable, values = (
            node.child_by_field_name("variable"),
            node.children_by_field_name("value"),
        )
        name = self.source.text(variable) if variable else ""
        with suppress(BreakError):
            for word in self.expander.words(values) if values else self.state.items("@"):
                if known(word) is None:
                    self.state.set(
                        name, tuple(p._replace(is_spread=False, input=None) for p in word)
                    )
                    self._some_rounds(node)
                else:
                    self.state.set(name, word)
                    self._round(node.child_by_field_name("body"))
        return True

    def _counting_for(self, node: Node) -> Truth:
        header = self.source.text(node).partition("((")[2].partition("))")[0].split(";")
        if len(header) != 3:
            return self._not_understood(node)
        calculate(self.state, header[0])

        def goes_on() -> Truth:
            number = calculate(self.state, header[1])
            return None if number is None else number != 0

        return self._loop(node, goes_on, lambda: calculate(self.state, header[2]))

    def _while(self, node: Node) -> Truth:
        test = [each for each in node.children_by_field_name("condition") if each.is_named]
        is_until = node.children[0].type == "until"

        def goes_on() -> Truth:
            truth = self._test(test)
            return conditions.negated(truth) if is_until else truth

        return self._loop(node, goes_on, lambda: None)

    def _loop(self, node: Node, goes_on: Callable[[], Truth], step: Callable[[], object]) -> Truth:
        if not self.state.arguments and _READS_OPTIONS.search(self.source.text(node)):
            return True
        with suppress(BreakError):
            for _ in range(MAX_ROUNDS):
                before = self.state.copy()
                if not (truth := goes_on()):
                    break
                self._round(node.child_by_field_name("body"))
                step()
                if self.state == before:
                    return True
            if truth is not False:
                before = self.state.copy()
                step()
                self.state.join(before)
                self._some_rounds(node)
        return True


_COMPOUND: dict[str, Callable[[Shell, Node], Truth]] = {
    "list": Shell._list,
    "pipeline": Shell._apart,
    "subshell": Shell._apart,
    "redirected_statement": Shell._redirected,
    "negated_command": Shell._negated,
    "if_statement": Shell._if,
    "case_statement": Shell._case,
    "for_statement": Shell._for,
    "c_style_for_statement": Shell._counting_for,
    "while_statement": Shell._while,
}
