"""Findings and shapes in the terms of the language server protocol."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from shapecheck.findings.analysis import ShapeInfo
from shapecheck.findings.finding import Edit, Finding, NamedShapes, Note, Span
from shapecheck.reporting.fixes import with_fixes
from shapecheck.reporting.hosted import FileResult
from shapecheck.reporting.shapes import shown_layout, shown_shape
from shapecheck.reporting.terminal import printable
from shapecheck.reporting.wording import remarks
from shapecheck.server.buffers import Part
from shapecheck.server.documents import Document

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Answers:
    """What the server says about one file or cell. Columns are in the client's units."""

    def __init__(
        self, document: Document, part: Part, result: FileResult, codec: PositionCodec
    ) -> None:
        buffer = document.buffer
        self._document = document
        self._part = part
        self._result = result
        self._findings = [each for each in result.findings if buffer.part_with(each.cell) is part]
        self._codec = codec
        self._lines = cache(result.sources.lines)

    def diagnostics(self) -> list[types.Diagnostic]:
        return [self._diagnostic(finding) for finding in self._findings]

    def hover(self, position: types.Position) -> types.Hover | None:
        for named in self._document.shapes(self._part):
            if named.span.line != position.line + 1:
                continue
            where = self._range(named.span)
            if where.start <= position <= where.end:
                rows = dict.fromkeys(f"{named.name}: {_described(info)}" for info in named.shapes)
                text = "\n".join(["```text", *map(printable, rows), "```"])
                return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), where)
        return None

    def inlay_hints(self, within: types.Range) -> list[types.InlayHint]:
        return [
            types.InlayHint(
                position=self._range(named.span).end,
                label=printable(_label(named)),
                kind=types.InlayHintKind.Type,
                tooltip="\n".join(printable(_described(info)) for info in named.shapes),
            )
            for named in filter(_is_worth_a_hint, self._document.shapes(self._part))
            if within.start.line < named.span.line <= within.end.line + 1
        ]

    def quick_fixes(self, within: types.Range) -> Iterator[types.CodeAction]:
        touched = [
            finding
            for finding in self._findings
            if finding.line <= within.end.line + 1 and within.start.line < finding.end_line
        ]
        for finding in with_fixes(touched, self._result.sources):
            if finding.fix:
                yield types.CodeAction(
                    title=finding.fix.message,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[self._diagnostic(finding)],
                    is_preferred=finding.fix.safe,
                    edit=self._workspace_edit(finding.fix.edits),
                )

    def _workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        changes = [types.TextEdit(self._range(edit), edit.text) for edit in edits]
        return types.WorkspaceEdit(changes={self._part.uri: changes})

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        return types.Diagnostic(
            range=self._range(finding),
            message="\n".join(map(printable, [finding.message, *remarks(finding)])),
            severity=_SEVERITIES[finding.severity],
            code=finding.code,
            source="shapecheck",
            related_information=[self._related(note) for note in finding.notes],
        )

    def _related(self, note: Note) -> types.DiagnosticRelatedInformation:
        buffer = self._document.buffer
        is_here = note.path == buffer.path
        uri = buffer.part_with(note.cell).uri if is_here else Path(note.path).as_uri()
        location = types.Location(uri, self._range(note))
        return types.DiagnosticRelatedInformation(location, printable(note.message))

    def _range(self, place: Finding | Note | Edit | Span) -> types.Range:
        if isinstance(place, Note):
            lines = self._lines(place.path, place.cell)
        else:
            lines = self._lines(self._document.buffer.path, self._part.cell)

        def position(line: int, column: int) -> types.Position:
            before = lines[line - 1][: column - 1] if line <= len(lines) else ""
            return types.Position(line - 1, self._codec.client_num_units(before))

        return types.Range(
            position(place.line, place.column), position(place.end_line, place.end_column)
        )


def _is_worth_a_hint(named: NamedShapes) -> bool:
    return named.assigned and any(info.shape is not None or info.tail for info in named.shapes)


def _label(named: NamedShapes) -> str:
    """Editors cut a line's hints short, so further shapes are left to the tooltip."""
    first, *others = dict.fromkeys(map(shown_shape, named.shapes))
    return f": {first} | …" if others else f": {first}"


def _described(info: ShapeInfo) -> str:
    return ", ".join(filter(None, (shown_shape(info), info.dtype, shown_layout(info))))
