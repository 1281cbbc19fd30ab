"""A file in memory with only the prelude around it, for tests and the numeric executor."""

from __future__ import annotations

from shapecheck.findings.finding import Span
from shapecheck.interpreter.values.sources import Loader, SourceModule
from shapecheck.project.files import Sources
from shapecheck.project.loader import ProjectLoader
from shapecheck.project.search import Finder, SearchSettings
from shapecheck.project.trees import Trees

SNIPPET_PATH = "/<snippet>/main.py"

_TREES = Trees()


def snippet(source: str) -> tuple[SourceModule, Loader]:
    sources = Sources({SNIPPET_PATH: source})
    for problem in _TREES.lowered(SNIPPET_PATH, sources, is_entry=True).problems:
        raise SyntaxError(f"{problem.message} (line {problem.line})")
    loader = ProjectLoader(Finder(SNIPPET_PATH, SearchSettings(), sources), _TREES)
    module = loader.entry()
    assert module is not None
    return module, loader


def snippet_spans(source: str) -> list[Span]:
    """The place of each of the snippet's nodes, by its id."""
    return _TREES.spans(SNIPPET_PATH, Sources({SNIPPET_PATH: source}))
