"""The file system as one run sees it: looked at once, with unsaved buffers laid over it."""

# Paths are strings here, which is several times quicker in a warm run.
# ruff: noqa: PTH100, PTH112, PTH113, PTH116, PTH118, PTH120, PTH123, PTH202, PTH208
from __future__ import annotations

import errno
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from io import BytesIO
from typing import BinaryIO, Literal

from shapecheck.findings.codes import UNREADABLE_FILE
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.limits import MAX_NOTEBOOK_SIZE, MAX_SOURCE_SIZE, check_size
from shapecheck.syntax.notebooks import is_notebook, texts
from shapecheck.syntax.text import Content

Kind = Literal["file", "folder", ""]


def digest_of(content: Content) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return blake2b(data, digest_size=16).hexdigest()


def absolute(path: str | os.PathLike[str]) -> str:
    """Links are not resolved, so that findings name files as their user does."""
    drive, rest = os.path.splitdrive(os.path.abspath(path))
    return (drive.upper() if len(drive) == 2 else drive) + rest  # editors write `c:`, shells `C:`


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def upwards(folder: str) -> list[str]:
    """The folder and all that hold it, nearest first."""
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [folder, *upwards(parent)]


class Sources:
    def __init__(self, overlay: Mapping[str, Content] | None = None) -> None:
        self.overlay = {absolute(path): text for path, text in (overlay or {}).items()}
        self._contents = dict(self.overlay)
        self._digests: dict[str, str] = {}
        self._kinds: dict[str, Kind] = dict.fromkeys(self.overlay, "file")
        self._listings: dict[str, frozenset[str]] = {}
        self._texts: dict[str, dict[int | None, str]] = {}
        self._lines: dict[tuple[str, int | None], list[str]] = {}

    def content(self, path: str) -> Content:
        if (content := self._contents.get(path)) is None:
            content = _read(path)
            if not is_notebook(path):  # outputs make them too large to keep
                self._contents[path] = content
        return content

    def digest(self, path: str) -> str:
        """Changes whenever the file's content does, or the reason why it cannot be read."""
        if (digest := self._digests.get(path)) is None:
            try:
                digest = digest_of(self.content(path))
            except SourceError as error:
                digest = f"{error} {self._signature(path)}"
            self._digests[path] = digest
        return digest

    def _signature(self, path: str) -> str:
        """Stands for the content of a folder, or of a file that is too large to read whole."""
        if os.path.isdir(path):
            return digest_of("\0".join(sorted(self.listing(path))))
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            return ""
        return f"{status.st_size} {status.st_mtime_ns}"

    def open(self, path: str) -> BinaryIO:
        if (content := self.overlay.get(path)) is not None:
            return BytesIO(
                content.encode(errors="replace") if isinstance(content, str) else content
            )
        if not os.path.isfile(path):  # reading a pipe or a device may never end
            raise OSError(errno.EINVAL, "not a regular file")
        return open(path, "rb")

    def size(self, path: str) -> int:
        try:
            return len(self.overlay[path]) if path in self.overlay else os.path.getsize(path)
        except OSError:
            return 0

    def kind(self, path: str) -> Kind:
        """Like Python's importer, this goes by the listing, where case always matters."""
        if (kind := self._kinds.get(path)) is None:
            folder, name = os.path.split(path)
            kind = ""
            if name in self.listing(folder):
                kind = "folder" if os.path.isdir(path) else "file"
            self._kinds[path] = kind
        return kind

    def listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            self._listings[folder] = frozenset()
            with suppress(OSError, ValueError):
                self._listings[folder] = frozenset(os.listdir(folder))
        return self._listings[folder]

    def texts(self, path: str) -> dict[int | None, str]:
        """The decoded text of each cell, or of the whole file under None; empty if unreadable."""
        if path not in self._texts:
            self._texts[path] = {}
            with suppress(SourceError):
                self._texts[path] = texts(path, self.content(path))
        return self._texts[path]

    def lines(self, path: str, cell: int | None = None) -> list[str]:
        if (path, cell) not in self._lines:
            text = self.texts(path).get(cell)
            self._lines[path, cell] = text.removesuffix("\n").split("\n") if text else []
        return self._lines[path, cell]


def _read(path: str) -> bytes:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(UNREADABLE_FILE, "cannot read it: not a regular file")
        check_size(status.st_size, MAX_NOTEBOOK_SIZE if is_notebook(path) else MAX_SOURCE_SIZE)
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise SourceError(UNREADABLE_FILE, f"cannot read it: {error.strerror}") from error
