"""What goes on beside a long check: the progress bar, and watching for a closed pipe."""

from __future__ import annotations

import os
import select
import sys
import time
from contextlib import suppress
from typing import Any

_SECONDS_WITHOUT_BAR = 1.0


class ProgressBar:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        if _reader_has_gone():
            raise BrokenPipeError
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif sys.stderr.isatty() and time.monotonic() - self._start > _SECONDS_WITHOUT_BAR:
            from tqdm import tqdm

            layout = "Checking {percentage:3.0f}% |{bar}| {remaining} left"
            self._bar = tqdm(total=total, initial=done, leave=False, bar_format=layout, miniters=0)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _reader_has_gone() -> bool:
    """Findings are written last, so no write would notice it until then."""
    if os.name == "posix":
        with suppress(OSError, ValueError):
            poll = select.poll()
            poll.register(sys.stdout, select.POLLERR)
            return any(events & select.POLLERR for _, events in poll.poll(0))
    return False
