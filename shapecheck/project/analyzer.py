"""Works out one entry file's result. This runs in a worker process, on a deep stack."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from shapecheck.findings.analysis import Analysis, Binding, Failure, Site
from shapecheck.findings.coverage import Lost, RunRecord
from shapecheck.findings.finding import NamedShapes, Span
from shapecheck.findings.summary import ModelSummary
from shapecheck.interpreter.values.sources import InternalError, Options, SourceModule
from shapecheck.project.files import Sources
from shapecheck.project.loader import ProjectLoader
from shapecheck.project.relevance import files_without_tensors, names_a_library
from shapecheck.project.results import Result, Shapes, Task, internal_problem
from shapecheck.project.search import Finder
from shapecheck.project.trees import Trees, collector_paused
from shapecheck.syntax.errors import Problem


class Analyzer:
    def __init__(self, task: Task, sources: Sources, trees: Trees) -> None:
        self.task = task
        self.sources = sources
        self.trees = trees
        self.loader = ProjectLoader(Finder(task.path, task.search, sources), trees)
        self._spans: dict[str, list[Span]] = {}

    def run(self) -> Result:
        task, sources = self.task, self.sources
        if task.lower_only:
            if names_a_library(sources.texts(task.path).get(None)):
                self.trees.lowered(task.path, sources)
            return Result()
        try:
            result = self._skipped() or self._analysed()
        except InternalError as error:
            return Result([self._internal_problem(error)])
        task.store(result, sources)
        return result

    def _skipped(self) -> Result | None:
        finder = Finder(self.task.path, self.task.search, self.sources)
        if self.task.commands or (files := files_without_tensors(finder)) is None:
            return None
        digests = {path: self.sources.digest(path) for path in files}
        return Result(digests=digests, probed=finder.probed)

    def _analysed(self) -> Result:
        loader = self.loader
        problems = self.trees.lowered(self.task.path, self.sources, is_entry=True).problems
        entry = loader.entry()
        analysis = Analysis() if entry is None else self._analysis(entry)
        failures = [*map(_with_sites, analysis.failures)]
        sites = [
            site
            for failure in failures
            for site in (*failure.stack, *(site for site, _ in failure.notes))
        ]
        spans = {
            path: {node: self._span((path, node)) for node in nodes}
            for path, nodes in self._by_file(sites).items()
        }
        return Result(
            problems=problems,
            failures=failures,
            spans=spans,
            short_paths={path: loader.finder.short_path(path) for path in spans},
            succeeded=self._by_file(analysis.succeeded),
            shapes=[self._placed(b) for b in analysis.bindings if b.site[0] in loader.digests],
            models=[*map(self._model_with_lines, analysis.models)],
            statistics=analysis.statistics,
            coverage=replace(
                analysis.coverage, runs=tuple(map(self._with_lines, analysis.coverage.runs))
            ),
            digests=loader.digests,
            probed=loader.finder.probed,
        )

    def _analysis(self, entry: SourceModule) -> Analysis:
        with collector_paused():
            from shapecheck.interpreter.scenarios.entries import analyze

        shapes = self.task.shapes
        options = Options(
            commands=self.task.commands,
            only_commands=self.task.only_commands,
            is_hasty=self.task.is_hasty,
            read_data=self.task.read_data,
            thorough=self.task.thorough,
            hints=shapes in (Shapes.ASSIGNED, Shapes.IMPORTED),
            explain_shapes=shapes in (Shapes.ASSIGNED, Shapes.IMPORTED),
            record_shapes=shapes not in (Shapes.NONE, Shapes.MODELS),
            record_imports=shapes is Shapes.IMPORTED,
            record_reads=shapes is Shapes.ALL,
        )
        if shapes is Shapes.MODELS:
            from shapecheck.interpreter.summaries.runs import summarize

            return summarize(entry, self.loader, options)
        return analyze(entry, self.loader, options)

    def _by_file(self, sites: Iterable[Site]) -> dict[str, list[int]]:
        """The sites outside the prelude."""
        nodes: dict[str, list[int]] = {}
        for path, node in sorted(set(sites)):
            if path in self.loader.digests:
                nodes.setdefault(path, []).append(node)
        return nodes

    def _span(self, site: Site) -> Span:
        path, node = site
        if path not in self._spans:
            self._spans[path] = self.trees.spans(path, self.sources)
        return self._spans[path][node]

    def _with_lines(self, run: RunRecord) -> RunRecord:
        return replace(run, lost=tuple(map(self._on_line, run.lost)))

    def _model_with_lines(self, model: ModelSummary) -> ModelSummary:
        lost, failure = (each and self._on_line(each) for each in (model.lost, model.failure))
        return replace(model, lost=lost, failure=failure)

    def _on_line(self, lost: Lost) -> Lost:
        if lost.node is None:
            return lost
        span = self._span((lost.path, lost.node))
        return replace(lost, line=span.line, column=span.column, cell=span.cell)

    def _placed(self, binding: Binding) -> NamedShapes:
        path, span = binding.site[0], self._span(binding.site)
        statement = span if binding.statement is None else self._span((path, binding.statement))
        return NamedShapes(
            path=path,
            line=statement.line,
            name=binding.name,
            shapes=binding.shapes,
            span=span,
            assigned=binding.statement is not None,
            cell=span.cell,
            last_line=statement.end_line,
            is_real=binding.is_real,
            function=binding.function,
            lost=binding.lost and self._on_line(binding.lost),
        )

    def _internal_problem(self, error: InternalError) -> Problem:
        try:
            span = self._span((error.path, error.node))
        except IndexError:
            return internal_problem(error.cause)
        cause = f"{error.cause} (while analysing {error.path}:{span.line})"
        if error.path != self.task.path:
            return internal_problem(cause)
        return replace(internal_problem(cause), line=span.line, column=span.column, cell=span.cell)


def _with_sites(failure: Failure) -> Failure:
    """A value that was given in a Python file gets a note at its node."""
    notes = [((at.path, at.node), text) for at, text in failure.givens if at.node is not None]
    givens = tuple(given for given in failure.givens if given[0].node is None)
    return replace(failure, notes=(*failure.notes, *notes), givens=givens)
