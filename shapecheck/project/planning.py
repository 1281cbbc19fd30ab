"""Which scripts one check analyses, and with which commands."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH119, PTH120
from __future__ import annotations

import os
from collections.abc import Sequence

from shapecheck.certainty.causes import Cause
from shapecheck.findings.analysis import Place
from shapecheck.findings.coverage import Lost, RunRecord
from shapecheck.project import command_files
from shapecheck.project.cache import Cache, checker_version, data_folder
from shapecheck.project.command_index import Index, index_of
from shapecheck.project.configuration import Configuration
from shapecheck.project.files import Kind, Sources, absolute, is_within
from shapecheck.project.settings import Settings, SettingsError, resolved
from shapecheck.readers.command import Command, SkippedCommand

_NO_SCRIPT = "it starts no Python script of this project"


class Plan:
    """`files` are Python files and files of commands; `lines` are commands as they are typed."""

    def __init__(
        self,
        files: Sequence[str],
        lines: Sequence[str],
        configuration: Configuration,
        sources: Sources,
    ) -> None:
        self._configuration = configuration
        self._sources = sources
        self._indexes: dict[str, Index] = {}
        self._named = Index()

        holders = [path for path in files if command_files.holds_commands(path, sources)]
        for line in lines:
            self._read_line(line)
        for path in holders:
            self._read_holder(path)
        self.whole = set(files).difference(holders)  # other scripts are only run by their commands
        self.named = set(self._named.by_script)
        self.commands = {path: self._commands_of(path) for path in sorted(self.whole | self.named)}

        self.digests: dict[str, str] = {}
        self.probed: dict[str, Kind] = {}
        for index in (self._named, *self._indexes.values()):
            self.digests |= index.digests
            self.probed |= index.probed

    def unfollowed(self) -> tuple[RunRecord, ...]:
        """A command that was not understood has no script, so its text has to say whose it is."""
        names = {os.path.basename(path) for path in self.whole}
        found = [
            each
            for index in self._indexes.values()
            for each in index.skipped
            if each.is_rest or not names.isdisjoint(map(os.path.basename, each.text.split()))
        ]
        return tuple(map(_record, dict.fromkeys([*self._named.skipped, *found])))

    def _read_line(self, line: str) -> None:
        folder = absolute(".")
        root = resolved(self._configuration.of_folder(folder))
        file = command_files.read_text(line, folder, root, self._sources)
        if not file.commands:
            reason = next((each.reason for each in file.skipped), _NO_SCRIPT)
            raise SettingsError(f"cannot check `{line}`: {reason}")
        self._named.add(file)

    def _read_holder(self, path: str) -> None:
        root = resolved(self._configuration.of_file(path))
        file = command_files.read_file(path, root, self._sources)
        if not file.commands and not file.skipped:
            file.skipped.append(SkippedCommand(os.path.basename(path), _NO_SCRIPT, Place(path)))
        self._named.add(file)

    def _commands_of(self, path: str) -> tuple[Command, ...]:
        commands = self._named.by_script.get(path, [])
        if path in self.whole and not path.endswith(".ipynb"):
            index = self._index(path, self._configuration.of_file(path))
            commands = [*commands, *index.by_script.get(path, ())]
        return tuple(commands)

    def _index(self, path: str, settings: Settings) -> Index:
        root = resolved(settings)
        if not (settings.commands or is_within(path, root)):
            root = os.path.dirname(path)
        if root not in self._indexes:
            folder = data_folder(resolved(settings, settings.cache_dir)) if settings.cache else None
            cache = Cache(folder, checker_version())
            self._indexes[root] = index_of(settings, root, self._sources, cache)
        return self._indexes[root]


def _record(skipped: SkippedCommand) -> RunRecord:
    place = skipped.place or Place(absolute("pyproject.toml"))
    lost = Lost(
        path=place.path,
        line=place.line,
        column=place.column,
        cause=Cause.BUDGET if skipped.is_rest else Cause.REFUSED_COMMAND,
        detail=skipped.reason,
        advice="Give the Python command itself, with --command or the `commands` setting.",
    )
    return RunRecord(path=place.path, command=skipped.text, loss="unchecked", lost=(lost,))
