"""From a file's content to its tree, or to the reasons why it has none. Needs a deep stack."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property

import libcst as cst
from msgspec.structs import replace

from shapecheck.findings.codes import OVER_LIMIT, SYNTAX_ERROR
from shapecheck.findings.finding import Span
from shapecheck.syntax import notebooks
from shapecheck.syntax.errors import Problem, SourceError
from shapecheck.syntax.ipython import Kernel, Python, for_broken_cell
from shapecheck.syntax.limits import check_cells, check_limits
from shapecheck.syntax.native import parse_natively
from shapecheck.syntax.nodes import Handler, Tree, Try
from shapecheck.syntax.placing import Comment, declarations_in, place
from shapecheck.syntax.positions import locate
from shapecheck.syntax.sharing import shared_punctuation
from shapecheck.syntax.stand_ins import plain_nodes, unvalidated
from shapecheck.syntax.statements import Lowering
from shapecheck.syntax.text import Content, bare_code, decode

_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[\w@]")


class ParsedFile:
    def __init__(self, path: str, content: Content) -> None:
        self.tree: Tree | None = None
        self.problems: list[Problem] = []
        self._parts: list[tuple[Python, int | None, bool]] = []
        self._lowering = Lowering()
        self._declarations: list[Comment] = []
        try:
            if notebooks.is_notebook(path):
                self._add_cells(notebooks.cells(content))
            else:
                self._add(Python(decode(content), 0, {}), None)
            tree = self._lowering.tree()
            if self._declarations:
                self.problems += place(tree, self._declarations, self.spans)
            self.tree = tree
        except SourceError as error:
            self.problems = [error.problem]
        except RecursionError:
            self.problems = [Problem(OVER_LIMIT.number, "not checked: nested too deeply")]
        self._lowering.origins.clear()

    def _add_cells(self, cells: dict[int, notebooks.Cell]) -> None:
        check_cells([cell.text for cell in cells.values()])
        kernel = Kernel()
        for number, cell in cells.items():
            python = kernel.python_of(cell.text)
            try:
                self._add(python, number, cell.may_fail)
            except SourceError as error:
                problem = error.problem
                column = problem.column + python.margin + python.shifts.get(problem.line, 0)
                if not (cell.may_fail and problem.code == SYNTAX_ERROR.number):
                    self.problems.append(replace(problem, cell=number, column=column))
                with suppress(SourceError):
                    self._add(Python(for_broken_cell(python.code), 0, {}), number)

    def _add(self, python: Python, cell: int | None, may_fail: bool = False) -> None:
        check_limits(python.code)
        with plain_nodes():
            if (module := _parsed_or_none(python.code)) is not None:
                _lower(self._lowering, module, may_fail)
        if module is None:
            _lower(self._lowering, parse(python.code), may_fail)
        self._parts.append((python, cell, may_fail))
        self._declarations += declarations_in(python, cell)

    @cached_property
    def spans(self) -> list[Span]:
        """The place of each node, by its id. That takes a second parse, with LibCST's own nodes."""
        lowering, spans = Lowering(), []
        for python, cell, may_fail in self._parts:
            with unvalidated(), shared_punctuation():
                module = cst.parse_module(python.code)
            first = len(lowering.origins)
            _lower(lowering, module, may_fail)
            for span in locate(module, lowering.origins[first:], cell, python.margin, python.code):
                spans.append(_shifted(span, python.shifts) if python.shifts else span)
        return spans + [comment.span for comment in self._declarations]


def _lower(lowering: Lowering, module: cst.Module, may_fail: bool) -> None:
    statements = len(lowering.body)
    lowering.add(module)
    if may_fail and (body := lowering.body[statements:]):
        node = lowering.number(lowering.origins[body[0].id])
        lowering.body[statements:] = [Try(node, body, [Handler(None, None, [])], [], [])]


def _parsed_or_none(text: str) -> cst.Module | None:
    try:
        return cst.parse_module(text)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # `parse` explains it
        return None


def _shifted(span: Span, shifts: dict[int, int]) -> Span:
    column = span.column + shifts.get(span.line, 0)
    return replace(span, column=column, end_column=span.end_column + shifts.get(span.end_line, 0))


def parse(text: str) -> cst.Module:
    check_limits(text)
    try:
        with shared_punctuation():
            return cst.parse_module(text)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as refusal:  # a panic in LibCST's Rust code is no Exception
        raise _explained(text, refusal) from refusal


def _explained(text: str, refusal: BaseException) -> SourceError:
    message = str(getattr(refusal, "message", refusal)).removeprefix("parser error: ")
    message = re.sub(r" at byte range.*|^error at \d+:\d+: |\n.*", "", message, flags=re.DOTALL)
    line = min(getattr(refusal, "raw_line", 1), text.count("\n") + 1)
    verdict = parse_natively(text)
    if not isinstance(verdict, SyntaxError):
        message = f"not checked: LibCST cannot parse this code, though it may be valid ({message})"
        return SourceError(OVER_LIMIT, message, line)
    if verdict.lineno is None or _is_newer_syntax(text, verdict.lineno, line):
        cause = verdict.msg if verdict.lineno is None else message
        return SourceError(SYNTAX_ERROR, cause, line, getattr(refusal, "raw_column", 0) + 1)
    return SourceError(SYNTAX_ERROR, verdict.msg, verdict.lineno, max(verdict.offset or 1, 1))


def _is_newer_syntax(text: str, line: int, libcst_line: int) -> bool:
    """Whether this Python stopped in a top-level statement that LibCST read without trouble."""
    code = bare_code(text).split("\n")
    following = (n for n in range(line, len(code)) if _STARTS_STATEMENT.match(code[n]))
    end = next(following, len(code))
    if libcst_line <= end:
        return False
    try:
        cst.parse_module("\n".join([*text.split("\n")[:end], ""]))
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        return False
    return True
