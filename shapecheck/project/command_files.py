"""Reads the Python commands in one file, and remembers what that rested on."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH118, PTH119, PTH120
from __future__ import annotations

import os
import re
from functools import cached_property

from msgspec import Struct, field

from shapecheck.findings.analysis import Place
from shapecheck.project.files import Kind, Sources, absolute, is_within, upwards
from shapecheck.readers.command import Command, SkippedCommand
from shapecheck.syntax.errors import SourceError

MAX_FILE_SIZE = 1_000_000

_SHELL = r".*\.(sh|bash|zsh|sbatch|slurm|pbs)"
_MARKDOWN = re.compile(r".*\.(md|markdown)", re.IGNORECASE)
_MAKEFILE = re.compile(r"(gnu)?makefile|.*\.mk", re.IGNORECASE)
_BY_NAME = re.compile(
    rf"{_SHELL}|{_MARKDOWN.pattern}|{_MAKEFILE.pattern}|launch\.json", re.IGNORECASE
)
_SHEBANG = re.compile(r"#!.*\b(ba|da|z)?sh\b|#SBATCH")
_MAY_START_PYTHON = re.compile(r"\.(py|sh|bash|sbatch|slurm|pbs)\b|\s-m\s|--module")
_CONSOLE_SCRIPT = re.compile(r"""([\w.-]+)["']?[ \t]*=[ \t]*["']?([\w.]+:\w+)["'\s]""")


class CommandFile(Struct):
    commands: list[Command] = field(default_factory=list)
    skipped: list[SkippedCommand] = field(default_factory=list)
    called: set[str] = field(default_factory=set)  # the scripts that it starts or sources
    digests: dict[str, str] = field(default_factory=dict)
    probed: dict[str, Kind] = field(default_factory=dict)

    def is_current(self, sources: Sources) -> bool:
        return all(sources.digest(path) == digest for path, digest in self.digests.items()) and all(
            sources.kind(path) == kind for path, kind in self.probed.items()
        )


def has_command_name(path: str) -> bool:
    return _BY_NAME.fullmatch(os.path.basename(path)) is not None


def holds_commands(path: str, sources: Sources) -> bool:
    """Of a file that the user names: whether it is to be read as commands, and not as Python."""
    if path.endswith((".py", ".ipynb")):
        return False
    return has_command_name(path) or bool(_SHEBANG.match(_Project("", sources).text(path) or ""))


def read_file(path: str, root: str, sources: Sources, is_named: bool = True) -> CommandFile:
    project = _Project(root, sources)
    result, name = project.result, os.path.basename(path)
    text = project.text(path)
    if text is None:
        reason = f"it cannot be read, or is larger than {MAX_FILE_SIZE:,} bytes"
        result.skipped.append(SkippedCommand(name, reason, Place(path)))
        return result
    if _MARKDOWN.fullmatch(name) and not project.may_start_python(text):
        return result

    from shapecheck.readers.launch import read_launch
    from shapecheck.readers.makefiles import read_makefile
    from shapecheck.readers.markdown import read_markdown
    from shapecheck.readers.shell.scripts import read_script
    from shapecheck.readers.shell.state import MAX_STEPS, MAX_STEPS_UNASKED, Reading

    folder = os.path.dirname(path)
    if name == "launch.json" and os.path.basename(folder) == ".vscode":
        folder = os.path.dirname(folder)
    above = [each for each in upwards(folder) if is_within(each, root)]
    folders = tuple(above or dict.fromkeys([folder, root]))
    reading = Reading(project, folders, MAX_STEPS if is_named else MAX_STEPS_UNASKED)
    if _MARKDOWN.fullmatch(name):
        read_markdown(reading, path, text)
    elif _MAKEFILE.fullmatch(name):
        read_makefile(reading, path, text)
    elif name == "launch.json":
        read_launch(reading, path, text)
    else:
        read_script(reading, path)
    return project.finished(reading.commands, reading.skipped, reading.called - {path})


def read_text(text: str, folder: str, root: str, sources: Sources) -> CommandFile:
    """A command as it is typed in a folder."""
    from shapecheck.readers.shell.scripts import read_code
    from shapecheck.readers.shell.state import Reading
    from shapecheck.readers.shell.texts import plain

    project = _Project(root, sources)
    reading = Reading(project, (folder,))
    read_code(reading, plain(text))
    return project.finished(reading.commands, reading.skipped, reading.called)


class _Project:
    """What the readers may ask about the files around them."""

    def __init__(self, root: str, sources: Sources) -> None:
        self.root = root
        self.sources = sources
        self.result = CommandFile()

    def finished(
        self, commands: list[Command], skipped: list[SkippedCommand], called: set[str]
    ) -> CommandFile:
        self.result.commands, self.result.called = commands, called
        self.result.skipped = list(dict.fromkeys(skipped))
        return self.result

    def text(self, path: str) -> str | None:
        self.result.digests[path] = self.sources.digest(path)
        try:
            content = self.sources.content(path)
        except SourceError:
            return None
        text = content if isinstance(content, str) else content.decode("utf-8-sig", "replace")
        return re.sub(r"\r\n?", "\n", text) if len(content) <= MAX_FILE_SIZE else None

    def kind(self, path: str) -> str:
        if path == os.path.dirname(path):
            return "folder"
        kind = self.result.probed[path] = self.sources.kind(absolute(path))
        return kind

    def listing(self, folder: str) -> list[str]:
        self.result.digests[folder] = self.sources.digest(folder)
        return sorted(self.sources.listing(folder))

    def package_folders(self) -> list[str]:
        return [self.root, os.path.join(self.root, "src")]

    def console_script(self, name: str) -> str | None:
        return self._console_scripts.get(name)

    def may_start_python(self, text: str) -> bool:
        return bool(_MAY_START_PYTHON.search(text)) or any(
            re.search(rf"^\W*{re.escape(name)}\s|run {re.escape(name)}\s", text, re.MULTILINE)
            for name in self._console_scripts
        )

    @cached_property
    def _console_scripts(self) -> dict[str, str]:
        """All three files spell one as `name = module:function`, and setup.py cannot be run."""
        paths = [
            os.path.join(self.root, name) for name in ("setup.py", "setup.cfg", "pyproject.toml")
        ]
        texts = [self.text(path) or "" for path in paths if self.kind(path) == "file"]
        return dict(_CONSOLE_SCRIPT.findall("\n".join(texts) + "\n"))
