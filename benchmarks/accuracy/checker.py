"""Run the checker under test through its JSON interface (see docs/adopting.md)."""

from __future__ import annotations

import json
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def run(command: str, arguments: Sequence[str], cwd: Path) -> list[Record]:
    """Return the checker's JSON records with absolute paths; a crash ends the measurement."""
    argv = [*shlex.split(command), "--format", "json", *arguments]
    done = subprocess.run(argv, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or not done.stdout.strip():
        last = done.stderr.strip().splitlines()[-1:] or ["no output"]
        raise SystemExit(f"checker failed in {cwd.name} (exit {done.returncode}): {last[0]}")
    return _records(done.stdout, cwd)


def run_here(arguments: Sequence[str], cwd: Path) -> list[Record]:
    """As `run`, in this process, which keeps its worker and what that has parsed."""
    from shapecheck.cli import main

    with chdir(cwd), redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()) as errors:
        status = main(["--format", "json", *arguments])
    if status not in (0, 1):
        raise SystemExit(f"checker failed in {cwd.name} (exit {status}): {errors.getvalue()}")
    return _records(output.getvalue(), cwd)


def _records(output: str, cwd: Path) -> list[Record]:
    records: list[Record] = json.loads(output)
    for record in records:
        for place in (record, *record.get("notes", ())):
            place["path"] = (cwd / place["path"]).resolve()
    return records


def on_frames(findings: Iterable[Record], frames: Sequence[Record], root: Path) -> list[Record]:
    """Keep the findings that lie on one of the statements of torch's own traceback."""
    spans = [((root / f["path"]).resolve(), f["line"], f["end_line"]) for f in frames]
    return [
        finding
        for finding in findings
        if any(finding["path"] == path and first <= finding["line"] <= last for path, first, last in spans)
    ]


def describe(finding: Record, root: Path) -> str:
    """One line for a finding, with its path shortened to the case's root."""
    path = finding["path"]
    if path.is_relative_to(root.resolve()):
        path = path.relative_to(root.resolve())
    return f"{path}:{finding['line']} {finding.get('code', '')} {finding['message']}"
