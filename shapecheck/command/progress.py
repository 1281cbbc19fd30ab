"""What goes on beside a long check: the progress bar, and watching for a closed pipe."""

from __future__ import annotations

import sys
import time
from typing import Any

from shapecheck.command.pipes import reader_has_gone

_SECONDS_WITHOUT_BAR = 1.0


class ProgressBar:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        if reader_has_gone():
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
