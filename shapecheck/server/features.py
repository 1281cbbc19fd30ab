"""The requests and notifications that the server handles."""

from __future__ import annotations

import hashlib
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from shapecheck.project.files import absolute
from shapecheck.reporting.hosted import FileResult
from shapecheck.server.answers import Answers
from shapecheck.server.documents import Document, Documents

_WATCHED = ("**/*.py", "**/pyproject.toml", "**/*baseline*.json")


class ShapeServer(LanguageServer):
    def __init__(self, version: str) -> None:
        # Whole texts: pygls applies partial edits as if a form feed ended a line.
        super().__init__("shapecheck", version, types.TextDocumentSyncKind.Full)
        self.documents = Documents(self._publish)
        self.last_edited: str | None = None

    def supports(self, capability: str) -> bool:
        return bool(get_capability(self.client_capabilities, capability, False))

    def path_of(self, uri: str) -> str:
        """A buffer without a file is checked as if it lay at the top of the workspace."""
        if uri.startswith("file:") and (path := to_fs_path(uri)):
            return absolute(path)
        name = f"untitled_{hashlib.sha256(ascii(uri).encode()).hexdigest()[:8]}.py"
        return str(Path(self.workspace.root_path or Path.cwd(), name))

    async def edited(self, uri: str, version: int) -> None:
        self.last_edited = uri
        text = self.workspace.get_text_document(uri).source
        await self.documents.edit(uri, self.path_of(uri), text, version)

    async def answers(self, uri: str) -> Answers | None:
        document = await self.documents.current(uri)
        if document is None or document.result is None:
            return None
        return Answers(document, document.result, self.workspace.position_codec)

    def _publish(self, document: Document, result: FileResult) -> None:
        diagnostics = Answers(document, result, self.workspace.position_codec).diagnostics()
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        )
        # An editor asks again by itself only for the document that it changed.
        if document.uri != self.last_edited and self.supports(
            "workspace.inlay_hint.refresh_support"
        ):
            self.workspace_inlay_hint_refresh(None)


def create_server(version: str) -> ShapeServer:
    server = ShapeServer(version)
    server.feature(types.INITIALIZED)(_watch_files)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_watched_files)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_inlay_hints)
    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)(_code_actions)
    return server


# pygls passes the server to a handler whose first parameter is called `ls`.


def _watch_files(ls: ShapeServer, params: types.InitializedParams) -> None:
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
        registration = types.Registration(
            "shapecheck-files",
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            types.DidChangeWatchedFilesRegistrationOptions(watchers),
        )
        ls.client_register_capability(types.RegistrationParams([registration]))


async def _did_open(ls: ShapeServer, params: types.DidOpenTextDocumentParams) -> None:
    await ls.edited(params.text_document.uri, params.text_document.version)


async def _did_change(ls: ShapeServer, params: types.DidChangeTextDocumentParams) -> None:
    await ls.edited(params.text_document.uri, params.text_document.version)


async def _did_save(ls: ShapeServer, params: types.DidSaveTextDocumentParams) -> None:
    """For editors that watch no files, saving picks up changed settings and imports."""
    await ls.documents.changed_on_disk([ls.path_of(params.text_document.uri)])


async def _did_close(ls: ShapeServer, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
    await ls.documents.close(uri)


async def _did_change_watched_files(
    ls: ShapeServer, params: types.DidChangeWatchedFilesParams
) -> None:
    ls.last_edited = None
    await ls.documents.changed_on_disk([ls.path_of(change.uri) for change in params.changes])


async def _hover(ls: ShapeServer, params: types.HoverParams) -> types.Hover | None:
    answers = await ls.answers(params.text_document.uri)
    return answers.hover(params.position) if answers else None


async def _inlay_hints(ls: ShapeServer, params: types.InlayHintParams) -> list[types.InlayHint]:
    answers = await ls.answers(params.text_document.uri)
    return answers.inlay_hints(params.range) if answers else []


async def _code_actions(ls: ShapeServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    answers = await ls.answers(params.text_document.uri)
    return list(answers.quick_fixes(params.range)) if answers else []
