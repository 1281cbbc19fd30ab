import asyncio
import json

import pytest
import pytest_lsp
from front_ends.commands import BUG, MENDED, MODEL, SCRIPTS, TRAIN, run, write
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

EVERYTHING = types.Range(types.Position(0, 0), types.Position(1000, 0))


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(server_command=[str(SCRIPTS / "shapecheck-server")]),
    scope="module",
)
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace").as_uri()
    await lsp_client.initialize_session(
        types.InitializeParams(types.ClientCapabilities(), root_uri=root)
    )
    yield
    await lsp_client.shutdown_session()


class Buffer:
    """A document that is open in the editor and never saved."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.version = client, uri, 1
        self.id = types.TextDocumentIdentifier(uri)
        item = types.TextDocumentItem(uri, "python", self.version, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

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
        return await self.client.text_document_code_action_async(params)


@pytest.fixture
def open_buffer(client, tmp_path):
    buffers = []

    def open_(text, name="my mödel.py", folder=tmp_path):
        buffers.append(Buffer(client, name if ":" in name else (folder / name).as_uri(), text))
        return buffers[-1]

    yield open_
    for buffer in buffers:
        buffer.close()


async def test_findings_follow_the_unsaved_text(open_buffer):
    buffer = open_buffer(BUG)
    [diagnostic] = await buffer.diagnostics()
    assert (diagnostic.code, diagnostic.severity) == ("SHP202", types.DiagnosticSeverity.Error)
    related = diagnostic.related_information[0].location
    assert (related.uri, related.range.start.line) == (buffer.uri, 2)
    for text in (MENDED, BUG, BUG[:-5], MENDED):
        buffer.type(text)
    assert await buffer.diagnostics() == []


async def test_positions_count_utf_16_units_and_only_real_line_ends(open_buffer):
    text = BUG.replace("\n\n", "\n\x0c\n").replace("merged", "'😀\u2028'; merged")
    buffer = open_buffer(text.replace("\n", "\r\n"))
    [diagnostic] = await buffer.diagnostics()
    assert str(diagnostic.range) == "3:16-3:32"
    assert await buffer.hover(3, 15) is None
    assert await buffer.hover(3, 16) == ["heads: (3, 2, 4), float32, strides (4, 12, 1)"]

    [action] = await buffer.actions()
    [edit] = action.edit.changes[buffer.uri]
    assert (str(edit.range), edit.new_text, action.is_preferred) == ("3:22-3:26", "reshape", True)


async def test_uncertain_fix_is_offered_but_not_preferred(open_buffer):
    [action] = await open_buffer(BUG + "merged.zero_()\n").actions()
    assert "copies" in action.title
    assert not action.is_preferred


async def test_hints_survive_half_typed_code(open_buffer):
    buffer = open_buffer(MENDED)
    assert await buffer.hints() == [("2:5", ": (3, 2, 4)"), ("3:6", ": (6, 4)")]
    buffer.type(MENDED.replace("merged", "x = heads.(\nmerged"))
    assert await buffer.codes() == ["SHP001"]
    assert await buffer.hints() == [("2:5", ": (3, 2, 4)"), ("4:6", ": (6, 4)")]
    assert await buffer.hover(4, 0) == ["merged: (6, 4), float32, contiguous"]
    buffer.type("")
    assert (await buffer.codes(), await buffer.hints()) == ([], [])


async def test_dependent_file_follows_the_buffer_and_then_the_disk(client, open_buffer, tmp_path):
    write(tmp_path, model=MODEL.format(rows=8))
    train = open_buffer(TRAIN, "train.py")
    model = open_buffer(MODEL.format(rows=8), "model.py")
    assert await train.codes() == []

    model.type(MODEL.format(rows=7))
    [diagnostic] = await train.diagnostics()
    assert model.uri in [related.location.uri for related in diagnostic.related_information]
    model.close()
    assert await train.codes() == []

    def changed(file):
        event = types.FileEvent(file.as_uri(), types.FileChangeType.Changed)
        client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    write(tmp_path, model=MODEL.format(rows=6))
    changed(tmp_path / "model.py")
    assert await train.codes() == ["SHP101"]
    (tmp_path / "pyproject.toml").write_text('[tool.shapecheck]\nignore = ["SHP1"]\n')
    changed(tmp_path / "pyproject.toml")
    assert await train.codes() == []


async def test_buffer_without_a_file(open_buffer):
    assert await open_buffer(BUG, "untitled:Untitled-1").codes() == ["SHP202"]


async def test_one_bug_has_one_place_in_every_front_end(open_buffer, mypy_project):
    write(mypy_project, model=BUG)
    cells = [{"cell_type": "markdown", "source": "# Title"}, {"cell_type": "code", "source": BUG}]
    (mypy_project / "model.ipynb").write_text(json.dumps({"cells": cells}))

    notebook, file = run(mypy_project, "shapecheck", "--format", "concise").text.splitlines()
    place, _, message = file.partition(" SHP202 ")
    assert place == "model.py:4:10:"
    assert notebook == f"model.ipynb:cell 2:4:10: SHP202 {message}"
    assert run(mypy_project, "flake8", "model.py").text == f"{file}\n"
    by_mypy = run(mypy_project, "mypy", "model.py").text.splitlines()[0]
    assert by_mypy == f"{place} error: SHP202 {message}  [view-strides]"

    buffer = open_buffer(BUG, "model.py", mypy_project)
    [diagnostic] = await buffer.diagnostics()
    assert (str(diagnostic.range.start), diagnostic.message.splitlines()[0]) == ("3:9", message)
    assert (await buffer.hover(3, 9))[0].startswith("heads: (3, 2, 4)")
