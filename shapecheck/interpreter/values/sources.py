"""What the interpreter needs from the project around the file that it analyses."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Protocol, TypeVar

from shapecheck.readers.command import Command
from shapecheck.syntax.imports import NO_FOLDERS, AddedFolders, Imported
from shapecheck.syntax.nodes import Tree
from shapecheck.syntax.outline import Outline

T = TypeVar("T")


@dataclass(eq=False)
class SourceModule:
    """A lowered file, or a namespace package with an empty tree. One object for each content."""

    path: str
    name: str
    is_package: bool
    tree: Tree
    is_prelude: bool = False
    derived: dict[Any, Any] = field(default_factory=dict)  # pure functions of the tree, kept

    @property
    def is_namespace(self) -> bool:
        return self.is_package and not self.path.endswith(".py")


class Loader(Protocol):
    """Finds modules, and remembers what was asked of it. A file that does not parse is None."""

    def absolute(
        self, name: str, importer: SourceModule, added: AddedFolders = NO_FOLDERS
    ) -> SourceModule | None:
        """The top-level module or package that `import name` finds from `importer`."""

    def namesake(
        self, name: str, importer: SourceModule, added: AddedFolders = NO_FOLDERS
    ) -> SourceModule | None:
        """As `absolute`, but only in the project, and only for the user's own importers."""

    def project_files(self, importer: str, imported: Imported, added: AddedFolders) -> list[str]:
        """The project's files that an import runs, outermost first. They are not read."""

    def outline(self, path: str) -> Outline: ...

    def module_at(self, path: str) -> SourceModule | None: ...

    def is_project(self, module: SourceModule) -> bool:
        """As `is_own`, but false for an installed library even while that is being checked."""

    def enclosing(self, importer: SourceModule, level: int) -> SourceModule | None:
        """The package that `level` leading dots mean in `importer`, in the prelude too."""

    def child(self, package: SourceModule, name: str) -> SourceModule | None:
        """A package's submodule, in the prelude too."""

    def child_defines(self, package: SourceModule, name: str, definition: str) -> bool:
        """Whether a submodule has a top-level `def` or `class` of a name, without parsing it."""

    def prelude(self, name: str) -> SourceModule | None:
        """The prelude's model of a module: "torch.nn" is `prelude/torch/nn/__init__.py`."""

    def is_own(self, module: SourceModule) -> bool:
        """Whether a module is the user's, and not the prelude's or an installed library's."""

    def is_foreign(self, module: SourceModule) -> bool:
        """Whether a module is installed, and does not import torch."""

    def data(self, path: str, reader: Callable[[BinaryIO], T]) -> T:
        """What a reader makes of the file at an absolute path. It raises `ReadError`."""

    def source(self, path: str) -> SourceModule | None:
        """The Python file at an absolute path, whatever its suffix."""

    def snippet(self, text: str) -> Tree | None:
        """The tree of a text that the program holds."""

    def root(self) -> str | None:
        """The project's folder, if the entry file lies in it."""

    def kind(self, path: str) -> str:
        """What lies at an absolute path: "file", "folder", or "" for nothing."""

    def listing(self, folder: str) -> list[str]:
        """The sorted names in a folder, or none if there is no such folder."""


@dataclass(frozen=True)
class Options:
    commands: tuple[Command, ...] = ()  # each is a run of the entry file; with none it runs bare
    only_commands: bool = False  # what they leave uncalled is not tried
    is_hasty: bool = False  # an editor waits, so few commands are run
    read_data: bool = True
    thorough: bool = False
    hints: bool = False  # whether the shapes that are recorded may rest on them
    explain_shapes: bool = False  # they are for a listing: with results, and why one is unknown
    record_shapes: bool = False  # fill `Analysis.bindings` with the entry file's assignments
    record_imports: bool = False  # and with those followed in imported files
    record_reads: bool = False  # and with the entry file's parameters and reads of names


class InternalError(Exception):
    """A fault of shapecheck's own, with the node that was being analysed."""

    def __init__(self, path: str, node: int, cause: str) -> None:
        super().__init__(path, node, cause)
        self.path = path
        self.node = node
        self.cause = cause
