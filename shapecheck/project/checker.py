"""Checks a set of files. Every front end comes through here."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import replace

from shapecheck.findings.analysis import Statistics
from shapecheck.findings.codes import INTERNAL_ERROR
from shapecheck.findings.coverage import Coverage
from shapecheck.findings.finding import Finding, NamedShapes
from shapecheck.findings.summary import ModelSummary
from shapecheck.project import discovery
from shapecheck.project.cache import (
    Cache,
    checker_version,
    data_folder,
    make_writable,
    parser_version,
)
from shapecheck.project.configuration import Configuration
from shapecheck.project.environment import search_settings
from shapecheck.project.files import Sources, absolute, is_within
from shapecheck.project.merge import merge_coverage, merge_findings, merge_shapes, merge_statistics
from shapecheck.project.planning import Plan
from shapecheck.project.results import Result, Run, Shapes, Task
from shapecheck.project.search import SearchSettings
from shapecheck.project.settings import Settings, reports, resolved
from shapecheck.project.suppressions import Suppressions
from shapecheck.syntax.text import Content

__all__ = ["Checker", "Report", "Shapes"]

Progress = Callable[[int, int], None]  # bytes of source done, and in all

BYTES_PER_WORKER = 100_000  # less source than this is checked sooner than another worker starts

_run_numbers = count()


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    shapes: list[NamedShapes]
    models: list[ModelSummary]
    statistics: Statistics
    coverage: Coverage
    files: int
    consulted: dict[str, str]  # the digest of each file that was read
    missing: set[str]  # where imports looked in vain
    present: set[str]  # what was seen to exist, whether or not it was read
    baselines: dict[str, set[str]]  # the checked files that each baseline file applies to
    sources: Sources
    unchecked: set[str]  # the files that could not be checked, whether or not that is reported
    alone: list[Finding]  # with `singly`: what each file gives when it is checked on its own


class Checker:
    """Without `settings`, each file has those of its nearest `[tool.shapecheck]`."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        overrides: Mapping[str, Any] | None = None,
        noqa: bool = False,
        is_hasty: bool = False,
    ) -> None:
        self._settings = settings
        self._overrides = overrides or {}
        self._noqa = noqa
        self._is_hasty = is_hasty

    def settings_for(self, path: str) -> Settings:
        return self._configuration().of_file(absolute(path))

    def excludes(self, path: str) -> bool:
        return discovery.excludes(self.settings_for(path), absolute(path))

    def discover(self, paths: Iterable[str | os.PathLike[str]]) -> list[str]:
        return discovery.discover(paths, self._configuration())

    def project_of(self, files: Sequence[str]) -> list[str]:
        """The files with all others under their roots, also those that only a flag leaves out."""
        kept = {key: value for key, value in self._overrides.items() if "exclude" not in key}
        configuration = Configuration(self._settings, kept)
        roots = {resolved(configuration.of_file(path)) for path in files}
        return sorted({*files, *discovery.discover(roots, configuration)})

    def check(
        self,
        files: Sequence[str],
        *,
        commands: Sequence[str] = (),
        overlay: Mapping[str, Content] | None = None,
        shapes: Shapes = Shapes.NONE,
        progress: Progress | None = None,
        singly: bool = False,
    ) -> Report:
        """`overlay` holds text that stands for files, whether or not they are on disk."""
        sources, configuration = Sources(overlay), self._configuration()
        plan = Plan(sorted(map(absolute, files)), commands, configuration, sources)
        settings = {path: configuration.of_file(path) for path in plan.commands}
        tasks = [*_tasks(settings, shapes, plan, self._is_hasty)]
        results: dict[str, Result] = {}
        consulted, probed = plan.digests, plan.probed
        with closing(_results(tasks, settings, sources, progress)) as arriving:
            for path, result in arriving:
                consulted |= result.digests
                probed |= result.probed
                results[path] = replace(result, digests={}, probed={})  # the bulk, and much alike
        for task in tasks:
            if task.path in plan.named:
                result = results[task.path]
                reached = [
                    path for path in result.spans if _is_own(path, task, settings[task.path])
                ]
                results[task.path] = replace(
                    result, reached=reached, is_whole=not task.only_commands
                )
        unfollowed = plan.unfollowed()

        def merged(part: Mapping[str, Result]) -> list[Finding]:
            return merge_findings(
                part,
                Suppressions(sources, self._noqa),
                lambda code, path: reports(configuration.of_file(path), code, path),
                unfollowed,
            )

        findings = merged(results)
        alone = [each for path in results if singly for each in merged({path: results[path]})]
        settings |= {each.path: configuration.of_file(each.path) for each in findings}
        return Report(
            findings=findings,
            shapes=merge_shapes(results, with_imports=shapes is Shapes.IMPORTED),
            models=[model for path in sorted(results) for model in results[path].models],
            statistics=merge_statistics(results),
            coverage=merge_coverage(results, unfollowed),
            files=len(results),
            consulted=consulted,
            missing={path for path, kind in probed.items() if not kind},
            present={path for path, kind in probed.items() if kind},
            baselines=_baselines(settings),
            sources=sources,
            unchecked={path for path, result in results.items() if result.is_unchecked},
            alone=alone,
        )

    def _configuration(self) -> Configuration:
        return Configuration(self._settings, self._overrides)


def _results(
    tasks: list[Task], settings: Mapping[str, Settings], sources: Sources, progress: Progress | None
) -> Generator[tuple[str, Result], None, None]:
    stale = []
    for task in tasks:
        if (result := task.cached(sources)) is None:
            stale.append(task)
        else:
            yield task.path, result
    if stale:
        yield from _computed(stale, sources, settings[stale[0].path].jobs or _cores(), progress)


def _is_own(path: str, task: Task, settings: Settings) -> bool:
    folders = (folder for folder in task.search.installed if not is_within(task.path, folder))
    is_installed = any(is_within(path, folder) for folder in folders)
    return not is_installed and not discovery.excludes(settings, path)


def _tasks(
    settings: Mapping[str, Settings], shapes: Shapes, plan: Plan, is_hasty: bool
) -> Iterator[Task]:
    projects: dict[object, tuple[SearchSettings, Cache]] = {}
    for path, own in settings.items():
        key = (own.root, own.python, own.cache, own.cache_dir, *own.src)
        if key not in projects:
            folder = data_folder(resolved(own, own.cache_dir)) if own.cache else None
            projects[key] = search_settings(own), Cache(folder, checker_version(), resolved(own))
        search, cache = projects[key]
        commands = plan.commands[path]
        if folders := dict.fromkeys(
            each for command in commands for each in command.import_folders
        ):
            search = replace(search, src=(*folders, *search.src))
        yield Task(
            path,
            search,
            shapes,
            cache,
            commands,
            only_commands=path not in plan.whole,
            is_hasty=is_hasty,
            read_data=own.read_data,
            thorough=own.thorough,
        )


def _baselines(settings: Mapping[str, Settings]) -> dict[str, set[str]]:
    files: dict[str, set[str]] = {}
    for path, own in settings.items():
        if own.baseline is not None:
            files.setdefault(resolved(own, own.baseline), set()).add(path)
    return files


def _computed(
    tasks: list[Task], sources: Sources, jobs: int, progress: Progress | None
) -> Iterator[tuple[str, Result]]:
    from tempfile import TemporaryDirectory

    from shapecheck.project.pool import run_tasks

    sizes = {task.path: sources.size(task.path) + 1 for task in tasks}
    jobs = min(jobs, len(tasks), 1 + sum(sizes.values()) // BYTES_PER_WORKER)
    queue = sorted(tasks, key=lambda task: -sizes[task.path])  # so that the last ones are short
    if jobs > 1:  # each file is parsed once, before workers need it as each other's import
        queue = [*(replace(task, lower_only=True) for task in queue), *queue]
    folders = sorted({task.results.folder for task in tasks if task.results.folder})
    folder = next(iter([*filter(make_writable, folders)]), None)
    with ExitStack() as stack:
        if folder is None and sum(sizes.values()) > BYTES_PER_WORKER:
            scratch = TemporaryDirectory(prefix="shapecheck-", ignore_cleanup_errors=True)
            folder = stack.enter_context(scratch)
        trees = Cache(folder, parser_version(), tasks[0].results.root)
        run = Run(next(_run_numbers), sources.overlay, trees)
        done, total = 0, sum(sizes[task.path] for task in queue)
        outcomes = run_tasks(run, queue, jobs, lambda: progress(done, total) if progress else None)
        for task, result in stack.enter_context(closing(outcomes)):
            _raise_if_asked(task, result)
            if not task.lower_only:
                yield task.path, result
            done += sizes[task.path]


def _raise_if_asked(task: Task, result: Result) -> None:
    """Tests turn off the net that makes findings of our own faults."""
    for problem in result.problems:
        if problem.code == INTERNAL_ERROR.number and os.environ.get("SHAPECHECK_RAISE"):
            raise RuntimeError(f"{task.path}: {problem.message}")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
