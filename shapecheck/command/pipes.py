"""Noticing that whoever reads the output has gone, which each system tells in its own way."""

from __future__ import annotations

import errno
import select
import sys
from contextlib import suppress


def is_closed_pipe(error: BaseException) -> bool:
    """Windows fails a write to a closed pipe with "Invalid argument"."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def reader_has_gone() -> bool:
    """Findings are written last, so no write would notice it until then."""
    if hasattr(select, "poll"):
        closed = select.POLLERR | select.POLLHUP
        with suppress(OSError, ValueError):
            poll = select.poll()
            poll.register(sys.stdout, closed)
            return any(events & closed for _, events in poll.poll(0))
    return False
