"""Applies the safe fixes to a file's bytes, and changes no other byte."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shapecheck.findings.finding import Edit, Finding
from shapecheck.project.files import Sources
from shapecheck.reporting.replace import replace_file
from shapecheck.reporting.terminal import patch_name
from shapecheck.reporting.wording import shown_path
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.notebooks import texts

_NO_LINE_END = b"\n\\ No newline at end of file\n"
_MARK = b"_at_byte_%d_"
_MARKED = re.compile(r"_at_byte_(\d+)_")

_Place = tuple[int | None, int, int]  # cell, line and column


@dataclass(frozen=True)
class FixedFile:
    path: str
    before: bytes
    after: bytes
    count: int

    def diff(self) -> bytes:
        name = patch_name(os.fsencode(shown_path(self.path).replace(os.sep, "/")))
        before, after = (re.findall(rb".*\n|.+", text) for text in (self.before, self.after))
        rows = difflib.diff_bytes(difflib.unified_diff, before, after, name, name)
        return b"".join(row if row.endswith(b"\n") else row + _NO_LINE_END for row in rows)

    def write(self) -> None:
        file = Path(self.path)
        if file.read_bytes() != self.before:
            raise OSError("the file changed while it was being checked")
        replace_file(file, self.after)


def plan_fixes(findings: Sequence[Finding], sources: Sources) -> list[FixedFile]:
    """What each file would become. The findings must have been through `with_fixes`."""
    by_path: dict[str, set[tuple[int | None, tuple[Edit, ...]]]] = {}
    for finding in findings:
        if finding.fix and finding.fix.safe:
            by_path.setdefault(finding.path, set()).add((finding.cell, finding.fix.edits))

    files = []
    for path, fixes in by_path.items():
        content = sources.content(path)
        before = content.encode() if isinstance(content, str) else content
        after = _edited(path, before, [(cell, edit) for cell, edits in fixes for edit in edits])
        if after is not None:
            files.append(FixedFile(path, before, after, len(fixes)))
    return files


def _edited(path: str, content: bytes, edits: list[tuple[int | None, Edit]]) -> bytes | None:
    """None if an edit has no exact place in the bytes. Each edit must lie within one line."""
    edits.sort(key=lambda pair: (pair[0], pair[1].line, pair[1].column), reverse=True)
    lines = {cell: text.split("\n") for cell, text in texts(path, content).items()}
    words = []
    for cell, edit in edits:
        line = lines[cell][edit.line - 1]
        words.append(line[edit.column - 1 : edit.end_column - 1].encode())
        lines[cell][edit.line - 1] = (
            line[: edit.column - 1] + edit.text + line[edit.end_column - 1 :]
        )
    ends = _ends_in_bytes(path, content, set(words))
    for (cell, edit), word in zip(edits, words, strict=True):
        if (end := ends.get((cell, edit.line, edit.end_column))) is None:
            return None
        content = content[: end - len(word)] + edit.text.encode() + content[end:]
    expected = {cell: "\n".join(rows) for cell, rows in lines.items()}
    return content if _reads_as(path, content, expected) else None


def _ends_in_bytes(path: str, content: bytes, words: set[bytes]) -> dict[_Place, int]:
    """Where each occurrence of these words ends: its offset, by its place in the text.

    Encodings, line ends and JSON escapes all move a column. So each occurrence is marked with its
    offset, and the file is read once more.
    """
    pattern = b"(?:%s)(?!\\w)" % b"|".join(map(re.escape, words))
    marked = re.sub(pattern, lambda match: match[0] + _MARK % match.end(), content)
    ends: dict[_Place, int] = {}
    with suppress(SourceError):
        for cell, text in texts(path, marked).items():
            for number, line in enumerate(text.split("\n"), 1):
                column, pieces = 1, _MARKED.split(line)
                for piece, offset in zip(pieces[::2], pieces[1::2], strict=False):
                    column += len(piece)
                    ends[cell, number, column] = int(offset)
    return ends


def _reads_as(path: str, content: bytes, expected: dict[int | None, str]) -> bool:
    try:
        return texts(path, content) == expected
    except SourceError:
        return False
