"""How long the language server takes to answer an edit of a 500-line model.

    python benchmarks/server.py [FILE] [--edits N] [--commands N]

Each edit gives the buffer a text that the server has not seen, and the clock stops when that
version's diagnostics arrive. A bare LibCST parse of the same text is timed beside it, as a measure
of the machine. Without FILE, the model is made of copies of the mended examples' classes.
With --commands, it is also a training script, and a shell script beside it runs it that many times.
"""

import argparse
import ast
import asyncio
import statistics
import sysconfig
import tempfile
import time
from itertools import count
from pathlib import Path

import libcst
from lsprotocol import types
from pygls.lsp.client import LanguageClient

EXAMPLES = Path(__file__).parents[1] / "examples" / "mended"
FAULT = "\nimport torch\nprobe = torch.zeros(2, {size}) @ torch.zeros(1, 2)\n"
FAULT_UNDER_COMMANDS = "\nprobe = torch.zeros(2, {size}) @ torch.zeros(options.width + 1000, 2)\n"
TRAINING = """
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--width", type=int, required=True)
parser.add_argument("--seed", type=int)
options = parser.parse_args()
net = nn.Sequential(nn.Linear(32, options.width), nn.ReLU(), nn.Linear(options.width, 10))
for step in range(100):
    F.cross_entropy(net(torch.randn(8, 32)), torch.randint(10, (8,))).backward()
"""
WIDTHS = (64, 128, 256, 512)


def model_of(lines: int) -> str:
    classes = [
        node
        for file in sorted(EXAMPLES.glob("*.py"))
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef)
    ]
    text = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
    for copy in count():
        if text.count("\n") >= lines:
            break
        node = classes[copy % len(classes)]
        text += "\n\n" + ast.unparse(node).replace(node.name, f"{node.name}{copy}", 1) + "\n"
    return text


def write_commands(script: Path, number: int) -> None:
    """A sweep as benchmark repositories have them: a few sizes, each with many seeds."""
    lines = [
        f"python {script.name} --width {WIDTHS[seed % len(WIDTHS)]} --seed {seed}\n"
        for seed in range(number)
    ]
    script.with_name("sweep.sh").write_text("".join(lines))
    script.with_name("pyproject.toml").touch()


async def measure(
    file: Path, text: str, edits: int, fault: str
) -> tuple[float, list[float], list[float]]:
    """Seconds from opening to the first answer, for each edit, and for each bare parse."""
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
    await client.start_io(str(Path(sysconfig.get_path("scripts"), "shapecheck-server")))
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri = file.as_uri()

    start = time.perf_counter()
    item = types.TextDocumentItem(uri, "python", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()
    first = time.perf_counter() - start

    answers, parses = [], []
    for version in range(2, edits + 2):
        edited = text + fault.format(size=version)
        start = time.perf_counter()
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version, uri),
                [types.TextDocumentContentChangeWholeDocument(edited)],
            )
        )
        answer = await published.get()
        answers.append(time.perf_counter() - start)
        if not any(f"(2, {version})" in each.message for each in answer.diagnostics):
            raise SystemExit(f"the answer to edit {version} lacks the fault that it added")
        messages = "".join(each.message for each in answer.diagnostics)
        if fault == FAULT_UNDER_COMMANDS and f"{file.name} --width" not in messages:
            raise SystemExit(f"the answer to edit {version} quotes none of the commands")
        start = time.perf_counter()
        libcst.parse_module(edited)
        parses.append(time.perf_counter() - start)

    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return first, answers, parses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", nargs="?", type=Path, help="a model of your own; it is not changed")
    parser.add_argument("--edits", type=int, default=30)
    parser.add_argument("--commands", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.file and arguments.commands:
        parser.error("--commands is for the built-in model; a FILE has its project's commands")
    with tempfile.TemporaryDirectory() as folder:
        file = arguments.file.resolve() if arguments.file else Path(folder, "model.py")
        text = file.read_text(encoding="utf-8") if arguments.file else model_of(500)
        fault = FAULT
        if arguments.commands:
            text, fault = text + TRAINING, FAULT_UNDER_COMMANDS
            file.write_text(text, encoding="utf-8")
            write_commands(file, arguments.commands)
        first, answers, parses = asyncio.run(measure(file, text, arguments.edits, fault))
    median, parse = statistics.median(answers), statistics.median(parses)
    print(f"{len(text.splitlines())} lines, {arguments.commands} commands, {arguments.edits} edits")
    print(f"first answer after opening  {first:.3f} s")
    print(f"answer to an edit           {median:.3f} s median, {max(answers):.3f} s slowest")
    print(
        f"bare LibCST parse           {parse:.3f} s median; the answer takes {median / parse:.1f}x"
    )


if __name__ == "__main__":
    main()
