"""What is asked of a worker for one entry file, what comes back, and how that is cached."""

from __future__ import annotations

from enum import Enum

from msgspec import Struct, field
from msgspec.structs import replace

from shapecheck.findings.analysis import Failure, Statistics
from shapecheck.findings.codes import INTERNAL_ERROR, UNREADABLE_DECLARATION
from shapecheck.findings.coverage import Coverage
from shapecheck.findings.finding import NamedShapes, Span
from shapecheck.findings.summary import ModelSummary
from shapecheck.project.cache import Cache
from shapecheck.project.files import Kind, Sources
from shapecheck.project.search import SearchSettings
from shapecheck.readers.command import Command
from shapecheck.syntax.errors import Problem
from shapecheck.syntax.text import Content


class Shapes(Enum):
    """Which shapes to list."""

    NONE = "none"
    ASSIGNED = "assigned"
    IMPORTED = "imported"  # also those assigned in imported files
    ALL = "all"  # also the entry file's parameters and reads of names
    MODELS = "models"  # those of layers, and nothing is checked but the runs


class Result(Struct):
    """A pure function of the task, the files in `digests` and the places in `probed`."""

    problems: list[Problem] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    spans: dict[str, dict[int, Span]] = field(default_factory=dict)  # of the failures' sites
    short_paths: dict[str, str] = field(default_factory=dict)  # of the failures' files
    succeeded: dict[str, list[int]] = field(default_factory=dict)
    shapes: list[NamedShapes] = field(default_factory=list)
    models: list[ModelSummary] = field(default_factory=list)
    statistics: Statistics = field(default_factory=Statistics)
    coverage: Coverage = field(default_factory=Coverage)
    reached: list[str] = field(default_factory=list)  # files not checked where findings may lie
    is_whole: bool = True  # or else only its commands were run
    digests: dict[str, str] = field(default_factory=dict)
    probed: dict[str, Kind] = field(default_factory=dict)
    root: str = ""  # of the project, when it was cached

    @property
    def is_unchecked(self) -> bool:
        """Whether a problem kept the file, or a cell of it, from being checked."""
        return any(problem.code != UNREADABLE_DECLARATION.number for problem in self.problems)


class Run(Struct, frozen=True):
    """What the tasks of one check share."""

    number: int
    overlay: dict[str, Content]
    trees: Cache


class Task(Struct, frozen=True):
    path: str
    search: SearchSettings
    shapes: Shapes
    results: Cache
    commands: tuple[Command, ...] = ()
    only_commands: bool = False
    is_hasty: bool = False
    read_data: bool = True
    thorough: bool = False
    lower_only: bool = False
    crashing: frozenset[str] = frozenset()  # files that the parser must not be given again

    def cached(self, sources: Sources) -> Result | None:
        result = self.results.load(self._slot(), self._stamp(sources), Result)
        if result is not None and result.root != self.results.root:
            return self._moved(result, sources)
        return self._if_current(result, sources)

    def _moved(self, result: Result, sources: Sources) -> Result | None:
        from shapecheck.project import moving

        old, new = result.root, self.results.root
        if moving.looks_outside(result.probed, old, new, self.search.installed, sources):
            return None
        found = self._if_current(moving.moved(result, old, new), sources)
        if found is None or moving.names_folder(found.digests, old, sources):
            return None
        self.store(found, sources)
        return found

    def _if_current(self, result: Result | None, sources: Sources) -> Result | None:
        is_current = (
            result is not None
            and all(sources.digest(path) == digest for path, digest in result.digests.items())
            and all(sources.kind(path) == kind for path, kind in result.probed.items())
        )
        return result if is_current else None

    def store(self, result: Result, sources: Sources) -> None:
        if not self.crashing:
            rooted = replace(result, root=self.results.root)
            self.results.store(self._slot(), self._stamp(sources), rooted)

    def _slot(self) -> str:
        return f"result {self.shapes.value} {self.only_commands} {self.path}"

    def _stamp(self, sources: Sources) -> str:
        options = self.commands, self.is_hasty, self.read_data, self.thorough
        return f"{sources.digest(self.path)} {self.search!r} {options!r}"


def internal_problem(cause: str) -> Problem:
    return Problem(INTERNAL_ERROR.number, f"shapecheck failed on this file: {cause}")
