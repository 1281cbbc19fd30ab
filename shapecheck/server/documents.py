"""The open documents, and the checks that keep their results current."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from shapecheck.findings.codes import SYNTAX_ERROR
from shapecheck.findings.finding import NamedShapes
from shapecheck.project.checker import Checker, Shapes
from shapecheck.reporting.hosted import FileResult, check_file
from shapecheck.server.buffers import Buffer, Part
from shapecheck.server.dependencies import Change, Dependencies


@dataclass(eq=False)
class Document:
    buffer: Buffer
    is_untouched: bool = True
    result: FileResult | None = None  # None while it is being checked
    dependencies: Dependencies | None = None
    changes_meanwhile: set[Change] = field(default_factory=set)  # during the running check
    # The lines and shapes of each part when it last had no syntax error, by its URI.
    last_parsed: dict[str, tuple[list[str], list[NamedShapes]]] = field(default_factory=dict)
    is_current: asyncio.Event = field(default_factory=asyncio.Event)

    def accept(self, result: FileResult) -> None:
        self.result = result
        broken = {each.cell for each in result.findings if each.code == SYNTAX_ERROR.number}
        earlier, self.last_parsed = self.last_parsed, {}
        for part in self.buffer.parts:
            if broken.isdisjoint((part.cell, None)):
                shapes = [named for named in result.shapes if named.cell == part.cell]
                lines = result.sources.lines(self.buffer.path, part.cell)
                self.last_parsed[part.uri] = lines, shapes
            elif part.uri in earlier:
                self.last_parsed[part.uri] = earlier[part.uri]

    def shapes(self, part: Part) -> Iterator[NamedShapes]:
        """While the code is half typed, the lines that were not touched keep their shapes."""
        if self.result is None or part.uri not in self.last_parsed:
            return
        old, shapes = self.last_parsed[part.uri]
        new = self.result.sources.lines(self.buffer.path, part.cell)
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        for named in shapes:
            if named.span.line <= head:
                yield named
            elif named.span.line > len(old) - tail:
                line = named.span.line + len(new) - len(old)
                yield replace(named, span=replace(named.span, line=line, end_line=line))


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


class Documents:
    """Checks one document at a time, the one being edited first, and skips superseded texts."""

    def __init__(
        self, publish: Callable[[Document, FileResult], None], withdraw: Callable[[str], None]
    ) -> None:
        self._publish, self._withdraw = publish, withdraw
        self._open: dict[str, Document] = {}
        self._stale: dict[Document, None] = {}  # an ordered set; the last is checked next
        self._is_working = False

    async def edit(self, buffer: Buffer) -> None:
        if document := self._open.get(buffer.uri):
            if document.buffer == buffer:  # a cell was run, or prose was edited
                return
            self._withdraw_parts(document.buffer, but=buffer.parts)
            document.buffer, document.is_untouched = buffer, False
        else:
            document = self._open[buffer.uri] = Document(buffer)
        self._mark_dependents([Change(buffer.path)])
        self._mark(document)
        await self._work()

    async def close(self, uri: str) -> None:
        if document := self._open.pop(uri, None):
            self._withdraw_parts(document.buffer)
            self._stale.pop(document, None)
            document.result = None
            document.is_current.set()
            await self.changed([Change(document.buffer.path)])

    async def changed(self, changes: Sequence[Change]) -> None:
        self._mark_dependents(changes)
        await self._work()

    async def current(self, part_uri: str) -> tuple[Document, Part] | None:
        """A file or cell and its document, once the result is that of the newest text."""
        while (found := self._find(part_uri)) and not found[0].is_current.is_set():
            await found[0].is_current.wait()
        return found

    def open_paths(self) -> set[str]:
        return {document.buffer.path for document in self._open.values()}

    def needed_paths(self) -> set[str]:
        known = filter(None, (document.dependencies for document in self._open.values()))
        return {path for dependencies in known for path in dependencies.paths}

    def _find(self, part_uri: str) -> tuple[Document, Part] | None:
        pairs = ((each, part) for each in self._open.values() for part in each.buffer.parts)
        return next((pair for pair in pairs if pair[1].uri == part_uri), None)

    def _withdraw_parts(self, buffer: Buffer, but: Iterable[Part] = ()) -> None:
        for uri in {part.uri for part in buffer.parts} - {part.uri for part in but}:
            self._withdraw(uri)

    def _mark_dependents(self, changes: Sequence[Change]) -> None:
        for document in self._open.values():
            if document in self._stale:
                continue
            if document.result is None or document.dependencies is None:
                document.changes_meanwhile.update(changes)
            elif any(map(document.dependencies.include, changes)):
                self._mark(document)

    def _mark(self, document: Document) -> None:
        document.is_current.clear()
        self._stale.pop(document, None)
        self._stale[document] = None

    async def _work(self) -> None:
        if self._is_working:
            return
        self._is_working = True
        try:
            while self._stale:
                await self._check(self._stale.popitem()[0])
        finally:
            self._is_working = False

    async def _check(self, document: Document) -> None:
        overlay = {each.buffer.path: each.buffer.content for each in self._open.values()}
        # The disk cache would only fill up with one text for each keystroke.
        checker = (
            Checker()
            if document.is_untouched
            else Checker(overrides={"cache": False}, is_hasty=True)
        )
        document.result = None
        document.changes_meanwhile.clear()
        try:
            result, document.dependencies = await asyncio.to_thread(
                _checked, checker, document.buffer.path, overlay
            )
            if self._open.get(document.buffer.uri) is document and document not in self._stale:
                # Published even if it is out of date, or a file that keeps growing would starve it.
                document.accept(result)
                if any(map(document.dependencies.include, document.changes_meanwhile)):
                    self._stale = {document: None, **self._stale}
                self._publish(document, result)
        finally:
            if document not in self._stale:
                document.is_current.set()


def _checked(
    checker: Checker, path: str, overlay: dict[str, str]
) -> tuple[FileResult, Dependencies]:
    result = check_file(checker, path, overlay, Shapes.ALL)
    return result, Dependencies(checker, path, result)
