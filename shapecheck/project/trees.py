"""Lowered files: from memory, from the disk cache, or at last from the parser."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct, field

from shapecheck.findings.codes import OVER_LIMIT
from shapecheck.findings.finding import Span
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.project.cache import Cache
from shapecheck.project.files import Sources, is_within
from shapecheck.project.lowered_prelude import PRELUDE, may_write, prelude_cache
from shapecheck.syntax.errors import Problem, SourceError
from shapecheck.syntax.nodes import Tree

if TYPE_CHECKING:
    from shapecheck.syntax.parsing import ParsedFile

_NODES_KEPT = 600_000  # about 130,000 lines
_SIZE_WORTH_WAITING_FOR = 20_000
_SIZE_WORTH_KEEPING_PARSED = 200_000


class Lowered(Struct, array_like=True):
    tree: Tree | None
    problems: list[Problem]


class _Kept(Struct):
    digest: str
    lowered: Lowered
    modules: dict[str, SourceModule] = field(default_factory=dict)  # by name

    @property
    def weight(self) -> int:
        return 100 + (self.lowered.tree.node_count if self.lowered.tree else 0)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsing and importing make many objects and no cycles, so collecting only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@lru_cache(maxsize=256)
def _lowered_text(text: str) -> Tree | None:
    from shapecheck.syntax.parsing import ParsedFile

    return ParsedFile("text.py", text).tree


class Trees:
    """Outlives runs. `watch` surrounds each use of the parser, which can crash the process."""

    def __init__(self, watch: Callable[[str], AbstractContextManager[object]] = nullcontext):
        self.cache = Cache(None, "")
        self.crashing: frozenset[str] = frozenset()
        self._watch = watch
        self._kept: dict[str, _Kept] = {}  # least recently used first
        self._weight = 0
        self._entry: tuple[str, str, ParsedFile] | None = None

    def lowered(self, path: str, sources: Sources, is_entry: bool = False) -> Lowered:
        return self._keep(path, sources, is_entry).lowered

    def module(
        self, path: str, name: str, sources: Sources, is_prelude: bool = False
    ) -> SourceModule | None:
        kept = self._keep(path, sources, False)
        if name not in kept.modules and (tree := kept.lowered.tree):
            is_package = path.endswith("__init__.py")
            kept.modules[name] = SourceModule(path, name, is_package, tree, is_prelude)
        return kept.modules.get(name)

    def spans(self, path: str, sources: Sources) -> list[Span]:
        slot, digest = f"spans {path}", sources.digest(path)
        if (spans := self.cache.load(slot, digest, list[Span])) is None:
            with collector_paused():
                if self._entry and self._entry[:2] == (path, digest):
                    spans = self._entry[2].spans
                else:
                    spans = self._parse(path, sources).spans
            self.cache.store(slot, digest, spans)
        return spans

    def snippet(self, text: str, holder: str) -> Tree | None:
        """The tree of a text that a file passes to `eval` or `exec`."""
        with self._watch(holder):
            return _lowered_text(text)

    def release_entry(self) -> None:
        self._entry = None

    def _keep(self, path: str, sources: Sources, is_entry: bool) -> _Kept:
        if path in self.crashing:
            problem = Problem(OVER_LIMIT.number, "not checked: the parser crashes on this file")
            return _Kept("", Lowered(None, [problem]))
        digest = sources.digest(path)
        if kept := self._kept.pop(path, None):
            self._weight -= kept.weight
        if kept is None or kept.digest != digest:
            with collector_paused():
                kept = _Kept(digest, self._load(path, digest, sources, is_entry))
        while self._kept and self._weight + kept.weight > _NODES_KEPT:
            self._weight -= self._kept.pop(next(iter(self._kept))).weight
        self._kept[path] = kept
        self._weight += kept.weight
        return kept

    def _load(self, path: str, digest: str, sources: Sources, is_entry: bool) -> Lowered:
        slot, size = f"tree {path}", sources.size(path)
        is_prelude = is_within(path, PRELUDE)
        if is_prelude and (lowered := prelude_cache().load(slot, digest, Lowered)):
            return lowered
        with self.cache.claimed(slot) if size > _SIZE_WORTH_WAITING_FOR else nullcontext():
            if lowered := self.cache.load(slot, digest, Lowered):
                return lowered
            try:
                parsed = self._parse(path, sources)
            except SourceError as error:
                return Lowered(None, [error.problem])
            if is_entry and size < _SIZE_WORTH_KEEPING_PARSED:  # its spans may be wanted next
                self._entry = (path, digest, parsed)
            lowered = Lowered(parsed.tree, parsed.problems)
            cache = prelude_cache() if is_prelude and may_write() else self.cache
            cache.store(slot, digest, lowered)
            return lowered

    def _parse(self, path: str, sources: Sources) -> ParsedFile:
        from shapecheck.syntax.parsing import ParsedFile

        content = sources.content(path)
        with self._watch(path):
            return ParsedFile(path, content)
