"""`--update-baseline`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from shapecheck.command.progress import ProgressBar
from shapecheck.project.checker import Checker, Report
from shapecheck.project.settings import reports
from shapecheck.reporting.baseline_update import update_baseline
from shapecheck.reporting.wording import counted, shown_path


def accept_findings(
    report: Report, checker: Checker, files: Sequence[str], say: Callable[[str], None]
) -> bool:
    """Update each baseline. True if a file that could not be checked is left to report."""
    settings_for = cache(checker.settings_for)

    def is_selected(code: str, path: str) -> bool:
        return reports(settings_for(path), code, path)

    @cache
    def check_project() -> Report:
        project = checker.project_of(files)
        if project == sorted(files):
            return report
        with closing(ProgressBar()) as bar:
            return checker.check(project, overlay=report.sources.overlay, progress=bar, singly=True)

    has_unchecked_files = False
    for baseline in report.baselines:
        update = update_baseline(Path(baseline), report, is_selected, check_project)
        say(f"Accepted {counted(update.accepted, 'finding')} in {shown_path(baseline)}.")
        if update.obstacles:
            names = ", ".join(map(shown_path, update.obstacles))
            say(f"Kept all earlier entries, as they may stem from what was not checked: {names}.")
        has_unchecked_files |= bool(update.unchecked)
    return has_unchecked_files
