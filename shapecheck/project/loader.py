"""The modules that one analysis sees."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeVar

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.project.files import Sources, is_within
from shapecheck.project.lowered_prelude import PRELUDE
from shapecheck.project.search import Finder, Location, SearchSettings
from shapecheck.project.trees import Trees
from shapecheck.readers.errors import ReadError
from shapecheck.syntax.imports import NO_FOLDERS, AddedFolders, Imported
from shapecheck.syntax.nodes import Tree
from shapecheck.syntax.outline import Outline, outline_of

T = TypeVar("T")

_TORCH_IMPORT = re.compile(r"^[ \t]*(?:import|from) +torch", re.MULTILINE)
_PRELUDE_FINDER = Finder(PRELUDE, SearchSettings(), Sources())


class ProjectLoader:
    """Serves one entry file, and records each file that was read for it."""

    def __init__(self, finder: Finder, trees: Trees) -> None:
        self.finder = finder
        self.trees = trees
        self.digests: dict[str, str] = {}
        self._modules: dict[str, SourceModule | None] = {}
        self._locations: dict[str, Location] = {}
        self._own: dict[SourceModule, bool] = {}
        self._foreign: dict[SourceModule, bool] = {}
        self._in_project: dict[SourceModule, bool] = {}
        self._absolute: dict[tuple[str, str, AddedFolders], SourceModule | None] = {}
        self._namesakes: dict[tuple[str, str, AddedFolders], SourceModule | None] = {}

    def entry(self) -> SourceModule | None:
        return self.module_at(self.finder.entry)

    def absolute(
        self, name: str, importer: SourceModule, added: AddedFolders = NO_FOLDERS
    ) -> SourceModule | None:
        if importer.is_prelude:
            return self.prelude(name)
        key = (name, importer.path, added)
        if key not in self._absolute:
            self._absolute[key] = self._load(self.finder.absolute(name, importer.path, added))
        return self._absolute[key]

    def namesake(
        self, name: str, importer: SourceModule, added: AddedFolders = NO_FOLDERS
    ) -> SourceModule | None:
        key = (name, importer.path, added)
        if key not in self._namesakes:
            is_own = self.is_own(importer)
            found = self.finder.namesake(name, importer.path, added) if is_own else None
            self._namesakes[key] = self._load(found)
        return self._namesakes[key]

    def project_files(self, importer: str, imported: Imported, added: AddedFolders) -> list[str]:
        found = self.finder.run_by(importer, imported, added)
        return [place.path for place in found if not place.is_namespace]

    def outline(self, path: str) -> Outline:
        self.digests[path] = self.finder.sources.digest(path)
        return outline_of(self.finder.sources.texts(path).get(None) or "")

    def module_at(self, path: str) -> SourceModule | None:
        folders = (str(Path(path).parent),) if Path(path).name == "__init__.py" else ()
        return self._load(Location(path, folders))

    def is_project(self, module: SourceModule) -> bool:
        if module not in self._in_project:
            self._in_project[module] = not (
                module.is_prelude or self.finder.is_in_environment(module.path)
            )
        return self._in_project[module]

    def enclosing(self, importer: SourceModule, level: int) -> SourceModule | None:
        if not importer.is_prelude:
            return self._load(self.finder.enclosing(importer.path, level))
        parts = importer.name.split(".")
        return self.prelude(".".join(parts[: max(len(parts) - level + importer.is_package, 0)]))

    def child(self, package: SourceModule, name: str) -> SourceModule | None:
        if package.is_prelude:
            return self.prelude(f"{package.name}.{name}")
        return self._load(self.finder.child(self._locations[package.path], name))

    def child_defines(self, package: SourceModule, name: str, definition: str) -> bool:
        found = (
            None if package.is_prelude else self.finder.child(self._locations[package.path], name)
        )
        if found is None or found.is_namespace:
            return False
        self.digests[found.path] = self.finder.sources.digest(found.path)
        text = self.finder.sources.texts(found.path).get(None) or ""
        return any(f"\n{keyword} {definition}(" in text for keyword in ("def", "class"))

    def prelude(self, name: str) -> SourceModule | None:
        location = _prelude_location(name)
        return None if location is None else self._load(location, name)

    def is_own(self, module: SourceModule) -> bool:
        if module not in self._own:
            settings = self.finder.settings
            is_installed = any(
                is_within(module.path, folder) and not is_within(self.finder.entry, folder)
                for folder in settings.installed
            )
            self._own[module] = not (module.is_prelude or is_installed)
        return self._own[module]

    def is_foreign(self, module: SourceModule) -> bool:
        if module not in self._foreign:
            is_installed = not (module.is_prelude or self.is_own(module))
            self._foreign[module] = is_installed and not self._imports_torch(module)
        return self._foreign[module]

    def _imports_torch(self, module: SourceModule) -> bool:
        return bool(_TORCH_IMPORT.search(self.finder.sources.texts(module.path).get(None) or ""))

    def data(self, path: str, reader: Callable[[BinaryIO], T]) -> T:
        if not self.kind(path):
            raise ReadError("does not exist", cause=Cause.MISSING_FILE)
        self.digests[path] = self.finder.sources.digest(path)
        try:
            with self.finder.sources.open(path) as stream:
                return reader(stream)
        except OSError as error:
            raise ReadError(f"cannot be read: {error.strerror}") from error

    def source(self, path: str) -> SourceModule | None:
        return self._load(Location(path, ())) if self.kind(path) == "file" else None

    def snippet(self, text: str) -> Tree | None:
        return self.trees.snippet(text, self.finder.entry)

    def root(self) -> str | None:
        root = self.finder.settings.root
        return root if root and is_within(self.finder.entry, root) else None

    def kind(self, path: str) -> str:
        kind = self.finder.probed[path] = self.finder.sources.kind(path)
        return kind

    def listing(self, folder: str) -> list[str]:
        if self.kind(folder) != "folder":
            return []
        self.digests[folder] = self.finder.sources.digest(folder)
        return sorted(self.finder.sources.listing(folder))

    def _load(self, location: Location | None, prelude_name: str = "") -> SourceModule | None:
        if location is None:
            return None
        path, is_prelude = location.path, bool(prelude_name)
        key = prelude_name or path
        if len(location.folders) >= len(self._locations.get(key, location).folders):
            self._locations[key] = location
        if key not in self._modules:
            name = prelude_name or self.finder.module_name(path)
            if location.is_namespace:
                self._modules[key] = SourceModule(path, name, True, Tree([], 0, [], []), is_prelude)
            elif is_prelude:
                self._modules[key] = self.trees.module(path, name, _PRELUDE_FINDER.sources, True)
            else:
                self.digests[path] = self.finder.sources.digest(path)
                self._modules[key] = self.trees.module(path, name, self.finder.sources)
        return self._modules[key]


@cache
def _prelude_location(name: str) -> Location | None:
    parent, _, last = name.rpartition(".")
    package = _prelude_location(parent) if parent else Location(PRELUDE, (PRELUDE,))
    if package is None or not last.isidentifier() or last.startswith("__"):
        return None
    return _PRELUDE_FINDER.child(package, last)
