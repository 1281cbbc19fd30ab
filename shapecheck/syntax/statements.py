"""Lowering of statements and patterns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import libcst as cst

from shapecheck.syntax import nodes, remarks
from shapecheck.syntax.expressions import (
    LOWERINGS,
    OPERATORS,
    ExpressionLowering,
    identifier,
    lowers,
)
from shapecheck.syntax.nodes import Expression, Pattern, Statement

_REMARKED = (nodes.Assign, nodes.Annotated, nodes.Return)


class Lowering(ExpressionLowering):
    """Builds one tree from a file's module, or from a notebook's cells in turn."""

    def __init__(self) -> None:
        super().__init__()
        self.body: list[Statement] = []
        self.global_names: set[str] = set()
        self.stored_attributes: set[str] = set()

    def add(self, module: cst.Module) -> None:
        self.body += self.statements(module.body)

    def tree(self) -> nodes.Tree:
        names, attributes = sorted(self.global_names), sorted(self.stored_attributes)
        return nodes.Tree(self.body, len(self.origins), names, attributes)

    def statements(self, body: Sequence[Any]) -> list[Statement]:
        lowered: list[Statement] = []
        for line in body:
            for node in line.body if type(line) is cst.SimpleStatementLine else (line,):
                if (statement := LOWERINGS[type(node)](self, node)) is not None:
                    lowered.append(statement)
                    if isinstance(statement, _REMARKED) and line is not node is line.body[-1]:
                        statement.remark = remarks.after_line(line)
        return lowered

    def suite(self, owner: Any) -> list[Statement]:
        return [] if owner is None else self.statements(owner.body.body)

    def target(self, node: cst.BaseExpression) -> Expression:
        lowered = self.expression(node)
        self.notice_stores(lowered)
        return lowered

    def notice_stores(self, target: Expression) -> None:
        if isinstance(target, nodes.Attribute):
            if not (isinstance(target.value, nodes.Name) and target.value.name == "self"):
                self.stored_attributes.add(target.name)
        elif isinstance(target, nodes.Starred):
            self.notice_stores(target.value)
        elif isinstance(target, nodes.Display):
            for item in target.items:
                self.notice_stores(item)

    def bound_name(self, node: Any) -> str | None:
        return None if node is None else self.mangled(node.value)

    def alias(self, node: cst.AsName | None) -> str | None:
        return None if node is None else self.bound_name(node.name)

    @lowers("Pass")
    def nothing(self, node: cst.Pass) -> None:
        return None

    @lowers("Expr")
    def evaluate(self, node: cst.Expr) -> Statement | None:
        if type(node.value) in (cst.SimpleString, cst.Ellipsis):
            return None
        return nodes.Evaluate(self.number(node), self.expression(node.value))

    @lowers("Assign")
    def assign(self, node: cst.Assign) -> Statement:
        targets = [self.target(each.target) for each in node.targets]
        return nodes.Assign(self.number(node), targets, self.expression(node.value))

    @lowers("AnnAssign")
    def annotated(self, node: cst.AnnAssign) -> Statement:
        target, annotation = self.target(node.target), self.expression(node.annotation.annotation)
        return nodes.Annotated(self.number(node), target, annotation, self.optional(node.value))

    @lowers("AugAssign")
    def augmented(self, node: cst.AugAssign) -> Statement:
        target, value = self.target(node.target), self.expression(node.value)
        return nodes.Augmented(self.number(node), target, OPERATORS[type(node.operator)], value)

    @lowers("TypeAlias")
    def type_alias(self, node: cst.TypeAlias) -> Statement:
        target, value = self.target(node.name), self.expression(node.value)
        return nodes.Assign(self.number(node), [target], value)

    @lowers("Return")
    def returned(self, node: cst.Return) -> Statement:
        return nodes.Return(self.number(node), self.optional(node.value))

    @lowers("Raise")
    def raised(self, node: cst.Raise) -> Statement:
        return nodes.Raise(self.number(node), self.optional(node.exc))

    @lowers("Assert")
    def asserted(self, node: cst.Assert) -> Statement:
        return nodes.Assert(self.number(node), self.expression(node.test))

    @lowers("Del")
    def delete(self, node: cst.Del) -> Statement:
        return nodes.Delete(self.number(node), _flattened(self.target(node.target)))

    @lowers("Break", "Continue")
    def jump(self, node: cst.Break | cst.Continue) -> Statement:
        return nodes.Jump(self.number(node), type(node).__name__.lower())

    @lowers("Global", "Nonlocal")
    def declare(self, node: cst.Global | cst.Nonlocal) -> Statement:
        names = [self.mangled(item.name.value) for item in node.names]
        if type(node) is cst.Global:
            self.global_names.update(names)
        return nodes.Declare(self.number(node), type(node).__name__.lower(), names)

    @lowers("Import", "LazyImport")
    def plain_import(self, node: cst.Import) -> Statement:
        names = [(_dotted(each.name), self.alias(each.asname)) for each in node.names]
        return nodes.Import(self.number(node), names)

    @lowers("ImportFrom", "LazyImportFrom")
    def import_from(self, node: cst.ImportFrom) -> Statement:
        names: list[tuple[str, str | None]] = [("*", None)]
        if not isinstance(node.names, cst.ImportStar):
            names = [(self.mangled(_dotted(n.name)), self.alias(n.asname)) for n in node.names]
        module = "" if node.module is None else _dotted(node.module)
        return nodes.ImportFrom(self.number(node), len(node.relative), module, names)

    @lowers("If")
    def branch(self, node: cst.If) -> Statement:
        test, body, rest = self.expression(node.test), self.suite(node), node.orelse
        orelse = [self.branch(rest)] if type(rest) is cst.If else self.suite(rest)
        return nodes.If(self.number(node), test, body, orelse)

    @lowers("For")
    def for_loop(self, node: cst.For) -> Statement:
        target, iterable = self.target(node.target), self.expression(node.iter)
        body, orelse = self.suite(node), self.suite(node.orelse)
        return nodes.For(self.number(node), target, iterable, body, orelse)

    @lowers("While")
    def while_loop(self, node: cst.While) -> Statement:
        test = self.expression(node.test)
        return nodes.While(self.number(node), test, self.suite(node), self.suite(node.orelse))

    @lowers("With")
    def managed(self, node: cst.With) -> Statement:
        items = [
            (self.expression(item.item), self.target(item.asname.name) if item.asname else None)
            for item in node.items
        ]
        return nodes.With(self.number(node), items, self.suite(node))

    @lowers("Try", "TryStar")
    def attempt(self, node: cst.Try | cst.TryStar) -> Statement:
        body = self.suite(node)
        handlers = [
            nodes.Handler(self.optional(each.type), self.alias(each.name), self.suite(each))
            for each in node.handlers
        ]
        orelse, final = self.suite(node.orelse), self.suite(node.finalbody)
        return nodes.Try(self.number(node), body, handlers, orelse, final)

    @lowers("FunctionDef")
    def function(self, node: cst.FunctionDef) -> Statement:
        decorators = [self.expression(each.decorator) for each in node.decorators]
        parameters, returns = self.parameters(node.params), self.annotation(node.returns)
        outer, self.saw_yield = self.saw_yield, False
        body = self.suite(node)
        is_generator, self.saw_yield = self.saw_yield, outer
        name, is_async = self.mangled(node.name.value), node.asynchronous is not None
        function = nodes.Function(
            self.number(node), name, parameters, returns, decorators, body, is_async, is_generator
        )
        function.docstring, function.comments = remarks.atop_function(node)
        return function

    @lowers("ClassDef")
    def class_definition(self, node: cst.ClassDef) -> Statement:
        decorators = [self.expression(each.decorator) for each in node.decorators]
        bases, keywords = self.arguments([*node.bases, *node.keywords])
        stem = identifier(node.name.value).lstrip("_")
        outer, self.private_prefix = self.private_prefix, stem and f"_{stem}"
        body = self.suite(node)
        self.private_prefix = outer
        name = self.mangled(node.name.value)
        return nodes.Class(self.number(node), name, bases, keywords, decorators, body)

    @lowers("Match")
    def match(self, node: cst.Match) -> Statement:
        subject = self.expression(node.subject)
        cases = [
            nodes.Case(self.pattern(case.pattern), self.optional(case.guard), self.suite(case))
            for case in node.cases
        ]
        return nodes.Match(self.number(node), subject, cases)

    def pattern(self, node: cst.CSTNode) -> Pattern:
        lowered: Pattern = LOWERINGS[type(node)](self, node)
        return lowered

    @lowers("MatchValue", "MatchSingleton")
    def value_pattern(self, node: cst.MatchValue | cst.MatchSingleton) -> Pattern:
        return nodes.MatchValue(self.number(node), self.expression(node.value))

    @lowers("MatchAs", "MatchStar")
    def capture_pattern(self, node: cst.MatchAs | cst.MatchStar) -> Pattern:
        inner, name = getattr(node, "pattern", None), self.bound_name(node.name)
        return nodes.MatchCapture(
            self.number(node),
            None if inner is None else self.pattern(inner),
            None if name == "_" else name,
            type(node) is cst.MatchStar,
        )

    @lowers("MatchSequenceElement")
    def element_pattern(self, node: cst.MatchSequenceElement) -> Pattern:
        return self.pattern(node.value)

    @lowers("MatchList", "MatchTuple")
    def sequence_pattern(self, node: cst.MatchList | cst.MatchTuple) -> Pattern:
        return nodes.MatchSequence(self.number(node), [*map(self.pattern, node.patterns)])

    @lowers("MatchMapping")
    def mapping_pattern(self, node: cst.MatchMapping) -> Pattern:
        items = [(self.expression(each.key), self.pattern(each.pattern)) for each in node.elements]
        return nodes.MatchMapping(self.number(node), items, self.bound_name(node.rest))

    @lowers("MatchClass")
    def class_pattern(self, node: cst.MatchClass) -> Pattern:
        kind, patterns = self.expression(node.cls), [*map(self.pattern, node.patterns)]
        keywords = [(identifier(each.key.value), self.pattern(each.pattern)) for each in node.kwds]
        return nodes.MatchClass(self.number(node), kind, patterns, keywords)

    @lowers("MatchOr")
    def alternatives(self, node: cst.MatchOr) -> Pattern:
        patterns = [self.pattern(each.pattern) for each in node.patterns]
        return nodes.MatchOr(self.number(node), patterns)


def _dotted(node: Any) -> str:
    if type(node) is cst.Attribute:
        return f"{_dotted(node.value)}.{identifier(node.attr.value)}"
    return identifier(node.value)


def _flattened(target: Expression) -> list[Expression]:
    if isinstance(target, nodes.Display):
        return [leaf for item in target.items for leaf in _flattened(item)]
    return [target]
