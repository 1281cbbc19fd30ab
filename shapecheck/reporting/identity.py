"""What makes a finding the same one after its file has been edited: not its line, but its text."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from shapecheck.findings.finding import Finding
from shapecheck.reporting.wording import Lines, shown_path


def marked_texts(findings: Sequence[Finding], lines: Lines) -> Iterator[str]:
    """The source under each finding, on one line."""
    read_once = cache(lines)
    for finding in findings:
        rows = list(read_once(finding.path, finding.cell)[finding.line - 1 : finding.end_line])
        if rows:
            rows[-1] = rows[-1][: finding.end_column - 1]
            rows[0] = rows[0][finding.column - 1 :]
        yield " ".join(" ".join(rows).split())


def unformatted(text: str) -> str:
    """The text without what a formatter changes: spaces, trailing commas and the kind of quote."""
    return re.sub(r",(?=[)\]}])", "", "".join(text.split())).replace("'", '"')


def fingerprints(findings: Sequence[Finding], lines: Lines) -> Iterator[str]:
    """A distinct, lasting name for each finding."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding, text in zip(findings, marked_texts(findings, lines), strict=True):
        key = (shown_path(finding.path), finding.code, unformatted(text))
        seen[key] += 1
        yield hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()
