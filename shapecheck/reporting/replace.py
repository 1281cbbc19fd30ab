"""Replaces one of the user's files in a single step."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
from pathlib import Path


def replace_file(file: Path, content: bytes) -> None:
    """Write the file whole or not at all, keeping its permissions and any symbolic link to it."""
    target = Path(os.path.realpath(file))
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(file))
    draft = target.with_name(f".shapecheck-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if exists:
                _copy_access(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(original: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        status = original.stat()
        with contextlib.suppress(PermissionError):
            os.chown(draft, status.st_uid, status.st_gid)
    shutil.copymode(original, draft)
