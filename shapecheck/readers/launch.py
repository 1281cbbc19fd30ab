"""The commands in the `launch.json` of VS Code, which is JSON with comments."""

from __future__ import annotations

import json
import re
from functools import partial
from typing import Any

from shapecheck.findings.analysis import Place
from shapecheck.readers.command import SkippedCommand
from shapecheck.readers.shell.launchers import Launch, path_in
from shapecheck.readers.shell.scripts import read_code
from shapecheck.readers.shell.state import Reading, State
from shapecheck.readers.shell.texts import Piece, Text, joined, plain, quoted, unknown

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_VALUE = re.compile(rf"({_STRING})(\s*:)?")
_PLACED = re.compile(r"(\d+) (\d+) (\d+) (.*)", re.DOTALL)
_WORKSPACE = ("${workspaceFolder}", "${workspaceRoot}", "${cwd}")


def read_launch(reading: Reading, path: str, text: str) -> None:
    for pattern in (_COMMENT, _LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)
    try:
        json.loads(text)
        document = json.loads(_with_places(text))
    except (ValueError, RecursionError) as error:
        place = Place(path, getattr(error, "lineno", 1))
        reading.skipped.append(SkippedCommand("launch.json", "it is not valid JSON", place))
        return
    listed = document.get("configurations") if isinstance(document, dict) else None
    for each in listed if isinstance(listed, list) else ():
        if isinstance(each, dict):
            _read_configuration(reading, path, each)


def _with_places(text: str) -> str:
    """Each string that is a value starts with its line, column and length."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        pieces, done = [], 0
        for found in _VALUE.finditer(line):
            if not found[2]:
                mark = f"{number} {found.start() + 2} {len(found[1]) - 2} "
                pieces += [line[done : found.start() + 1], mark]
                done = found.start() + 1
        lines.append("".join([*pieces, line[done:]]))
    return "\n".join(lines)


def _text(path: str, workspace: str, value: Any) -> Text:
    placed = _PLACED.fullmatch(value) if type(value) is str else None
    if placed is None:
        return plain(str(value)) if type(value) in (int, float) else unknown()
    whole = Piece(placed[4], Place(path, *map(int, placed.group(1, 2, 3))))
    pieces: list[Piece] = []
    for part in re.finditer(r"(\$\{[^}]*\})|[^$]+|\$", whole.text):
        if part[0] in _WORKSPACE:
            pieces.append(Piece(workspace))
        elif part[1]:
            pieces += unknown(part[0], is_spread="pickArgs" in part[0])
        else:
            pieces.append(whole.part(*part.span()))
    return tuple(pieces) or plain("")


def _read_configuration(reading: Reading, path: str, entry: dict[str, Any]) -> None:
    name = path_in(_text(path, ".", entry["cwd"])) if "cwd" in entry else "."
    found = reading.find(reading.folders[:1], name or ".", "folder")
    folders = tuple(folder for _, folder in found) or reading.folders
    workspace = "." if folders[0] == reading.folders[0] else reading.folders[0]
    text_of = partial(_text, path, workspace)
    is_module = "module" in entry
    target = text_of(entry.get("module" if is_module else "program"))
    if path_in(target) is None:  # such as the file that is open
        return
    arguments, variables = entry.get("args", []), entry.get("env")
    settings = variables.items() if isinstance(variables, dict) else ()
    environment = {name: text_of(value) for name, value in settings}
    start = [plain("python"), *[plain("-m")] * is_module]
    if isinstance(arguments, list):
        words = [*start, target, *map(text_of, arguments)]
        Launch(reading, words, folders, environment, quoted(words), target[-1].place).start()
    else:
        state = State(reading, folders, exported=frozenset(environment))
        for name, value in environment.items():
            state.set(name, value)
        code = joined([*start, (Piece("'"), *target, Piece("'")), text_of(arguments)])
        read_code(reading, code, state)
