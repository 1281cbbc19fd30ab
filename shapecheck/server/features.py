"""The requests and notifications that the server handles."""

from __future__ import annotations

from typing import cast

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from shapecheck.reporting.hosted import FileResult
from shapecheck.server.answers import Answers
from shapecheck.server.buffers import BufferProtocol, Buffers, disk_path
from shapecheck.server.dependencies import Change
from shapecheck.server.documents import Document, Documents
from shapecheck.server.watching import Watchers

# Cells of every language, so that they have the numbers that the command gives them.
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook("jupyter-notebook")], save=True
)


class ShapeServer(LanguageServer):
    def __init__(self, version: str) -> None:
        sync = types.TextDocumentSyncKind.Full
        super().__init__("shapecheck", version, sync, _NOTEBOOKS, protocol_cls=BufferProtocol)
        self.documents = Documents(self._publish, self._withdraw)
        self.watchers = Watchers(self)
        self.last_edited: str | None = None
        self.was_shut_down = False
        self.exit_status = 0  # pygls works it out too, and then drops it

    @property
    def buffers(self) -> Buffers:
        return cast(Buffers, self.workspace)

    async def answers(self, uri: str) -> Answers | None:
        if (found := await self.documents.current(uri)) is None:
            return None
        document, part = found
        result = document.result
        return Answers(document, part, result, self.buffers.position_codec) if result else None

    def _publish(self, document: Document, result: FileResult) -> None:
        for part in document.buffer.parts:
            diagnostics = Answers(document, part, result, self.buffers.position_codec).diagnostics()
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(part.uri, diagnostics, part.version)
            )
        # An editor asks again by itself only for the text that it changed, and not for other cells.
        if document.buffer.uri != self.last_edited and get_capability(
            self.client_capabilities, "workspace.inlay_hint.refresh_support", False
        ):
            self.workspace_inlay_hint_refresh(None)
        self.watchers.watch_beyond_workspace(self.documents.needed_paths())

    def _withdraw(self, uri: str) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


def create_server(version: str) -> ShapeServer:
    server = ShapeServer(version)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.EXIT)(_exit)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)(_did_open_notebook)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)(_did_change_notebook)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_SAVE)(_did_save_notebook)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)(_did_close_notebook)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_watched_files)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_inlay_hints)
    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(_code_actions)
    return server


# pygls passes the server to a handler whose first parameter is called `ls`.


def _initialized(ls: ShapeServer, params: types.InitializedParams) -> None:
    ls.watchers.watch_workspace()


def _shutdown(ls: ShapeServer, params: None) -> None:
    ls.was_shut_down = True


def _exit(ls: ShapeServer, params: None) -> None:
    ls.exit_status = 0 if ls.was_shut_down else 1


async def _did_open(ls: ShapeServer, params: types.DidOpenTextDocumentParams) -> None:
    ls.last_edited = params.text_document.uri
    await ls.documents.edit(ls.buffers.file(params.text_document.uri))


async def _did_change(ls: ShapeServer, params: types.DidChangeTextDocumentParams) -> None:
    ls.last_edited = params.text_document.uri
    await ls.documents.edit(ls.buffers.file(params.text_document.uri))


async def _did_save(ls: ShapeServer, params: types.DidSaveTextDocumentParams) -> None:
    """For editors that watch no files, saving picks up changed settings, configs and imports."""
    if path := disk_path(params.text_document.uri):
        await ls.documents.changed([Change(path)])


async def _did_close(ls: ShapeServer, params: types.DidCloseTextDocumentParams) -> None:
    await ls.documents.close(params.text_document.uri)


async def _did_open_notebook(ls: ShapeServer, params: types.DidOpenNotebookDocumentParams) -> None:
    ls.last_edited = None
    await ls.documents.edit(ls.buffers.notebook(params.notebook_document.uri))


async def _did_change_notebook(
    ls: ShapeServer, params: types.DidChangeNotebookDocumentParams
) -> None:
    ls.last_edited = None
    await ls.documents.edit(ls.buffers.notebook(params.notebook_document.uri))


async def _did_save_notebook(ls: ShapeServer, params: types.DidSaveNotebookDocumentParams) -> None:
    await ls.documents.changed([Change(ls.buffers.notebook(params.notebook_document.uri).path)])


async def _did_close_notebook(
    ls: ShapeServer, params: types.DidCloseNotebookDocumentParams
) -> None:
    await ls.documents.close(params.notebook_document.uri)


async def _did_change_watched_files(
    ls: ShapeServer, params: types.DidChangeWatchedFilesParams
) -> None:
    ls.last_edited = None
    hidden = ls.documents.open_paths()  # the editor's text stands for these
    changes = [
        Change(path, event.type != types.FileChangeType.Changed)
        for event in params.changes
        if (path := disk_path(event.uri)) and path not in hidden
    ]
    await ls.documents.changed(changes)


async def _hover(ls: ShapeServer, params: types.HoverParams) -> types.Hover | None:
    answers = await ls.answers(params.text_document.uri)
    return answers.hover(params.position) if answers else None


async def _inlay_hints(ls: ShapeServer, params: types.InlayHintParams) -> list[types.InlayHint]:
    answers = await ls.answers(params.text_document.uri)
    return answers.inlay_hints(params.range) if answers else []


async def _code_actions(ls: ShapeServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    answers = await ls.answers(params.text_document.uri)
    return list(answers.quick_fixes(params.range)) if answers else []
