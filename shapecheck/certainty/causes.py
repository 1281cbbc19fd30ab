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
    MUTED = "muted"  # a failure there would not have been reported
    JOIN = "join"  # paths or rounds of a loop disagree
    RECURSION = "recursion"
    BUDGET = "budget"
    FAILURE = "failure"  # an operation failed, or the run stopped, before


DECLARE = "To go on, declare them: # shapecheck: "
ADVICE = dict.fromkeys(Cause, DECLARE) | {
    Cause.MISSING_LIBRARY: "Install it, or name an environment that has it with --python.",
    Cause.UNKNOWN_OPTION: "Give the command line, with --command or the `commands` setting.",
    Cause.REFUSED_COMMAND: "Mend the command.",
    Cause.MUTED: "Give the command line that decides it, or catch fewer kinds of error.",
    Cause.BUDGET: "--thorough has far larger budgets.",
    Cause.FAILURE: "Mend that line first.",
}


class Loss:
    """The first place where something was not known. What is made from it shares this object."""

    __slots__ = ("_in_model", "cause", "detail", "site")

    def __init__(self, cause: Cause, detail: str, site: tuple[str, int] | None = None) -> None:
        self.cause = cause
        self.detail = detail  # completes "shapes are lost here, as"
        self.site = site  # in the user's own files; if None, the first use supplies it
        self._in_model: Loss | None = None

    @property
    def is_in_model(self) -> bool:
        """Whether a model was fed with it, so that even a known result was not checked."""
        return self._in_model is self

    def in_model(self) -> Loss:
        if self._in_model is None:
            twin = self._in_model = Loss(self.cause, self.detail, self.site)
            twin._in_model = twin
        return self._in_model
