"""Turns the results of all entry files into findings, the same in whatever order they came."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from shapecheck.certainty.causes import Cause
from shapecheck.findings import codes
from shapecheck.findings.analysis import Failure, Place, Severity, Site, Statistics
from shapecheck.findings.codes import CODES
from shapecheck.findings.coverage import Coverage, RunRecord
from shapecheck.findings.finding import Finding, NamedShapes, Note, Span, Spot
from shapecheck.project.results import Result
from shapecheck.project.selection import matching
from shapecheck.project.suppressions import Suppression, Suppressions
from shapecheck.syntax.errors import Problem

Reports = Callable[[str, str], bool]  # whether a code is selected for a file


def merge_findings(
    results: Mapping[str, Result],
    suppressions: Suppressions,
    reports: Reports,
    unfollowed: Sequence[RunRecord] = (),
) -> list[Finding]:
    findings = [
        finding
        for path, result in results.items()
        for finding in (_of_problem(path, problem) for problem in result.problems)
        if not suppressions.hide(finding.code, path, _span_of(finding))
    ]
    findings += _of_failures(results, suppressions)
    findings += _of_unchecked_runs(
        merge_coverage(results, unfollowed), suppressions, bool(findings)
    )
    for path, result in results.items():
        if (
            result.is_whole
            and not result.is_unchecked
            and reports(codes.UNUSED_SUPPRESSION.number, path)
        ):
            for suppression in suppressions.in_file(path):
                findings += _if_unused(path, suppression, reports)
    return sorted((each for each in findings if reports(each.code, each.path)), key=_place)


def merge_shapes(results: Mapping[str, Result], with_imports: bool) -> list[NamedShapes]:
    """A function that some run enters has only the shapes of runs."""
    found = [named for path in sorted(results) for named in results[path].shapes]
    run = {(named.path, named.function) for named in found if named.is_real and named.function}
    merged: dict[tuple[str, Span, str, bool], NamedShapes] = {}
    for named in found:
        is_mixed_in = not named.is_real and (named.path, named.function) in run
        if (with_imports or named.path in results) and not is_mixed_in:
            key = (named.path, named.span, named.name, named.assigned)
            first = merged.get(key, named)
            shapes = tuple(dict.fromkeys((*first.shapes, *named.shapes)))
            merged[key] = replace(named, shapes=shapes, lost=first.lost or named.lost)
    return sorted(merged.values(), key=lambda n: (n.path, n.cell or 0, n.line, n.span, n.assigned))


def merge_coverage(results: Mapping[str, Result], unfollowed: Sequence[RunRecord] = ()) -> Coverage:
    each = [results[path].coverage for path in sorted(results)]
    runs = (*(run for coverage in each for run in coverage.runs), *unfollowed)
    return Coverage(runs, tuple(omitted for coverage in each for omitted in coverage.omissions))


def merge_statistics(results: Mapping[str, Result]) -> Statistics:
    each = [results[path].statistics for path in sorted(results)]
    unknown_calls: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    for statistics in each:
        causes.update(statistics.causes)
        unknown_calls.update(statistics.unknown_calls)
    return Statistics(
        checked=sum(statistics.checked for statistics in each),
        unknown=sum(statistics.unknown for statistics in each),
        unknown_calls=dict(unknown_calls),
        causes=dict(causes),
        out_of_budget=sum(statistics.out_of_budget for statistics in each),
    )


def _of_failures(results: Mapping[str, Result], suppressions: Suppressions) -> Iterator[Finding]:
    best: dict[object, tuple[tuple[object, ...], Finding]] = {}
    routes: dict[object, set[tuple[Spot, ...]]] = {}
    for entry in sorted(results):
        result = results[entry]
        for failure in result.failures:
            frames = [site for site in failure.stack if site[0] in result.spans]
            paths = [path for path, _ in frames]
            checked = [
                at for at, path in enumerate(paths) if path in results or path in result.reached
            ]
            if not checked or (
                failure.presumed and all(_succeeds(site, results) for site in frames)
            ):
                continue
            # A comment on any frame counts, since front ends report on different ones.
            hidden = [
                suppressions.hide(failure.code, path, result.spans[path][node], at == checked[-1])
                for at, (path, node) in enumerate(frames)
            ]
            if any(hidden):
                continue
            finding = _of_failure(failure, frames, checked[-1], result)
            # Of several failures within one call into a library, the first is the one that raises.
            depth = checked[-1] + 1
            text = finding.message if depth == len(frames) else ""
            rank = (failure.severity != "error", failure.presumed, depth, not text, text)
            place = _place(finding)
            route = tuple((path, result.spans[path][node]) for path, node in frames)
            routes.setdefault(place, set()).add(route)
            if place not in best or rank < best[place][0]:
                best[place] = (rank, finding)
    findings = [replace(f, routes=tuple(sorted(routes[at]))) for at, (_, f) in best.items()]
    failing = {_place(finding)[:-1] for finding in findings if finding.severity == "error"}
    return (f for f in findings if f.severity == "error" or _place(f)[:-1] not in failing)


def _succeeds(site: Site, results: Mapping[str, Result]) -> bool:
    path, node = site
    return any(node in result.succeeded.get(path, ()) for result in results.values())


def _of_failure(failure: Failure, frames: list[Site], at: int, result: Result) -> Finding:
    def fields(site: Site) -> dict[str, Any]:
        return _fields(site[0], result.spans[site[0]][site[1]])

    message, is_innermost = failure.message, at == len(frames) - 1
    notes = [(site, text) for site, text in failure.notes if site[0] in result.spans]
    notes += [(site, "called from here") for site in reversed(frames[:at])]
    if not is_innermost:
        notes += [(site, "goes on through this call") for site in frames[at + 1 : -1]]
        notes.append((frames[-1], "fails here" if failure.severity == "error" else "happens here"))
        message += f" (in {result.short_paths[frames[-1][0]]}:{fields(frames[-1])['line']})"
    return Finding(
        **fields(frames[at]),
        code=failure.code,
        name=CODES[failure.code].name,
        severity=failure.severity,
        message=message,
        notes=(
            *(Note(**fields(site), message=text) for site, text in dict.fromkeys(notes)),
            *(_note_at(place, text) for place, text in failure.givens),
        ),
        details=failure.details,
        help=failure.help,
        rename=failure.rename if is_innermost else None,
        replay=failure.replay,
    )


def _note_at(place: Place, message: str) -> Note:
    span = Span(None, place.line, place.column, place.line, place.column + place.length)
    return Note(**_fields(place.path, span), message=message)


def _of_unchecked_runs(
    coverage: Coverage, suppressions: Suppressions, has_failures: bool
) -> Iterable[Finding]:
    found: dict[object, Finding] = {}
    for run in coverage.runs:
        is_reported = any(lost.cause == Cause.FAILURE for lost in run.lost) and has_failures
        for lost in () if is_reported else run.lost[:1]:
            span = Span(lost.cell, lost.line, lost.column, lost.line, lost.column + 1)
            which = f"`{run.command}`" if run.command else "the run"
            message = f"{which} is not checked as far as its loss, as {lost.detail}"
            finding = _plain(lost.path, span, codes.UNCHECKED_RUN.number, "warning", message)
            if not suppressions.hide(finding.code, lost.path, span):
                found.setdefault((lost.path, span), replace(finding, help=lost.advice))
    return found.values()


def _of_problem(path: str, problem: Problem) -> Finding:
    span = Span(problem.cell, problem.line, problem.column, problem.line, problem.column + 1)
    severity: Severity = "warning" if problem.code == codes.OVER_LIMIT.number else "error"
    return _plain(path, span, problem.code, severity, problem.message)


def _if_unused(path: str, suppression: Suppression, reports: Reports) -> Iterator[Finding]:
    """Says nothing of other tools' codes, nor of codes that this run did not look for."""

    def is_idle(selector: str) -> bool:
        numbers = {code.number for code in matching(selector)}
        if not numbers:
            return not suppression.is_noqa
        return numbers.isdisjoint(suppression.used) and any(reports(n, path) for n in numbers)

    idle = ", ".join(filter(is_idle, suppression.selectors or ()))
    if idle or not (suppression.selectors or suppression.is_noqa or suppression.used):
        message = f"this comment hides no finding of {idle}".removesuffix(" of ")
        yield _plain(path, suppression.span, codes.UNUSED_SUPPRESSION.number, "warning", message)


def _plain(path: str, span: Span, code: str, severity: Severity, message: str) -> Finding:
    name = CODES[code].name
    return Finding(**_fields(path, span), code=code, name=name, severity=severity, message=message)


def _fields(path: str, span: Span) -> dict[str, Any]:
    return {"path": path, **asdict(span)}


def _span_of(finding: Finding) -> Span:
    return Span(finding.cell, finding.line, finding.column, finding.end_line, finding.end_column)


def _place(finding: Finding) -> tuple[object, ...]:
    start = (finding.path, finding.cell or 0, finding.line, finding.column)
    return (*start, finding.end_line, finding.end_column, finding.code)
