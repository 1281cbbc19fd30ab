"""A file's syntax tree, indexed for the questions that a fix must ask. Needs a deep stack."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import libcst as cst

from shapecheck.findings.finding import Finding, Span
from shapecheck.syntax import notebooks
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.ipython import Kernel, Python
from shapecheck.syntax.parsing import parse
from shapecheck.syntax.positions import locate
from shapecheck.syntax.text import Content

LOOPS = (cst.For, cst.While, cst.BaseComp)

_Kinds = type[cst.CSTNode] | tuple[type[cst.CSTNode], ...]
_OPERATOR = re.compile(
    r"__r?(add|sub|mul|matmul|truediv|floordiv|mod|pow|and|or|xor|[lr]shift)__"
    r"|__(neg|pos|invert|eq|ne|lt|le|gt|ge|contains|torch_function|torch_dispatch)__"
)
_MAY_HIDE_MAGIC = (cst.Module, cst.BaseSmallStatement)
_READING = (cst.Attribute, cst.Subscript, cst.Call, cst.Arg, cst.BinaryOperation, cst.Return)


class Outline:
    """A notebook's cells count as one module, in their order."""

    def __init__(self, path: str, content: Content) -> None:
        self.is_whole = True  # False if some of the code could not be read
        self.hidden_words: set[str] = set()  # in a notebook's magics
        self.magics: set[cst.CSTNode] = set()  # the cells that have one, and their statements
        self.nodes: list[cst.CSTNode] = []  # each before its children, as they are written
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.spans: dict[cst.CSTNode, Span] = {}  # of calls and names
        self.names: dict[str, list[cst.Name]] = defaultdict(list)
        self.functions: set[str] = set()
        self.imports: dict[str, str] = {}  # a local name: the dotted name that it stands for
        self.root = cst.Module([])
        self._ranges: dict[cst.CSTNode, tuple[int, int]] = {}  # places in `nodes`
        self._calls: dict[tuple[int | None, int, int], cst.Call] = {}
        kernel = Kernel()
        for cell, text in notebooks.texts(path, content).items():
            python = Python(text, 0, {}) if cell is None else kernel.python_of(text)
            code = python.code
            changed = {*map(str.strip, text.split("\n"))} - {*map(str.strip, code.split("\n"))}
            self.hidden_words.update(re.findall(r"\w+", " ".join(changed)))
            first = len(self.nodes)
            try:
                self._add(python, cell)
            except (SourceError, RecursionError):
                self.is_whole = False
            if changed:
                self.magics.update(n for n in self.nodes[first:] if isinstance(n, _MAY_HIDE_MAGIC))
        self._ranges[self.root] = 0, len(self.nodes)

    def call_at(self, place: Finding) -> cst.Call | None:
        return self._calls.get((place.cell, place.end_line, place.end_column))

    def start_of(self, node: cst.CSTNode) -> int:
        return self._ranges[node][0]

    def end_of(self, node: cst.CSTNode) -> int:
        return self._ranges[node][1]

    def holds(self, outer: cst.CSTNode, node: cst.CSTNode) -> bool:
        return self.start_of(outer) <= self.start_of(node) < self.end_of(outer)

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def around(self, node: cst.CSTNode, kinds: _Kinds) -> cst.CSTNode | None:
        return next((each for each in self.ancestors(node) if isinstance(each, kinds)), None)

    def block_of(self, node: cst.CSTNode) -> cst.CSTNode:
        return self.around(node, cst.BaseSuite) or self.root

    def statement_of(self, node: cst.CSTNode, block: cst.CSTNode | None = None) -> cst.CSTNode:
        """The innermost statement around the node, or else the one directly in this block."""
        return next(
            each
            for each in self.ancestors(node)
            if isinstance(each, cst.BaseSmallStatement | cst.BaseCompoundStatement)
            and (block is None or self.block_of(each) is block)
        )

    def repeats_within(self, node: cst.CSTNode, block: cst.CSTNode) -> bool:
        loop = self.around(node, LOOPS)
        return loop is not None and self.holds(block, loop)

    def is_attribute(self, name: cst.Name) -> bool:
        parent = self.parents[name]
        return isinstance(parent, cst.Attribute) and parent.attr is name

    def is_variable(self, name: cst.Name) -> bool:
        parent = self.parents[name]
        is_keyword = isinstance(parent, cst.Arg) and parent.keyword is name
        return not is_keyword and not self.is_attribute(name)

    def is_plain_read(self, node: cst.CSTNode) -> bool:
        """False for whatever may bind it."""
        return isinstance(self.parents[node], _READING)

    def is_only_called(self, word: str) -> bool:
        """Whether this built-in is still the built-in."""
        return word not in self.functions and all(
            self.is_plain_read(name) or isinstance(self.parents[name], cst.Annotation | cst.Index)
            for name in self.names[word]
        )

    def dotted(self, node: cst.BaseExpression) -> str:
        """`torch.nn.functional.relu` for `F.relu`; empty for what is not imported."""
        if isinstance(node, cst.Attribute):
            module = self.dotted(node.value)
            return module and f"{module}.{node.attr.value}"
        return self._lasting_imports.get(node.value, "") if isinstance(node, cst.Name) else ""

    @cached_property
    def _lasting_imports(self) -> dict[str, str]:
        """With a `?` for the names that something else may bind too."""
        return {
            word: dotted
            if all(map(self.is_plain_read, filter(self.is_variable, self.names[word])))
            else "?"
            for word, dotted in self.imports.items()
        }

    def redefines(self, method: str) -> bool:
        attributes = (self.parents[name] for name in self.names[method] if self.is_attribute(name))
        return method in self.functions or any(
            isinstance(self.parents[attribute], cst.AssignTarget) for attribute in attributes
        )

    @cached_property
    def defines_operators(self) -> bool:
        return any(map(_OPERATOR.fullmatch, self.functions))

    @cached_property
    def has_generators(self) -> bool:
        return any(isinstance(node, cst.Yield | cst.GeneratorExp) for node in self.nodes)

    def _add(self, python: Python, cell: int | None) -> None:
        code, margin = python.code, python.margin
        module, first = parse(code), len(self.nodes)
        self._index(module, self.root)
        placed = [node for node in self.nodes[first:] if isinstance(node, cst.Name | cst.Call)]
        for node, span in zip(placed, locate(module, placed, cell, margin, code), strict=True):
            self.spans[node] = span
            is_moved = any(span.line <= line <= span.end_line for line in python.shifts)
            if isinstance(node, cst.Call) and not is_moved:  # as after a prompt or a magic
                self._calls[cell, span.end_line, span.end_column] = node

    def _index(self, node: cst.CSTNode, parent: cst.CSTNode) -> None:
        start = len(self.nodes)
        self.nodes.append(node)
        self.parents[node] = parent
        if isinstance(node, cst.Import | cst.ImportFrom):
            for name, dotted in _imported(node):
                self.imports[name] = dotted if self.imports.get(name, dotted) == dotted else "?"
        else:
            if isinstance(node, cst.FunctionDef):
                self.functions.add(node.name.value)
            elif isinstance(node, cst.Name):
                self.names[node.value].append(node)
            for child in node.children:
                self._index(child, node)
        self._ranges[node] = start, len(self.nodes)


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
