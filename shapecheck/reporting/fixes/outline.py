"""A file's syntax tree, indexed for the questions that a fix must ask. Needs a deep stack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import libcst as cst

from shapecheck.findings.finding import Finding, Note, Span
from shapecheck.syntax import notebooks
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.parsing import parse
from shapecheck.syntax.positions import locate
from shapecheck.syntax.text import Content


class Outline:
    def __init__(self, path: str, content: Content) -> None:
        self.is_whole = True  # False if some of the code could not be read
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.spans: dict[cst.CSTNode, Span] = {}  # of calls and names
        self.names: dict[str, list[cst.Name]] = defaultdict(list)
        self.functions: dict[str, list[cst.FunctionDef]] = defaultdict(list)
        self.imports: dict[str, str] = {}  # a local name: the dotted name that it stands for
        self._calls: dict[tuple[int | None, int, int], cst.Call] = {}
        for cell, text in notebooks.texts(path, content).items():
            code, margin = (text, 0) if cell is None else notebooks.as_python(text)
            try:
                self._add(parse(code), cell, margin)
            except (SourceError, RecursionError):
                self.is_whole = False

    def call_at(self, place: Finding | Note) -> cst.Call | None:
        return self._calls.get((place.cell, place.end_line, place.end_column))

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def function_around(self, node: cst.CSTNode) -> cst.FunctionDef | None:
        functions = (each for each in self.ancestors(node) if isinstance(each, cst.FunctionDef))
        return next(functions, None)

    def _add(self, module: cst.Module, cell: int | None, margin: int) -> None:
        placed: list[cst.CSTNode] = []
        pending: list[cst.CSTNode] = [module]
        while pending:
            node = pending.pop()
            if isinstance(node, cst.Import | cst.ImportFrom):
                self.imports.update(_imported(node))
                continue
            if isinstance(node, cst.FunctionDef):
                self.functions[node.name.value].append(node)
            elif isinstance(node, cst.Name):
                self.names[node.value].append(node)
            if isinstance(node, cst.Name | cst.Call):
                placed.append(node)
            children = node.children
            self.parents.update(dict.fromkeys(children, node))
            pending += children
        for node, span in zip(placed, locate(module, placed, cell, margin), strict=True):
            self.spans[node] = span
            if isinstance(node, cst.Call):
                self._calls[cell, span.end_line, span.end_column] = node


def _imported(statement: cst.Import | cst.ImportFrom) -> Iterator[tuple[str, str]]:
    if isinstance(statement.names, cst.ImportStar):
        return
    prefix = ""
    if isinstance(statement, cst.ImportFrom):
        module = cst.Module([]).code_for_node(statement.module) if statement.module else ""
        prefix = f"{'.' * len(statement.relative)}{module}."
    for alias in statement.names:
        name = alias.evaluated_name if alias.asname else alias.evaluated_name.partition(".")[0]
        yield alias.evaluated_alias or name, prefix + name


def root_name(node: cst.BaseExpression) -> cst.Name | None:
    """The `x` of `x.t()[0].data`."""
    while isinstance(node, cst.Call | cst.Attribute | cst.Subscript):
        node = node.func if isinstance(node, cst.Call) else node.value
    return node if isinstance(node, cst.Name) else None


def last_name(node: cst.BaseExpression) -> str:
    """The `relu` of both `torch.relu` and `relu`; empty for other expressions."""
    name = node.attr if isinstance(node, cst.Attribute) else node
    return name.value if isinstance(name, cst.Name) else ""
