"""What was checked and what was not: the summary, and the report of `--coverage`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from shapecheck.findings.analysis import Statistics
from shapecheck.findings.coverage import Coverage, Lost, Omission, RunRecord
from shapecheck.findings.finding import Finding
from shapecheck.reporting.records import Record, file_fields, json_array
from shapecheck.reporting.terminal import printable
from shapecheck.reporting.wording import counted, joined, shown_file, shown_path

_MOST_RUNS_IN_SUMMARY = 3
_REACH = {"checked": "checked as far as its loss", "none": "does not train"}


def render_summary(findings: Sequence[Finding], coverage: Coverage, statistics: Statistics) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [counted(count, severity) for severity, count in sorted(counts.items())]
    found = f"Found {' and '.join(parts)}." if parts else "No findings."
    unchecked = [run for run in coverage.runs if run.loss == "unchecked"]
    unexplained = [run for run in unchecked if all(lost.cause != "failure" for lost in run.lost)]
    lines = [f"{found} {_extent(coverage, statistics)}"]
    for run in unexplained[:_MOST_RUNS_IN_SUMMARY]:
        lines += _explained(run, run.lost[:1])
    if len(unexplained) > _MOST_RUNS_IN_SUMMARY:
        lines.append("--coverage lists the others.")
    return joined(map(printable, lines))


def _extent(coverage: Coverage, statistics: Statistics) -> str:
    reaches = Counter(run.loss for run in coverage.runs)
    checked, runs = reaches["checked"], reaches["checked"] + reaches["unchecked"]
    if runs:
        verb = "was checked as far as its" if runs == 1 else "were checked as far as their"
        return f"{checked} of {counted(runs, 'run')} {verb} loss."
    operations = counted(statistics.checked + statistics.unknown, "tensor operation")
    omitted = counted(len(coverage.omissions), "scenario")
    rest = f", and {omitted} not tried in full" if coverage.omissions else ""
    return f"Nothing here trains; {statistics.checked} of {operations} checked{rest}."


def _explained(run: RunRecord, losses: Sequence[Lost]) -> Iterator[str]:
    for lost in losses:
        place = f"{shown_file(lost.path, lost.cell)}:{lost.line}"
        yield f"{_title(run)}: shapes are lost at {place}, as {lost.detail}."
        yield f"  {lost.advice}"


def _title(run: RunRecord) -> str:
    return run.command or shown_path(run.path)


def render_coverage(coverage: Coverage, statistics: Statistics, format: str) -> str:
    if format == "json":
        return json_array(_records(coverage))
    lines: list[str] = []
    for run in coverage.runs:
        lines += _explained(run, run.lost) if run.lost else [f"{_title(run)}: {_REACH[run.loss]}."]
    lines += (f"{shown_path(o.path)}: {o.scenario} was {_state(o)}." for o in coverage.omissions)
    if coverage.omissions:
        lines.append("  --thorough tries every scenario, with far larger budgets.")
    return joined(map(printable, [*lines, _extent(coverage, statistics)]))


def _state(omission: Omission) -> str:
    return "skipped" if omission.is_skipped else "shortened"


def _records(coverage: Coverage) -> Iterator[Record]:
    """A file's scenarios go with its first run, or with a record of their own if it has none."""
    scenarios: dict[str, list[Record]] = defaultdict(list)
    for omission in coverage.omissions:
        scenarios[omission.path].append({"name": omission.scenario, "state": _state(omission)})
    with_runs = {run.path for run in coverage.runs}
    others = (RunRecord(path=p, command=None, loss="none") for p in scenarios.keys() - with_runs)
    for run in sorted([*coverage.runs, *others], key=lambda run: run.path):
        yield {
            "path": shown_path(run.path),
            "command": run.command,
            "loss": run.loss,
            "lost": [
                {
                    **file_fields(lost.path, lost.cell),
                    "line": lost.line,
                    "cause": lost.cause,
                    "message": lost.detail,
                    "help": lost.advice,
                }
                for lost in run.lost
            ],
            "scenarios": scenarios.pop(run.path, []),
        }
