"""Which file an import means. Nothing is imported or run."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH118, PTH120, PTH122
from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from shapecheck.project.files import Kind, Sources, is_within, upwards
from shapecheck.syntax.imports import NO_FOLDERS, AddedFolders, Imported

_RELATIVE_IMPORT = re.compile(r"^from +\.", re.MULTILINE)
_REPLACES_ITSELF = "sys.modules[__name__] ="
_MAIN_GUARD = re.compile(r"""^if .*["']__main__["']""", re.MULTILINE)
# Editable installs are searched as if they lay in this folder, each under its dotted name.
_EDITABLE = os.path.join(os.sep, "<editable>")


class SearchSettings(Struct, frozen=True):
    root: str | None = None
    src: tuple[str, ...] = ()
    installed: tuple[str, ...] = ()  # the environment's folders, in Python's order
    editable: tuple[tuple[str, str], ...] = ()  # a package's name, and its path without ".py"


class Location(NamedTuple):
    path: str  # a file, or the first folder of a namespace package
    folders: tuple[str, ...]  # where its submodules are

    @property
    def is_namespace(self) -> bool:
        return self.folders[:1] == (self.path,)


class Finder:
    """Resolves imports as they would be when `entry` runs, and remembers where it looked."""

    def __init__(self, entry: str, settings: SearchSettings, sources: Sources) -> None:
        self.entry = entry
        self.settings = settings
        self.sources = sources
        self.probed: dict[str, Kind] = {}
        self._lazy: dict[str, bool] = {}

    def absolute(
        self, name: str, importer: str, added: AddedFolders = NO_FOLDERS
    ) -> Location | None:
        folders = self._with(added, name, self._search_path)
        beside = os.path.dirname(importer)
        if not self._is_package(beside):
            folders.append(beside)  # scripts often put a folder on sys.path and import from it
        stems = [os.path.join(folder, name) for folder in dict.fromkeys(folders)]
        stems.append(os.path.join(_EDITABLE, name))
        return self._first(stems, but=importer)

    def namesake(self, name: str, importer: str, added: AddedFolders) -> Location | None:
        """What the project itself has under a top-level name, ahead of the environment."""
        folders = self._with(added._replace(last=()), name, self._before_environment(name))
        return self._first((os.path.join(folder, name) for folder in folders), but=importer)

    def run_by(self, importer: str, imported: Imported, added: AddedFolders) -> list[Location]:
        """The project's modules that an import statement runs."""
        names = imported.module.split(".") if imported.module else []
        if imported.level:
            place = self.enclosing(importer, imported.level)
        elif names[0] in sys.stdlib_module_names:
            place = self.namesake(names.pop(0), importer, added)
        else:
            place = self.absolute(names.pop(0), importer, added)
        found = []
        while place is not None and not self.is_in_environment(place.path):
            found.append(place)
            if not names:
                children = (self.child(place, name) for name in imported.names if name != "*")
                return [*found, *filter(None, children)]
            place = self.child(place, names.pop(0))
        return found

    def is_installed(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self.settings.installed)

    def is_in_environment(self, path: str) -> bool:
        """Whether a file is a library's, and not the project's.

        The folder of an editable install is on the environment's path, yet is the project's. A
        package that loads its parts lazily is too large to run in order, wherever it lies.
        """
        if path.startswith(self._environment):
            return True
        folder = os.path.dirname(path)
        if folder not in self._lazy:
            packages = takewhile(self._is_package, upwards(folder))
            starts = (self.sources.texts(os.path.join(p, "__init__.py")) for p in packages)
            self._lazy[folder] = any(_REPLACES_ITSELF in text.get(None, "") for text in starts)
        return self._lazy[folder]

    @cached_property
    def _environment(self) -> tuple[str, ...]:
        root = self.settings.root
        return tuple(
            os.path.join(folder, "")
            for folder in self.settings.installed
            if folder.endswith("-packages") or not (root and is_within(folder, root))
        )

    def _with(self, added: AddedFolders, name: str, folders: list[str]) -> list[str]:
        """Only the first folder is surely on the path, so what is added precedes the rest."""
        if added == NO_FOLDERS:
            return [*folders]
        installed = (os.path.join(folder, name) for folder in self.settings.installed)
        last = () if added.last and self._first(installed) else added.last
        return [*added.before_script, *folders[:1], *added.before_environment, *last, *folders[1:]]

    def _before_environment(self, name: str) -> list[str]:
        base = self._base(self.entry)
        if self.is_installed(base):
            return [base] if is_within(self.entry, os.path.join(base, name)) else []
        if name in sys.stdlib_module_names:
            return [base] if base == self._search_path[0] else []
        return [*takewhile(lambda folder: folder not in self.settings.installed, self._search_path)]

    def enclosing(self, importer: str, level: int) -> Location | None:
        folders = upwards(os.path.dirname(importer))
        if level > len(folders):
            return None
        folder = folders[level - 1]
        path = os.path.join(folder, "__init__.py") if self._is_package(folder) else folder
        return Location(path, (folder,))

    def child(self, package: Location, name: str) -> Location | None:
        return self._first(os.path.join(folder, name) for folder in package.folders)

    def short_path(self, path: str) -> str:
        """The path from the file's outermost package on, which is the same on any machine."""
        return path[len(self._base(path)) :].lstrip(os.sep).replace(os.sep, "/")

    def module_name(self, path: str) -> str:
        stem = os.path.splitext(self.short_path(path))[0]
        return stem.replace("/", ".").removesuffix(".__init__")

    def _first(self, stems: Iterable[str], but: str = "") -> Location | None:
        portions = []
        for stem in stems:
            stem = self._editable.get(stem, stem)
            if stem.startswith(_EDITABLE):
                if any(is_within(package, stem) for package in self._editable):
                    portions.append(stem)
                continue
            if f"{stem}.py" == but:
                continue
            is_folder = self._kind(stem) == "folder"
            if is_folder and self._is_package(stem):
                return Location(os.path.join(stem, "__init__.py"), (stem,))
            if self._kind(f"{stem}.py") == "file":
                return Location(f"{stem}.py", ())
            if is_folder:
                portions.append(stem)
        return Location(portions[0], tuple(portions)) if portions else None

    @cached_property
    def _editable(self) -> dict[str, str]:
        installs = reversed(self.settings.editable)  # so that the first one wins
        return {os.path.join(_EDITABLE, *name.split(".")): stem for name, stem in installs}

    @cached_property
    def _search_path(self) -> list[str]:
        folder, base = os.path.dirname(self.entry), self._base(self.entry)
        text = "\n".join(self.sources.texts(self.entry).values())
        first, last = [base], []
        if _RELATIVE_IMPORT.search(text) or self.entry.endswith("__init__.py"):
            first = [os.path.dirname(base) if base == folder else base]
        elif _MAIN_GUARD.search(text) or not self.entry.endswith(".py"):
            first = [folder, base]
        else:
            last = [folder]  # inside a package, a sibling must not hide an installed namesake
        project = [*self.settings.src, *self._project_folders(base)]
        return [*first, *project, *self.settings.installed, *last]

    def _project_folders(self, base: str) -> list[str]:
        root = self.settings.root
        around = [folder for folder in upwards(base) if root and is_within(folder, root)]
        return [
            candidate
            for folder in around
            if folder == root or not self._is_package(folder)
            for candidate in (folder, os.path.join(folder, "src"))
            if candidate == folder or self._kind(candidate) == "folder"
        ]

    def _base(self, path: str) -> str:
        """The folder that holds a file's outermost package."""
        folders = upwards(os.path.dirname(path))
        return next((folder for folder in folders if not self._is_package(folder)), folders[-1])

    def _is_package(self, folder: str) -> bool:
        return self._kind(os.path.join(folder, "__init__.py")) == "file"

    def _kind(self, path: str) -> Kind:
        kind = self.probed[path] = self.sources.kind(path)
        return kind
