"""Why a file gave nothing."""

from __future__ import annotations

from shapecheck.certainty.causes import Cause


class ReadError(Exception):
    """`reason` follows the file's name in a sentence, and holds none of a data file's text."""

    def __init__(
        self, reason: str, line: int | None = None, cause: Cause = Cause.UNREAD_FILE
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line
        self.cause = cause
