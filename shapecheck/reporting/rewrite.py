"""Applies the safe fixes to a file's bytes, and changes no other byte."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Sequence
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
    for cell, edit in edits:
        expected = texts(path, content)
        lines = expected[cell].split("\n")
        line = lines[edit.line - 1]
        old = line[edit.column - 1 : edit.end_column - 1]
        lines[edit.line - 1] = line[: edit.column - 1] + edit.text + line[edit.end_column - 1 :]
        expected[cell] = "\n".join(lines)

        # Encodings, line ends and JSON escapes all move a column. So the old text is tried at
        # each place where it occurs, until the file reads as it should.
        earlier = "\n".join([*lines[: edit.line - 1], line[: edit.column - 1]]).count(old)
        places = [match.span() for match in re.finditer(re.escape(old.encode()), content)]
        drafts = (
            content[:start] + edit.text.encode() + content[end:]
            for start, end in places[earlier:]
            if not content[end : end + 1].isalnum()
        )
        draft = next((draft for draft in drafts if _reads_as(path, draft, expected)), None)
        if draft is None:
            return None
        content = draft
    return content


def _reads_as(path: str, content: bytes, expected: dict[int | None, str]) -> bool:
    try:
        return texts(path, content) == expected
    except SourceError:
        return False
