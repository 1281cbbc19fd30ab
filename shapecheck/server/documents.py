"""The open documents, and the checks that keep their results current."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from shapecheck.findings.codes import SYNTAX_ERROR
from shapecheck.findings.finding import NamedShapes
from shapecheck.project.checker import Checker, Shapes
from shapecheck.reporting.hosted import FileResult, check_file


@dataclass(eq=False)
class Document:
    uri: str
    path: str
    text: str = ""
    version: int = 0
    is_untouched: bool = True
    result: FileResult | None = None  # None while it is being checked
    last_parsed: FileResult | None = None  # the newest result without a syntax error
    is_current: asyncio.Event = field(default_factory=asyncio.Event)

    def depends_on(self, path: str) -> bool:
        result = self.result
        return result is None or path in (self.path, *result.consulted, *result.missing)

    def shapes(self) -> Iterator[NamedShapes]:
        """While the code is half typed, the lines that were not touched keep their shapes."""
        if self.result is None or self.last_parsed is None:
            return
        old = self.last_parsed.sources.lines(self.path)
        new = self.result.sources.lines(self.path)
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        for named in self.last_parsed.shapes:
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

    def __init__(self, publish: Callable[[Document, FileResult], None]) -> None:
        self._publish = publish
        self._open: dict[str, Document] = {}
        self._stale: dict[Document, None] = {}  # an ordered set; the last is checked next
        self._is_working = False

    async def edit(self, uri: str, path: str, text: str, version: int) -> None:
        is_new = uri not in self._open
        document = self._open.setdefault(uri, Document(uri, path))
        document.text, document.version, document.is_untouched = text, version, is_new
        self._mark_dependents(path)
        self._mark(document)
        await self._work()

    async def close(self, uri: str) -> None:
        if document := self._open.pop(uri, None):
            self._stale.pop(document, None)
            document.result = None
            document.is_current.set()
            await self.changed_on_disk([document.path])

    async def changed_on_disk(self, paths: Sequence[str]) -> None:
        for path in paths:
            self._mark_dependents(path)
        await self._work()

    async def current(self, uri: str) -> Document | None:
        """The document, once its result is that of its newest text."""
        document = self._open.get(uri)
        while document and not document.is_current.is_set():
            await document.is_current.wait()
        return document

    def _mark_dependents(self, path: str) -> None:
        affects_all = path.endswith((".toml", ".json"))  # settings, or the baseline
        for document in self._open.values():
            if affects_all or document.depends_on(path):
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
        overlay = {each.path: each.text for each in self._open.values()}
        # The disk cache would only fill up with one text for each keystroke.
        checker = Checker(overrides={} if document.is_untouched else {"cache": False})
        document.result = None
        try:
            result = await asyncio.to_thread(
                check_file, checker, document.path, overlay, Shapes.ALL
            )
            if self._open.get(document.uri) is document and document not in self._stale:
                document.result = result
                if all(finding.code != SYNTAX_ERROR.number for finding in result.findings):
                    document.last_parsed = result
                self._publish(document, result)
        finally:
            if document not in self._stale:
                document.is_current.set()
