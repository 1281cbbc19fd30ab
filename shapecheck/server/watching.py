"""Asks the editor to report changes on disk."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from shapecheck.project.files import is_within
from shapecheck.server.buffers import disk_path

_METHOD = types.WORKSPACE_DID_CHANGE_WATCHED_FILES


class Watchers:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._folders: set[str] = set()

    def watch_workspace(self) -> None:
        """Every file, since a config or a data file can have any name."""
        if self._supports("dynamic_registration"):
            self._register({"shapecheck-files": "**/*"})

    def watch_beyond_workspace(self, paths: Iterable[str]) -> None:
        """The folders of these paths and no others: libraries, shared configs and data."""
        if not (
            self._supports("dynamic_registration") and self._supports("relative_pattern_support")
        ):
            return
        workspace = self._server.workspace
        uris = [workspace.root_uri or "", *(folder.uri for folder in workspace.folders.values())]
        roots = [*filter(None, map(disk_path, uris))]
        outside = {
            Path(path).parent for path in paths if not any(is_within(path, root) for root in roots)
        }
        wanted = {_nearest_existing(folder).as_uri() for folder in outside}
        if dropped := sorted(self._folders - wanted):
            ended = [types.Unregistration(uri, _METHOD) for uri in dropped]
            self._server.client_unregister_capability(types.UnregistrationParams(ended))
        if added := sorted(wanted - self._folders):
            self._register({uri: types.RelativePattern(uri, "*") for uri in added})
        self._folders = wanted

    def _supports(self, name: str) -> bool:
        capability = f"workspace.did_change_watched_files.{name}"
        return bool(get_capability(self._server.client_capabilities, capability, False))

    def _register(self, patterns: dict[str, types.GlobPattern]) -> None:
        registrations = [
            types.Registration(
                name,
                _METHOD,
                types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)]),
            )
            for name, pattern in patterns.items()
        ]
        self._server.client_register_capability(types.RegistrationParams(registrations))


def _nearest_existing(folder: Path) -> Path:
    # Unlike `Path.is_dir`, this raises nothing for a folder that may not be entered.
    return next(filter(os.path.isdir, (folder, *folder.parents)), folder)
