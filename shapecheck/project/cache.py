"""A folder of plain data. Whatever goes wrong with it only makes a run slower."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec

from shapecheck.project.files import digest_of

Value = TypeVar("Value")

_PACKAGE = Path(__file__).parents[1]
_PARSING = ("syntax", "findings")
_ANALYSING = ("certainty", "tensors", "readers", "rules", "interpreter", "prelude", "project")


class Cache(msgspec.Struct, frozen=True):
    """Each slot holds one value and the stamp that it is good for, so edits do not pile up."""

    folder: str | None
    version: str
    root: str = ""  # left out of slots and stamps, so that they hold wherever the folder is moved

    def load(self, slot: str, stamp: str, kind: type[Value]) -> Value | None:
        if self.folder is None:
            return None
        try:
            data = self._file(slot).read_bytes()
            header = self._header(slot, stamp)
            payload = memoryview(data)[len(header) + 4 :]
            if data.startswith(header + _checksum(payload)):
                return msgspec.msgpack.decode(payload, type=kind)
        except (OSError, ValueError, msgspec.DecodeError, RecursionError):
            pass
        return None

    def store(self, slot: str, stamp: str, value: object) -> None:
        if self.folder is None:
            return
        file = self._file(slot)
        draft = file.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        try:
            payload = msgspec.msgpack.encode(value)
            with draft.open("xb") as stream:
                stream.write(self._header(slot, stamp) + _checksum(payload) + payload)
            draft.replace(file)
        except (OSError, ValueError, OverflowError, RecursionError):
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def claimed(self, slot: str) -> Iterator[None]:
        """Wait for any other process that is working out this slot's value."""
        with ExitStack() as held:
            if self.folder is not None and sys.platform != "win32":
                import fcntl

                with suppress(OSError):
                    flags = os.O_CREAT | os.O_WRONLY | os.O_NOFOLLOW
                    lock = os.open(self._file(slot).with_suffix(".lock"), flags, 0o666)
                    held.callback(os.close, lock)
                    fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _file(self, slot: str) -> Path:
        return Path(f"{self.folder}/{digest_of(self._rootless(slot))}")

    def _header(self, slot: str, stamp: str) -> bytes:
        return digest_of(self._rootless(f"{self.version}\0{slot}\0{stamp}")).encode()

    def _rootless(self, text: str) -> str:
        if len(self.root) <= len("C:/"):
            return text
        return text.replace(self.root, "\1").replace(repr(self.root)[1:-1], "\1").replace("\\", "/")


def _checksum(payload: bytes | memoryview) -> bytes:
    return crc32(payload).to_bytes(4)


def data_folder(cache_dir: str) -> str:
    """A folder of our own, since the user may have named one that holds other things."""
    return str(Path(cache_dir, "shapecheck-1"))


def make_writable(folder: str) -> bool:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), Path(folder, ".gitignore").open("x") as stream:
            stream.write("*\n")
    except OSError:
        return False
    return os.access(folder, os.W_OK)


@cache
def lowering_version() -> str:
    return _source_digest("", _own_files(_PARSING))


@cache
def parser_version() -> str:
    libcst = find_spec("libcst")
    release = Path(libcst.origin).parent.glob("_version.py") if libcst and libcst.origin else ()
    return _source_digest(sys.version + lowering_version(), [*release])


@cache
def checker_version() -> str:
    """Our own source, which unlike the release number also changes in a checkout."""
    return _source_digest(parser_version(), _own_files(_ANALYSING))


def _own_files(packages: tuple[str, ...]) -> list[Path]:
    return [
        Path(folder, name)
        for package in packages
        for folder, _, names in sorted(os.walk(_PACKAGE / package))
        for name in sorted(names)
        if name.endswith(".py")
    ]


def _source_digest(start: str, files: list[Path]) -> str:
    return digest_of(b"\0".join([start.encode(), *(file.read_bytes() for file in files)]))
