"""What the editor holds, files and notebooks alike, as content that the checker can read."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from shapecheck.project.files import absolute
from shapecheck.syntax.notebooks import is_notebook

_CELL_SCHEME = "vscode-notebook-cell:"
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class Part:
    """One of the protocol's text documents: a whole file, or a Python cell."""

    uri: str
    text: str
    version: int | None
    cell: int | None = None  # counts every cell from 1, as findings do


@dataclass(frozen=True)
class Buffer:
    uri: str
    path: str
    parts: tuple[Part, ...]

    @cached_property
    def content(self) -> str:
        if self.parts and self.parts[0].cell is None:
            return self.parts[0].text
        code = {part.cell or 0: {"cell_type": "code", "source": part.text} for part in self.parts}
        numbers = range(1, max(code, default=0) + 1)
        return json.dumps({"cells": [code.get(each, {"cell_type": "raw"}) for each in numbers]})

    def part_with(self, cell: int | None) -> Part:
        """What concerns a notebook as a whole is shown in its first cell."""
        return next((part for part in self.parts if part.cell == cell), self.parts[0])


def disk_path(uri: str) -> str | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return absolute(path) if path else None


class Buffers(Workspace):
    def file(self, uri: str) -> Buffer:
        if uri.startswith(_CELL_SCHEME):  # from a client that does not synchronise notebooks
            return Buffer(uri, self._stand_in(uri, ".ipynb"), (self._part(uri, 1),))
        return Buffer(uri, disk_path(uri) or self._stand_in(uri, ".py"), (self._part(uri),))

    def notebook(self, uri: str) -> Buffer:
        notebook = self.get_notebook_document(notebook_uri=uri)
        parts = [
            self._part(cell.document, number)
            for number, cell in enumerate(notebook.cells if notebook else (), 1)
            if cell.kind == types.NotebookCellKind.Code
            and self.get_text_document(cell.document).language_id == "python"
        ]
        path = disk_path(uri) or self._stand_in(uri, ".ipynb")
        return Buffer(uri, path if is_notebook(path) else f"{path}.ipynb", tuple(parts))

    def update_text_document(
        self,
        text_doc: types.VersionedTextDocumentIdentifier,
        change: types.TextDocumentContentChangeEvent,
    ) -> None:
        """Cells change by partial edits, which pygls applies as if a form feed ended a line."""
        if isinstance(change, types.TextDocumentContentChangePartial):
            text = self.get_text_document(text_doc.uri).source
            start, end = (self._offset(text, at) for at in (change.range.start, change.range.end))
            whole = text[:start] + change.text + text[end:]
            change = types.TextDocumentContentChangeWholeDocument(whole)
        super().update_text_document(text_doc, change)

    def _offset(self, text: str, position: types.Position) -> int:
        starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
        if position.line >= len(starts):
            return len(text)
        offset, units = starts[position.line], 0
        while units < position.character and offset < len(text) and text[offset] not in "\r\n":
            units += self.position_codec.client_num_units(text[offset])
            offset += 1
        return offset

    def _part(self, uri: str, cell: int | None = None) -> Part:
        document = self.get_text_document(uri)
        return Part(uri, document.source, document.version, cell)

    def _stand_in(self, uri: str, suffix: str) -> str:
        """A buffer without a file is checked as if it lay at the top of the workspace."""
        name = f"untitled_{hashlib.sha256(ascii(uri).encode()).hexdigest()[:8]}{suffix}"
        return str(Path(self.root_path or Path.cwd(), name))


class BufferProtocol(LanguageServerProtocol):
    """Has pygls keep the editor's texts in `Buffers`."""

    @cached_property
    def workspace(self) -> Buffers:
        plain = super().workspace
        folders = [*plain.folders.values()]
        sync = types.TextDocumentSyncKind.Full
        return Buffers(plain.root_uri, sync, folders, plain.position_encoding)
