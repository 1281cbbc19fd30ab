"""Plays an editor's part against the language server."""

import asyncio
from itertools import count

from lsprotocol import types

EVERYTHING = types.Range(types.Position(0, 0), types.Position(1000, 0))


class Text:
    """A file or a cell."""

    def __init__(self, client, uri, text, language="python"):
        self.client, self.uri, self.version = client, uri, 1
        self.id = types.TextDocumentIdentifier(uri)
        self.item = types.TextDocumentItem(uri, language, self.version, text)

    async def hover(self, line, character):
        params = types.HoverParams(self.id, types.Position(line, character))
        answer = await asyncio.wait_for(self.client.text_document_hover_async(params), 60)
        return answer and answer.contents.value.splitlines()[1:-1]

    async def diagnostics(self):
        await self.hover(0, 0)  # is answered after the newest text's diagnostics are published
        return list(self.client.diagnostics[self.uri])

    async def codes(self):
        return [diagnostic.code for diagnostic in await self.diagnostics()]

    async def hints(self):
        params = types.InlayHintParams(self.id, EVERYTHING)
        hints = await self.client.text_document_inlay_hint_async(params)
        return [(str(hint.position), hint.label) for hint in hints]

    async def actions(self):
        params = types.CodeActionParams(self.id, EVERYTHING, types.CodeActionContext([]))
        return list(await self.client.text_document_code_action_async(params))


class Buffer(Text):
    """A document that is open in the editor and never saved."""

    def __init__(self, client, uri, text):
        super().__init__(client, uri, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(self.item))

    def type(self, text):
        self.version += 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))


class Notebook:
    """A notebook that is open in the editor. A text of None stands for a cell of prose."""

    def __init__(self, client, file, texts):
        self.client, self.uri, self.numbers = client, file.as_uri(), count()
        self.cells = [self.new_cell(text) for text in texts]
        notebook = types.NotebookDocument(self.uri, "jupyter-notebook", 0, _listed(self.cells))
        client.notebook_document_did_open(
            types.DidOpenNotebookDocumentParams(notebook, [cell.item for cell in self.cells])
        )

    def new_cell(self, text):
        uri = self.uri.replace("file:", "vscode-notebook-cell:") + f"#W{next(self.numbers)}%3D"
        return Text(self.client, uri, text or "It's prose.", "python" if text else "markdown")

    def edit(self, cell, where, text):
        cell.version += 1
        change = types.NotebookDocumentCellContentChanges(
            types.VersionedTextDocumentIdentifier(cell.version, cell.uri),
            [types.TextDocumentContentChangePartial(where, text)],
        )
        self._change(text_content=[change])

    def arrange(self, *cells):
        structure = types.NotebookDocumentCellChangeStructure(
            types.NotebookCellArrayChange(0, len(self.cells), _listed(cells)),
            did_open=[cell.item for cell in cells if cell not in self.cells],
            did_close=[cell.id for cell in self.cells if cell not in cells],
        )
        self.cells = cells
        self._change(structure=structure)

    def close(self):
        self.client.notebook_document_did_close(
            types.DidCloseNotebookDocumentParams(
                types.NotebookDocumentIdentifier(self.uri), [cell.id for cell in self.cells]
            )
        )

    def _change(self, **changes):
        self.client.notebook_document_did_change(
            types.DidChangeNotebookDocumentParams(
                types.VersionedNotebookDocumentIdentifier(next(self.numbers), self.uri),
                types.NotebookDocumentChangeEvent(
                    cells=types.NotebookDocumentCellChanges(**changes)
                ),
            )
        )


def _listed(cells):
    kinds = {"python": types.NotebookCellKind.Code, "markdown": types.NotebookCellKind.Markup}
    return [types.NotebookCell(kinds[cell.item.language_id], cell.uri) for cell in cells]


def changed(client, path, how=types.FileChangeType.Changed):
    event = types.FileEvent(path.as_uri(), how)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
