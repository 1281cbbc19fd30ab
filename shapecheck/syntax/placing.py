"""Puts each declaration into the tree, as a statement where it takes effect."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple

from shapecheck.findings.codes import UNREADABLE_DECLARATION
from shapecheck.findings.finding import Span
from shapecheck.syntax import nodes
from shapecheck.syntax.declarations import DECLARATION, UnreadableError, read_declaration
from shapecheck.syntax.errors import Problem
from shapecheck.syntax.ipython import Python
from shapecheck.syntax.text import bare_code, comments

Block = list[nodes.Statement]
Line = tuple[int, int]  # cell, or 0, and line


class Comment(NamedTuple):
    span: Span
    text: str
    lines: tuple[int, int] | None  # the first and last of its statement; None if it stands alone
    next_line: int  # the next one that has code


class _Entry(NamedTuple):
    line: Line
    column: int  # of its block
    block: Block
    statement: nodes.Statement
    prefix: str  # of private names there


def declarations_in(python: Python, cell: int | None) -> Iterator[Comment]:
    if "shapecheck" not in python.code or not DECLARATION.search(python.code):
        return
    code = bare_code(python.code).split("\n")
    extents = _extents(code)
    for line, column, comment in comments(python.code):
        for match in DECLARATION.finditer(comment):
            start = column + match.start() + python.margin + python.shifts.get(line, 0)
            span = Span(cell, line, start, line, start + len(match[0].rstrip()))
            following = next((n for n in range(line + 1, len(code) + 1) if n in extents), 0)
            yield Comment(span, match[1], extents.get(line), following)


def _extents(code: list[str]) -> dict[int, tuple[int, int]]:
    """For each line of code, the first and last of the lines that brackets or `\\` join it to."""
    extents: dict[int, tuple[int, int]] = {}
    first = depth = 0
    for number, text in enumerate(code, 1):
        first = first or (number if text.strip() else 0)
        depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if first and depth <= 0 and not text.endswith("\\"):
            extents |= dict.fromkeys(range(first, number + 1), (first, number))
            first = depth = 0
    return extents


def place(tree: nodes.Tree, found: Sequence[Comment], spans: Sequence[Span]) -> list[Problem]:
    """The declarations take the ids after those of the code."""
    entries = list(_entries(tree.body, spans, "", is_top=True))
    names = {part.name for part in _walk(tree.body) if hasattr(part, "name")}
    names |= {alias or name.partition(".")[0] for name, alias in _imported(entries)}
    problems = []
    for node, comment in enumerate(found, tree.node_count):
        try:
            _place(read_declaration(comment.text, node), node, comment, entries, tree.body, names)
        except UnreadableError as error:
            span, message = comment.span, f"this declaration cannot be read: {error}"
            code = UNREADABLE_DECLARATION.number
            problems.append(Problem(code, message, span.line, span.column, span.cell))
    tree.node_count += len(found)
    return problems


def _place(
    claims: list[nodes.Claim],
    node: int,
    comment: Comment,
    entries: list[_Entry],
    top: Block,
    names: set[str],
) -> None:
    cell = comment.span.cell or 0
    first, last = comment.lines or (comment.span.line, comment.span.line)
    start = bisect_left(entries, (cell, first), key=lambda entry: entry.line)
    end = bisect_left(entries, (cell, last + 1), key=lambda entry: entry.line)
    following = entries[end] if end < len(entries) else None
    if following and following.line != (cell, comment.next_line):
        following = None
    if start < end:
        here = entries[start]
        here = here if isinstance(here.statement, _HEADERS) else entries[end - 1]
    elif following and (comment.lines or following.column >= comment.span.column):
        here = following
    else:
        earlier = (e for e in reversed(entries[:start]) if e.column <= comment.span.column)
        here = next(earlier, _Entry((0, 0), 0, top, nodes.Jump(-1, ""), ""))
    statement, is_above = here.statement, here is following
    _mangle(claims, here.prefix)
    _require_known(claims, statement if start < end else None, names)
    if is_above and not _is_about_next(claims, statement):
        _insert(here, 0, nodes.Stated(node, claims))
    elif start == end and not is_above:
        _insert(here, 1, nodes.Stated(node, claims))
    elif isinstance(statement, (*_HEADERS, nodes.If, nodes.While)):
        position = next(
            (n for n, each in enumerate(statement.body) if type(each) is not nodes.Stated), None
        )
        statement.body.insert(
            len(statement.body) if position is None else position, nodes.Stated(node, claims)
        )
    else:
        made = [claim for claim in claims if _is_made_by(claim.target, statement)]
        if read := [claim for claim in claims if claim not in made]:
            _insert(here, 0, nodes.Stated(node, read))
        if made:
            _insert(here, 1, nodes.Stated(node, made))


_HEADERS = (nodes.Function, nodes.For, nodes.With)


def _insert(entry: _Entry, offset: int, stated: nodes.Stated) -> None:
    block = entry.block
    entry.block.insert(block.index(entry.statement) + offset if entry.line[1] else 0, stated)


def _require_known(
    claims: list[nodes.Claim], statement: nodes.Statement | None, names: set[str]
) -> None:
    for claim in claims:
        root = _path(claim.target)[0]
        if isinstance(statement, nodes.Function):
            if root not in [parameter.name for parameter in statement.parameters]:
                raise UnreadableError(f"`{statement.name}` has no parameter `{root}`")
        elif root not in names:
            raise UnreadableError(f"the code has no variable `{root}`")


def _is_about_next(claims: list[nodes.Claim], statement: nodes.Statement) -> bool:
    """Whether a comment on its own line speaks of what the statement below it binds anew."""
    roots = {_path(claim.target)[0] for claim in claims}
    if isinstance(statement, nodes.Function):
        return roots <= {parameter.name for parameter in statement.parameters}
    sources: object = getattr(statement, "iterable", None) or getattr(statement, "value", None)
    read = {_path(part) for part in _walk(sources)}
    return type(statement) is not nodes.Augmented and any(
        _is_made_by(claim.target, statement) and _path(claim.target) not in read for claim in claims
    )


def _is_made_by(target: nodes.Expression, statement: nodes.Statement) -> bool:
    match statement:
        case nodes.Assign(targets=targets):
            made = list(targets)
        case nodes.Annotated() | nodes.Augmented() | nodes.For():
            made = [statement.target]
        case nodes.With(items=items):
            made = [name for _, name in items if name]
        case nodes.Evaluate(value=nodes.Call(function=nodes.Attribute(value=owner, name=name))):
            made = [owner] if name.endswith("_") else []
        case nodes.Import(names=names) | nodes.ImportFrom(names=names):
            made = [nodes.Name(-1, alias or name) for name, alias in names]
        case _:
            made = []
    for part in made:
        made += getattr(part, "items", [])
    path = _path(target)
    return any(whole[0] and whole == path[: len(whole)] for whole in map(_path, made))


def _path(node: object) -> tuple[object, ...]:
    """`("a", "b", 0)` for `a.b[0]`. It starts with "" unless it starts with a variable."""
    if isinstance(node, nodes.Attribute):
        return (*_path(node.value), node.name)
    if isinstance(node, nodes.Subscript):
        return (*_path(node.value), node.index.value if type(node.index) is nodes.Constant else ...)
    return (node.name if isinstance(node, nodes.Name) else "",)


def _mangle(claims: list[nodes.Claim], prefix: str) -> None:
    for part in _walk(claims):
        if isinstance(part, nodes.Name | nodes.Attribute) and re.match("__(?!.*__$)", part.name):
            part.name = prefix + part.name


def _entries(
    block: Block, spans: Sequence[Span], prefix: str, is_top: bool = False
) -> Iterator[_Entry]:
    for statement in block:
        span = spans[statement.id]
        column = 1 if is_top else spans[block[0].id].column
        yield _Entry((span.cell or 0, span.line), column, block, statement, prefix)
        inner = f"_{statement.name.lstrip('_')}" if isinstance(statement, nodes.Class) else prefix
        arms = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
        for part in (
            getattr(statement, "body", []),
            *(arm.body for arm in arms),
            getattr(statement, "orelse", []),
            getattr(statement, "final", []),
        ):
            yield from _entries(part, spans, inner)


def _imported(entries: list[_Entry]) -> Iterator[tuple[str, str | None]]:
    for entry in entries:
        if isinstance(entry.statement, nodes.Import | nodes.ImportFrom):
            yield from entry.statement.names


def _walk(root: object) -> Iterator[Any]:
    pending: list[Any] = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, list | tuple):
            pending += part
        elif hasattr(part, "__struct_fields__"):
            pending += astuple(part)
            yield part
