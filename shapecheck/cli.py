"""The entry point of the `shapecheck` command."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections.abc import Sequence

from shapecheck.command.pipes import is_closed_pipe

INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell gives for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours, so a request to end it can tidy up first
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        from shapecheck.command.actions import run  # here, so that Ctrl-C is quiet from the start

        status = run(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return PIPE_CLOSED
    return status
