"""The fix that calls another method, such as `reshape` for `view`, and whether it is certain."""

from __future__ import annotations

from functools import cache

import libcst as cst
from msgspec.structs import astuple

from shapecheck.findings.finding import Edit, Finding, Fix, Span
from shapecheck.project.files import Sources
from shapecheck.reporting.fixes.outline import Outline, root_name
from shapecheck.reporting.fixes.writes import Fate, fate, uses
from shapecheck.syntax.errors import SourceError

# Wherever the old call works, the new one gives the same result.
_VIEWS = {"view": "reshape", "view_as": "reshape_as"}
_PRODUCTS = {"mm": "matmul", "bmm": "matmul", "dot": "matmul", "mv": "matmul"}
_CALLER_NOTE = "called from here"  # these notes come innermost first
_KEYWORDS = {"size": "shape", "mat2": "other", "tensor": "other", "vec": "other"}


class Renamer:
    def __init__(self, sources: Sources) -> None:
        self._outline = cache(lambda path: Outline(path, sources.content(path)))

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
        if new is None or finding.rename not in (new, new.removesuffix("_as")):
            return None
        if not _is_torch_call(outline, call, call.func):
            return None

        renamed = [(call.func.attr, new)]
        for argument in call.args:
            if argument.keyword and argument.keyword.value in _KEYWORDS:
                renamed.append((argument.keyword, _KEYWORDS[argument.keyword.value]))
        edits = tuple(_edit(outline.spans[name], text) for name, text in renamed)

        doubt = None
        if _is_redefined(outline, old) or any(argument.star == "**" for argument in call.args):
            doubt = f"if this is torch's own {old}"
        elif old in _VIEWS and self._relies_on_sharing(finding, outline, call):
            doubt = "which copies, so that writes are not shared"
        message = f"Replace {old} with {new}" + (f", {doubt}" if doubt else "")
        return Fix(message=message, edits=edits, safe=doubt is None)

    def _relies_on_sharing(self, finding: Finding, outline: Outline, call: cst.Call) -> bool:
        result = fate(outline, call)
        for note in finding.notes:
            if result is Fate.RETURNED and note.message == _CALLER_NOTE:
                file = self._outline(note.path)
                if caller := file.call_at(note):
                    result = fate(file, caller)
        return result is Fate.WRITTEN or _base_is_written_later(outline, call)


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


def _is_redefined(outline: Outline, method: str) -> bool:
    attributes = (outline.parents[name] for name in outline.names[method])
    return method in outline.functions or any(
        isinstance(attribute, cst.Attribute)
        and isinstance(outline.parents[attribute], cst.AssignTarget)
        for attribute in attributes
    )


def _base_is_written_later(outline: Outline, call: cst.Call) -> bool:
    """A view would show such a write, and a copy would not."""
    base = root_name(call)
    if base is None or base.value == "self" or base.value in outline.imports:
        return False
    later = (use for use in uses(outline, base) if outline.spans[use] > outline.spans[base])
    return any(fate(outline, use) is Fate.WRITTEN for use in later)
