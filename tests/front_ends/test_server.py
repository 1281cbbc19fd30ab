import json

import pytest
import pytest_lsp
from front_ends.commands import BUG, MENDED, MODEL, SCRIPTS, TRAIN, run, write
from front_ends.editor import Buffer, Notebook, changed
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")

WATCHING = types.ClientCapabilities(
    workspace=types.WorkspaceClientCapabilities(
        did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(True, True)
    ),
    notebook_document=types.NotebookDocumentClientCapabilities(
        types.NotebookDocumentSyncClientCapabilities()
    ),
)
HEADS, _, MERGE = BUG.rstrip().rpartition("\n")
CREATED, DELETED = types.FileChangeType.Created, types.FileChangeType.Deleted


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(server_command=[str(SCRIPTS / "shapecheck-server")]),
    scope="module",
)
async def client(lsp_client: pytest_lsp.LanguageClient, tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace").as_uri()
    lsp_client.watched = {}

    @lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        for each in params.registrations:
            lsp_client.watched[each.id] = each.register_options["watchers"][0]["globPattern"]

    @lsp_client.feature(types.CLIENT_UNREGISTER_CAPABILITY)
    def unregister(params):
        for each in params.unregisterations:
            del lsp_client.watched[each.id]

    lsp_client.started = await lsp_client.initialize_session(
        types.InitializeParams(WATCHING, root_uri=root)
    )
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def open_buffer(client, tmp_path):
    buffers = []

    def open_(text, name="my mödel.py", folder=tmp_path):
        buffers.append(Buffer(client, name if ":" in name else (folder / name).as_uri(), text))
        return buffers[-1]

    yield open_
    for buffer in buffers:
        buffer.close()


@pytest.fixture
def open_notebook(client, tmp_path):
    notebooks = []

    def open_(*texts):
        notebooks.append(Notebook(client, tmp_path / "my nötes.ipynb", texts))
        return notebooks[-1]

    yield open_
    for notebook in notebooks:
        notebook.close()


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


async def test_hint_shows_one_shape_and_says_that_there_are_more(open_buffer):
    calls = "double(torch.zeros(2))\ndouble(torch.zeros(3))\n"
    buffer = open_buffer(f"import torch\ndef double(x):\n    y = x * 2\n{calls}")
    assert await buffer.hints() == [("2:5", ": (2,) | …")]
    assert [row[:7] for row in (await buffer.hover(2, 4))[:2]] == ["y: (2,)", "y: (3,)"]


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

    write(tmp_path, model=MODEL.format(rows=6))
    changed(client, tmp_path / "model.py")
    assert await train.codes() == ["SHP101"]
    (tmp_path / "pyproject.toml").write_text('[tool.shapecheck]\nignore = ["SHP1"]\n')
    changed(client, tmp_path / "pyproject.toml")
    assert await train.codes() == []


async def test_package_that_is_moved_in_and_out_as_one_folder(client, open_buffer, tmp_path):
    (tmp_path / "aside" / "nets").mkdir(parents=True)
    write(tmp_path / "aside" / "nets", model=MODEL.format(rows=7))
    (tmp_path / "lib").mkdir()
    train = open_buffer(TRAIN.replace("from model", "from lib.nets.model"), "train.py")
    assert await train.codes() == []

    (tmp_path / "aside" / "nets").rename(tmp_path / "lib" / "nets")
    changed(client, tmp_path / "lib" / "nets", CREATED)
    assert await train.codes() == ["SHP101"]
    (tmp_path / "lib").rename(tmp_path / "gone")
    changed(client, tmp_path / "lib", DELETED)
    assert await train.codes() == []


async def test_config_of_any_type_is_followed(client, open_buffer, tmp_path):
    rows = 'int(Path(__file__).with_name("rows.cfg").read_text())'
    text = f"import torch\nfrom pathlib import Path\ntorch.ones(8) @ torch.ones({rows}, 2)\n"
    train, config = open_buffer(text), tmp_path / "rows.cfg"
    assert await train.codes() == []
    config.write_text("7")
    changed(client, config, CREATED)
    assert await train.codes() == ["SHP101"]
    config.write_text("8")
    changed(client, config)
    assert await train.codes() == []


async def test_baseline_of_any_name_is_followed(client, open_buffer, tmp_path):
    write(tmp_path, model=BUG)
    (tmp_path / "pyproject.toml").write_text('[tool.shapecheck]\nbaseline = "known.txt"\n')
    model = open_buffer(BUG, "model.py")
    assert await model.codes() == ["SHP002"]
    run(tmp_path, "shapecheck", "--update-baseline")
    changed(client, tmp_path / "known.txt", CREATED)
    assert await model.codes() == []


@pytest.mark.parametrize(
    ("name", "is_rechecked"),
    [
        ("scripts/job.sbatch", True),
        ("README.md", True),
        ("Makefile", True),
        (".vscode/launch.json", True),
        ("wandb/summary.json", False),
        ("node_modules/left-pad/README.md", False),
        ("../elsewhere.sh", False),
    ],
)
async def test_only_files_that_can_matter_cause_a_check(
    client, open_buffer, tmp_path, name, is_rechecked
):
    (tmp_path / "pyproject.toml").touch()
    buffer = open_buffer(BUG)
    await buffer.diagnostics()
    del client.diagnostics[buffer.uri]
    changed(client, (tmp_path / name).resolve(), CREATED)
    await buffer.hover(0, 0)
    assert (buffer.uri in client.diagnostics) == is_rechecked


async def test_folders_beyond_the_workspace_are_watched_while_needed(client, open_buffer, tmp_path):
    (tmp_path / "lib").mkdir()
    write(tmp_path / "lib", model=MODEL.format(rows=8))
    pattern = {"baseUri": (tmp_path / "lib").as_uri(), "pattern": "*"}
    train = open_buffer(TRAIN.replace("from model", "from lib.model"), "train.py")
    await train.diagnostics()
    assert "**/*" in client.watched.values()
    assert pattern in client.watched.values()
    train.type(MENDED)
    await train.diagnostics()
    assert pattern not in client.watched.values()


async def test_notebook_is_one_program_shown_cell_by_cell(client, open_notebook):
    assert client.started.capabilities.notebook_document_sync.notebook_selector
    notebook = open_notebook(None, f"%matplotlib inline\n{HEADS}", f"!ls\n{MERGE}")
    _, heads, merge = notebook.cells
    [diagnostic] = await merge.diagnostics()
    assert (diagnostic.code, str(diagnostic.range)) == ("SHP202", "1:9-1:25")
    related = diagnostic.related_information[0].location
    assert (related.uri, related.range.start.line) == (heads.uri, 3)
    assert (await heads.codes(), await heads.actions()) == ([], [])
    assert await heads.hints() == [("3:5", ": (3, 2, 4)")]
    assert await merge.hover(1, 9) == ["heads: (3, 2, 4), float32, strides (4, 12, 1)"]

    [action] = await merge.actions()
    [edit] = action.edit.changes[merge.uri]
    notebook.edit(merge, edit.range, edit.new_text)
    assert (await merge.codes(), await merge.hints()) == ([], [("1:6", ": (6, 4)")])


async def test_cells_are_added_moved_and_removed(client, open_notebook):
    notebook = open_notebook(HEADS, MERGE)
    heads, merge = notebook.cells
    assert await merge.codes() == ["SHP202"]
    mend = notebook.new_cell("heads = heads.contiguous()")
    notebook.arrange(heads, mend, merge)
    assert await merge.codes() == []
    notebook.arrange(heads, merge, mend)
    assert await merge.codes() == ["SHP202"]
    notebook.arrange(heads, mend)
    assert (await heads.codes(), await merge.codes()) == ([], [])

    notebook.arrange(heads, again := notebook.new_cell(MERGE))
    assert await again.codes() == ["SHP202"]
    notebook.close()
    assert await again.codes() == []


async def test_partial_edits_count_utf_16_units_and_only_real_line_ends(open_notebook):
    notebook = open_notebook(HEADS, f"\x0c\r\n'😀\u2028'; {MERGE}")
    cell = notebook.cells[1]
    [action] = await cell.actions()
    [edit] = action.edit.changes[cell.uri]
    assert str(edit.range) == "1:22-1:26"
    notebook.edit(cell, edit.range, edit.new_text)
    assert (await cell.codes(), await cell.hints()) == ([], [("1:13", ": (6, 4)")])


async def test_half_typed_cell_keeps_its_hints(open_notebook):
    notebook = open_notebook(MENDED, "other = torch.zeros(5)")
    first, second = notebook.cells
    await first.diagnostics()
    notebook.edit(first, types.Range(types.Position(3, 0), types.Position(3, 0)), "x = (\n")
    assert (await first.codes(), await second.codes()) == (["SHP001"], [])
    assert await first.hints() == [("2:5", ": (3, 2, 4)"), ("4:6", ": (6, 4)")]


async def test_notebook_follows_the_file_that_it_imports(open_notebook, open_buffer):
    model = open_buffer(MODEL.format(rows=8), "model.py")
    [cell] = open_notebook(TRAIN).cells
    assert await cell.codes() == []
    model.type(MODEL.format(rows=7))
    assert await cell.codes() == ["SHP101"]


async def test_cell_that_comes_without_its_notebook(open_buffer):
    cell = open_buffer(f"%matplotlib inline\n{BUG}", "vscode-notebook-cell:/notes.ipynb#W0")
    assert await cell.codes() == ["SHP202"]


@pytest.mark.parametrize(("methods", "status"), [("", 0), ("exit", 1), ("shutdown exit", 0)])
async def test_exit_status(tmp_path, methods, status):
    messages = {"shutdown": {"id": 1, "method": "shutdown"}, "exit": {"method": "exit"}}
    bodies = [json.dumps({"jsonrpc": "2.0", **messages[each]}) for each in methods.split()]
    stdin = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    assert run(tmp_path, "shapecheck-server", stdin=stdin.encode()).returncode == status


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
