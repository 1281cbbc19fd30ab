"""What importing a file would do, told by Python's own parser and without lowering the file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.imports import Imported
from shapecheck.syntax.limits import check_limits
from shapecheck.syntax.native import parse_natively

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REPORTERS = frozenset("__all__ log logger logging matplotlib plt print warnings".split())
_CHANGING_CALL = re.compile(r"append|extend|insert|update|merge_\w+|set_\w+|setattr|addsitedir")
_IMPORTING_CALL = re.compile(r"_?_?import_\w*")


@dataclass(slots=True)
class Outline:
    size: int = 0
    imports: list[Imported] = field(default_factory=list)
    changes_others: bool = False  # its top level writes to what it imported
    makes_calls: bool = False  # for their effect, which may be on other modules too
    # The words under which a definition may be put in a registry; "" is the top level itself.
    registers: dict[str, list[str]] = field(default_factory=dict)


def word_of(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


@lru_cache(maxsize=2048)
def outline_of(text: str) -> Outline:
    try:
        check_limits(text)
    except SourceError:
        return Outline()
    tree = parse_natively(text)
    if not isinstance(tree, ast.Module):  # perhaps newer syntax, which lowering does know
        return Outline(len(text), makes_calls=True)
    outline = Outline(len(text))
    may_import = "import_" in text
    own: set[str] = set()  # names of objects that this file made
    for statement, is_sure in _running(tree.body, True):
        if may_import and isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr):
            outline.changes_others |= _imports_by_name(statement)
        if isinstance(statement, ast.Import):
            outline.imports += (Imported(0, alias.name, (), is_sure) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            names = tuple(alias.name for alias in statement.names)
            module = statement.module or ""
            outline.imports.append(Imported(statement.level, module, names, is_sure))
        elif isinstance(statement, _DEFINITIONS):
            _note_words(outline, statement.name, _words_of(statement))
        elif isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
            _note_assignment(outline, statement, own)
        elif isinstance(statement, ast.Delete):
            outline.changes_others |= any(_is_foreign(part, own) for part in statement.targets)
        elif isinstance(statement, ast.Expr):
            _note_calls(outline, statement.value, own)
    return outline


def _running(block: list[ast.stmt], is_sure: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements that run on import, and whether each surely does."""
    for statement in block:
        yield statement, is_sure
        if isinstance(statement, ast.If) and _is_off_on_import(statement.test):
            yield from _running(statement.orelse, is_sure)
        elif not isinstance(statement, _DEFINITIONS):
            yield from _running(getattr(statement, "body", []), False)
            for part in (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
                yield from _running(part.body, False)
            yield from _running(getattr(statement, "orelse", []), False)
            yield from _running(getattr(statement, "finalbody", []), is_sure)


def _is_off_on_import(test: ast.expr) -> bool:
    is_equality = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq)
    return _last_name(test) == "TYPE_CHECKING" or (is_equality and "__main__" in _texts(test))


def _note_assignment(
    outline: Outline, statement: ast.Assign | ast.AugAssign | ast.AnnAssign, own: set[str]
) -> None:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    is_alias = isinstance(statement.value, ast.Name | ast.Attribute | ast.Subscript)
    for target in (part for whole in targets for part in getattr(whole, "elts", [whole])):
        if not isinstance(target, ast.Name) or isinstance(statement, ast.AugAssign):
            outline.changes_others |= _is_foreign(target, own)
        elif is_alias:
            own.discard(target.id)
        else:
            own.add(target.id)
    value = statement.value
    name = _last_name(value.func) if isinstance(value, ast.Call) else ""
    outline.makes_calls |= "regist" in name.lower() and name[0].islower()


def _imports_by_name(statement: ast.stmt) -> bool:
    calls = (part for part in ast.walk(statement) if isinstance(part, ast.Call))
    return any(_IMPORTING_CALL.fullmatch(_last_name(call.func)) for call in calls)


def _note_calls(outline: Outline, value: ast.expr, own: set[str]) -> None:
    call = value.elt if isinstance(value, ast.ListComp) else value
    if isinstance(call, ast.Call) and _is_foreign(call.func, own):
        name = _last_name(call.func)
        outline.makes_calls = True
        outline.changes_others |= bool(_CHANGING_CALL.fullmatch(name))
        _note_words(outline, "", (text for part in call.args[:1] for text in _texts(part)))


def _is_foreign(node: ast.expr, own: set[str]) -> bool:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return isinstance(node, ast.Name) and node.id not in own and node.id not in _REPORTERS


def _words_of(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Iterator[str]:
    parts: list[ast.AST] = [*node.decorator_list]
    if isinstance(node, ast.ClassDef) and (node.bases or parts):
        parts += (*node.bases, *node.keywords)
        parts += (inner for inner in node.body if isinstance(inner, ast.Assign | ast.AnnAssign))
    if parts:
        yield node.name
        yield from (text for part in parts for text in _texts(part))


def _note_words(outline: Outline, name: str, words: Iterator[str]) -> None:
    for word in words:
        outline.registers.setdefault(word_of(word), []).append(name)


def _texts(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield part.value


def _last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
