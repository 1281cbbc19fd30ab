"""From a file's content to its tree, or to the reasons why it has none. Needs a deep stack."""

from __future__ import annotations

import re
from functools import cached_property

import libcst as cst
from msgspec.structs import replace

from shapecheck.findings.codes import OVER_LIMIT, SYNTAX_ERROR
from shapecheck.findings.finding import Span
from shapecheck.syntax import notebooks
from shapecheck.syntax.errors import Problem, SourceError
from shapecheck.syntax.limits import check_cells, check_limits
from shapecheck.syntax.native import parse_natively
from shapecheck.syntax.nodes import Tree
from shapecheck.syntax.positions import locate
from shapecheck.syntax.sharing import shared_punctuation
from shapecheck.syntax.statements import Lowering
from shapecheck.syntax.text import Content, bare_code

_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[\w@]")


class ParsedFile:
    """Holds LibCST's tree, which is large: take what is needed and let it go."""

    def __init__(self, path: str, content: Content) -> None:
        self.tree: Tree | None = None
        self.problems: list[Problem] = []
        self._parts: list[tuple[cst.Module, list[cst.CSTNode], int | None, int, str]] = []
        try:
            self._lower(notebooks.texts(path, content))
        except SourceError as error:
            self.problems = [error.problem]
        except RecursionError:
            self.problems = [Problem(OVER_LIMIT.number, "not checked: nested too deeply")]

    def _lower(self, texts: dict[int | None, str]) -> None:
        if None not in texts:
            check_cells([*texts.values()])
        lowering = Lowering()
        for cell, text in texts.items():
            code, margin = (text, 0) if cell is None else notebooks.as_python(text)
            try:
                module = parse(code)
            except SourceError as error:
                if cell is None:
                    raise
                column = error.problem.column + margin
                self.problems.append(replace(error.problem, cell=cell, column=column))
                continue
            first = len(lowering.origins)
            lowering.add(module)
            self._parts.append((module, lowering.origins[first:], cell, margin, code))
        self.tree = lowering.tree()

    @cached_property
    def spans(self) -> list[Span]:
        """The place of each node, by its id."""
        return [span for part in self._parts for span in locate(*part)]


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
