"""What the command does. What only one flag needs is imported there, to keep start-up short."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, TextIO

from shapecheck.api import unaccepted
from shapecheck.command.arguments import STDIN, overrides, parse_arguments
from shapecheck.command.pipes import is_closed_pipe
from shapecheck.command.progress import ProgressBar
from shapecheck.findings.codes import CODES, INTERNAL_ERROR
from shapecheck.findings.finding import Finding
from shapecheck.project.checker import Checker, Report, Shapes
from shapecheck.project.configuration import read_settings
from shapecheck.project.files import absolute
from shapecheck.project.selection import is_about_file
from shapecheck.project.settings import SettingsError, suggestion
from shapecheck.reporting.coverage import render_coverage, render_summary
from shapecheck.reporting.fixes import with_fixes
from shapecheck.reporting.formats import render_findings
from shapecheck.reporting.terminal import printable, wants_color
from shapecheck.reporting.wording import counted, shown_path

if TYPE_CHECKING:
    from shapecheck.reporting.rewrite import FixedFile

CLEAN, FINDINGS, FAILED = 0, 1, 2

_FORMATS_WITH_FIXES = ("json", "sarif")
_MOST_ROUNDS_OF_FIXES = 20


def run(argv: Sequence[str] | None) -> int:
    arguments = parse_arguments(argv)
    try:
        if arguments.version:
            return _show_version()
        if arguments.explain is not None:
            return _explain(arguments.explain)
        return _Command(arguments).run()
    except SettingsError as error:
        _say(f"shapecheck: {error}")
    except Exception as error:
        if is_closed_pipe(error) or os.environ.get("SHAPECHECK_RAISE"):
            raise
        cause = "" if isinstance(error, OSError) else f"internal error: {type(error).__name__}: "
        _say(f"shapecheck: {cause}{error}")
    return FAILED


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _show_version() -> int:
    from importlib.metadata import version

    print("shapecheck", version("torch-shapecheck"))
    return CLEAN


def _explain(word: str) -> int:
    from shapecheck.reporting.explain import render_explanation

    known = {**CODES, **{code.name: code for code in CODES.values()}}
    code = known.get(word) or known.get(word.upper())
    if code is None:
        raise SettingsError(f"unknown code {word!r}{suggestion(word, list(known))}")
    sys.stdout.write(render_explanation(code, wants_color(sys.stdout)))
    return CLEAN


class _Command:
    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        given = read_settings(arguments.config) if arguments.config else None
        self.checker = Checker(given, overrides=overrides(arguments), noqa=True)
        self.overlay: dict[str, bytes] = {}
        if arguments.paths == [STDIN]:
            path = absolute(arguments.stdin_filename or "<stdin>")
            self.overlay[path] = sys.stdin.buffer.read()
            skipped = self.checker.settings_for(path).force_exclude and self.checker.excludes(path)
            self.files = [] if skipped else [path]
        else:
            self.files = self.checker.discover(
                arguments.paths or ([] if arguments.commands else ["."])
            )
            if not self.files and not arguments.commands:
                _say("shapecheck: found no Python files or notebooks to check")

    def run(self) -> int:
        if self.arguments.show_shapes:
            return self.show_shapes()
        if self.arguments.summary:
            return self.summary()
        if self.arguments.coverage:
            return self.coverage()
        if self.arguments.update_baseline:
            return self.update_baseline()
        if self.arguments.diff:
            return self.diff()
        if self.arguments.fix:
            return self.fix()
        return self.report(self.check(), sys.stdout)

    def check(self, shapes: Shapes = Shapes.NONE, singly: bool = False) -> Report:
        with closing(ProgressBar()) as bar:
            return self.checker.check(
                self.files,
                commands=self.arguments.commands,
                overlay=self.overlay,
                shapes=shapes,
                progress=bar,
                singly=singly,
            )

    def report(self, report: Report, stream: TextIO) -> int:
        findings, format = unaccepted(report), self.arguments.format
        if format in _FORMATS_WITH_FIXES:
            findings = with_fixes(findings, report.sources, report.consulted)
        stream.write(render_findings(findings, format, report.sources.lines, wants_color(stream)))
        stream.flush()
        if format in ("full", "concise"):
            sys.stderr.write(render_summary(findings, report.coverage, report.statistics))
        return self.finish(report, findings, bool(findings))

    def finish(self, report: Report, findings: list[Finding], has_news: bool) -> int:
        if self.arguments.statistics:
            from shapecheck.reporting.statistics import render_statistics

            sys.stderr.write(render_statistics(findings, report.statistics))
        if any(finding.code == INTERNAL_ERROR.number for finding in report.findings):
            return FAILED
        return FINDINGS if has_news and not self.arguments.exit_zero else CLEAN

    def finish_aside(self, report: Report, has_news: bool = False) -> int:
        """Where findings are not the output, a file that was not checked is still named."""
        problems = [finding for finding in report.findings if is_about_file(finding.code)]
        sys.stderr.write(render_findings(problems, "concise", report.sources.lines, False))
        return self.finish(report, report.findings, has_news)

    def show_shapes(self) -> int:
        from shapecheck.reporting.shapes import render_shapes

        report = self.check(Shapes.IMPORTED if self.arguments.include_imports else Shapes.ASSIGNED)
        lines, color = report.sources.lines, wants_color(sys.stdout)
        whole = {*map(absolute, self.files), *(run.path for run in report.coverage.runs)}
        sys.stdout.write(render_shapes(report.shapes, self.arguments.format, lines, color, whole))
        return self.finish_aside(report)

    def summary(self) -> int:
        from shapecheck.reporting.summary import render_models, render_runs_without_models

        report, color = self.check(Shapes.MODELS), wants_color(sys.stdout)
        sys.stdout.write(render_models(report.models, self.arguments.format, color))
        sys.stdout.flush()
        sys.stderr.write(render_runs_without_models(report.coverage.runs, bool(report.models)))
        return self.finish_aside(report)

    def coverage(self) -> int:
        report = self.check()
        sys.stdout.write(render_coverage(report.coverage, report.statistics, self.arguments.format))
        return self.finish_aside(report)

    def update_baseline(self) -> int:
        from shapecheck.command.accepting import accept_findings

        report = self.check(singly=True)
        if self.files and not report.baselines:
            raise SettingsError("--update-baseline needs --baseline FILE, or the baseline setting")
        has_unchecked_files = accept_findings(report, self.checker, self.files, _say)
        return self.finish_aside(report, has_unchecked_files)

    def planned_fixes(self) -> tuple[Report, list[FixedFile], Report]:
        """The first report, the files as fixed in memory, and the report on those.

        One fix can uncover the next fault, so this goes on until nothing more is fixed.
        """
        from shapecheck.reporting.rewrite import FixedFile, plan_fixes

        first = report = self.check()
        fixed: dict[str, FixedFile] = {}
        for _ in range(_MOST_ROUNDS_OF_FIXES):
            findings = with_fixes(unaccepted(report), report.sources, report.consulted)
            steps = plan_fixes(findings, report.sources)
            if not steps:
                break
            for step in steps:
                if earlier := fixed.get(step.path):
                    step = FixedFile(
                        step.path, earlier.before, step.after, earlier.count + step.count
                    )
                fixed[step.path] = step
                self.overlay[step.path] = step.after
            report = self.check()
        return first, [fixed[path] for path in sorted(fixed)], report

    def diff(self) -> int:
        report, files, _ = self.planned_fixes()
        patch = b"".join(file.diff() for file in files)
        if sys.stdout.isatty():
            for line in patch.splitlines():
                print(printable(line.decode(errors="backslashreplace").expandtabs()))
        else:
            sys.stdout.buffer.write(patch)
        return self.finish_aside(report, bool(files))

    def fix(self) -> int:
        _, files, report = self.planned_fixes()
        if self.arguments.paths == [STDIN]:
            sys.stdout.buffer.write(*self.overlay.values())
            return self.report(report, sys.stderr)
        unwritten = 0
        for file in files:
            try:
                file.write()
            except OSError as error:
                _say(f"shapecheck: cannot fix {shown_path(file.path)}: {error.strerror or error}")
                del self.overlay[file.path]
                unwritten += 1
            else:
                _say(f"Fixed {counted(file.count, 'finding')} in {shown_path(file.path)}.")
        status = self.report(self.check() if unwritten else report, sys.stdout)
        return FAILED if unwritten else status
