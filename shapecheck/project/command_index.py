"""All the commands of a project: those of its settings, or else those that its files hold."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH113, PTH116, PTH118, PTH207
from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from shapecheck.project import command_files
from shapecheck.project.cache import Cache, make_writable
from shapecheck.project.command_files import CommandFile, has_command_name
from shapecheck.project.discovery import ENVIRONMENT_MARKS, exclusions, is_real_folder
from shapecheck.project.files import Kind, Sources, absolute
from shapecheck.project.ignores import Rule, is_ignored, read_rules
from shapecheck.project.patterns import matcher
from shapecheck.project.settings import Settings, SettingsError, resolved
from shapecheck.readers.command import Command, SkippedCommand

MAX_FOLDERS = 3_000
MAX_ENTRIES = 3_000  # a folder with more holds data
MAX_ALL_ENTRIES = 60_000

_SETTLING_TIME = 2_000_000_000  # within so many nanoseconds, an edit may leave the same time stamp
_HELP = frozenset({"-h", "--help", "--version"})

_Signature = tuple[int, int] | None


@dataclass
class Index:
    by_script: dict[str, list[Command]] = field(default_factory=dict)
    skipped: list[SkippedCommand] = field(default_factory=list)
    digests: dict[str, str] = field(default_factory=dict)
    probed: dict[str, Kind] = field(default_factory=dict)
    files: dict[str, CommandFile] = field(default_factory=dict)
    signatures: dict[str, _Signature] | None = None  # None if they do not prove it current

    def add(self, file: CommandFile, is_used: bool = True) -> None:
        self.digests |= file.digests
        self.probed |= file.probed
        self.skipped += file.skipped if is_used else ()
        for command in file.commands if is_used else ():
            self.by_script.setdefault(command.script, []).append(command)


_kept: dict[object, Index] = {}  # for the plugins and the editor, which check a file at a time


def index_of(settings: Settings, root: str, sources: Sources, cache: Cache) -> Index:
    is_found = not settings.commands
    if is_found and not settings.find_commands:
        return Index()
    key = (root, *settings.commands, exclusions(settings), settings.respect_gitignore)
    last = _kept.get(key)
    if last and _is_current(last, sources):
        return last
    slot = f"commands {is_found} {root}"
    known = last.files if last else cache.load(slot, "", dict[str, CommandFile]) or {}
    index, watched = Index(), [root]
    texts = [entry for entry in settings.commands if _is_command_line(entry, root)]
    if is_found:
        paths = list(_walk(root, settings, watched))
    else:
        paths = _matching([entry for entry in settings.commands if entry not in texts], root)
    for path in paths:
        is_known = path in known and known[path].is_current(sources)
        index.files[path] = (
            known[path] if is_known else command_files.read_file(path, root, sources, not is_found)
        )
    lines = [command_files.read_text(text, root, root, sources) for text in texts]
    called = {path for file in (*lines, *index.files.values()) for path in file.called}
    for file in lines:
        index.add(file)
    for path, file in index.files.items():
        index.add(file, path not in called)
    for commands in index.by_script.values() if is_found else ():
        commands[:] = [
            each for each in commands if _HELP.isdisjoint(w.text for w in each.arguments)
        ]
    is_new = any(file is not known.get(path) for path, file in index.files.items())
    if is_new and cache.folder and make_writable(cache.folder):
        cache.store(slot, "", index.files)
    if is_found and sources.overlay.keys().isdisjoint(index.digests):
        index.signatures = _signatures(
            {*watched, *index.digests, *map(os.path.dirname, index.probed)}
        )
    _kept[key] = index
    return index


def _is_current(index: Index, sources: Sources) -> bool:
    return (
        index.signatures is not None
        and all(
            path not in index.digests and index.probed.get(path) != "" for path in sources.overlay
        )
        and all(_signature(path) == old for path, old in index.signatures.items())
    )


def _signature(path: str) -> _Signature:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size


def _signatures(paths: Iterable[str]) -> dict[str, _Signature] | None:
    signatures = {path: _signature(path) for path in paths}
    newest = max((each[0] for each in signatures.values() if each), default=0)
    return signatures if newest < time.time_ns() - _SETTLING_TIME else None


def _is_command_line(entry: str, root: str) -> bool:
    return " " in entry.strip() and not os.path.isfile(os.path.join(root, entry))


def _matching(patterns: list[str], root: str) -> list[str]:
    from glob import glob

    paths: list[str] = []
    for pattern in patterns:
        names = glob(pattern, root_dir=root, recursive=True)
        found = sorted(filter(os.path.isfile, (absolute(os.path.join(root, n)) for n in names)))
        if not found:
            raise SettingsError(f"commands: no file matches {pattern!r}")
        paths += found
    return paths


def _walk(root: str, settings: Settings, watched: list[str]) -> Iterator[str]:
    """The files that may hold commands, from the top down. It adds each folder to `watched`."""
    is_excluded = matcher(exclusions(settings), resolved(settings))
    pending: deque[tuple[str, list[Rule]]] = deque([(root, [])])
    seen = 0
    while pending and len(watched) < MAX_FOLDERS and seen < MAX_ALL_ENTRIES:
        folder, ignores = pending.popleft()
        watched.append(folder)
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in islice(listing, MAX_ENTRIES + 1)}
        except OSError:
            continue
        seen += len(entries)
        is_foreign = len(entries) > MAX_ENTRIES or any(map(entries.__contains__, ENVIRONMENT_MARKS))
        if is_foreign and folder != root:
            continue
        if ".gitignore" in entries and settings.respect_gitignore:
            ignores = read_rules(folder, ".gitignore") + ignores
            watched.append(os.path.join(folder, ".gitignore"))
        for name, entry in sorted(entries.items()):
            if name == ".vscode":  # which git is often told to ignore
                pending.append((entry.path, []))
            elif (is_folder := is_real_folder(entry)) or has_command_name(name):
                if (
                    name[0] == "."
                    or is_excluded(entry.path)
                    or is_ignored(entry.path, is_folder, ignores)
                ):
                    continue
                if is_folder:
                    pending.append((entry.path, ignores))
                elif not name.endswith(".mk"):  # a part of a Makefile, which is read with that
                    yield entry.path
