"""The fix that calls another method, such as `reshape` for `view`, and whether it is certain."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache, partial
from pathlib import PurePath

import libcst as cst
from msgspec.structs import astuple

from shapecheck.findings.analysis import GUESSED
from shapecheck.findings.finding import Edit, Finding, Fix, Span
from shapecheck.project.files import Sources
from shapecheck.reporting.fixes.operands import Operands
from shapecheck.reporting.fixes.outline import Outline
from shapecheck.reporting.fixes.sharing import Sharing
from shapecheck.reporting.fixes.variables import Variables
from shapecheck.syntax.errors import SourceError

# Wherever the old call works, the new one gives the same result.
_VIEWS = {"view": "reshape", "view_as": "reshape_as"}
_PRODUCTS = {"mm": "matmul", "bmm": "matmul", "dot": "matmul", "mv": "matmul"}
_KEYWORDS = {"size": "shape", "mat2": "other", "tensor": "other", "vec": "other"}


class Renamer:
    def __init__(self, sources: Sources, files: Collection[str]) -> None:
        self._outline = cache(lambda path: Outline(path, sources.content(path)))
        self._is_imported = cache(partial(_is_imported, sources, files))

    def fix(self, finding: Finding) -> Fix | None:
        try:
            return self._fix(finding, self._outline(finding.path))
        except SourceError:
            return None

    def _fix(self, finding: Finding, outline: Outline) -> Fix | None:
        call = outline.call_at(finding)
        if call is None or not isinstance(call.func, cst.Attribute):
            return None
        old = call.func.attr.value
        new = (_VIEWS | _PRODUCTS).get(old)
        proposed = (finding.rename or "").removesuffix(GUESSED)
        if new is None or proposed not in (new, new.removesuffix("_as")):
            return None
        if not _is_torch_call(outline, call, call.func):
            return None

        renamed = [(call.func.attr, new)]
        for argument in call.args:
            if argument.keyword and argument.keyword.value in _KEYWORDS:
                renamed.append((argument.keyword, _KEYWORDS[argument.keyword.value]))
        edits = tuple(_edit(outline.spans[name], text) for name, text in renamed)

        doubt = self._doubt(finding, outline, call, call.func)
        message = f"Replace {old} with {new}" + (f", {doubt}" if doubt else "")
        return Fix(message=message, edits=edits, safe=doubt is None)

    def _doubt(
        self, finding: Finding, outline: Outline, call: cst.Call, callee: cst.Attribute
    ) -> str | None:
        old = callee.attr.value
        variables = Variables(outline, partial(self._is_imported, finding.path))
        operands = Operands(outline, variables)
        if outline.redefines(old) or any(argument.star == "**" for argument in call.args):
            return f"if this is torch's own {old}"
        if old == "dot" and outline.dotted(callee.value) != "torch":
            return None if operands.is_tensor(callee.value) else "if this is never a NumPy array"
        if old in _PRODUCTS:
            return None
        if (finding.rename or "").endswith(GUESSED):
            return "if the axes are in the order that the new shape needs"
        match call.args:
            case [cst.Arg(star="") as only] if old == "view" and not operands.is_shape(only.value):
                return "if this is never given a dtype"
        if not Sharing(outline, variables, call).is_unobservable():
            return "which copies, so that writes are not shared"
        return None


def _is_imported(sources: Sources, files: Collection[str], path: str) -> bool:
    """Whether another file may import this one, and so get at its global variables."""
    file = PurePath(path)
    stem = file.parent.name if file.stem == "__init__" else file.stem
    name = re.escape(stem)
    statement = re.compile(rf"\bfrom +[\w.]*\b{name}\b|\bimport\b(?:\s*\([^)]*?|.*?)\b{name}\b")
    texts = (text for other in files if other != path for text in sources.texts(other).values())
    return any(stem in text and statement.search(text) for text in texts)


def _edit(span: Span, text: str) -> Edit:
    _, line, column, end_line, end_column = astuple(span)
    return Edit(line=line, column=column, end_line=end_line, end_column=end_column, text=text)


def _is_torch_call(outline: Outline, call: cst.Call, callee: cst.Attribute) -> bool:
    """False for what only shares the name, such as `torch.sparse.mm` or `self.mm = torch.mm`."""
    if callee.attr.value in _VIEWS:
        return True
    operands = [arg for arg in call.args if not (arg.keyword and arg.keyword.value == "out")]
    if isinstance(callee.value, cst.Name) and outline.imports.get(callee.value.value) == "torch":
        return True
    return len(operands) == 1 and not operands[0].star
