"""Why a value is not known."""

from __future__ import annotations

from enum import StrEnum


class Cause(StrEnum):
    """The values are public, as `cause` in the JSON of `--coverage`."""

    MISSING_FILE = "missing-file"
    UNREAD_FILE = "unread-file"  # damaged, too large, of no known format, or not to be read
    MISSING_LIBRARY = "missing-library"
    UNKNOWN_OPTION = "unknown-option"  # from the command line or the environment
    REFUSED_COMMAND = "refused-command"
    UNKNOWN_MODEL = "unknown-model"  # a pretrained one
    UNFOLLOWED_CALL = "unfollowed-call"
    UNKNOWN_VALUE = "unknown-value"  # an expression that only a real run can evaluate
    JOIN = "join"  # paths or rounds of a loop disagree
    RECURSION = "recursion"
    BUDGET = "budget"
    FAILURE = "failure"  # an operation failed, or the run stopped, before


class Loss:
    """The first place where something was not known. What is made from it shares this object."""

    __slots__ = ("cause", "detail", "name", "site")

    def __init__(self, cause: Cause, detail: str, site: tuple[str, int] | None = None) -> None:
        self.cause = cause
        self.detail = detail  # completes "shapes are lost here, as"
        self.site = site  # in the user's own files
        self.name: str | None = None  # the variable that first held the unknown value
