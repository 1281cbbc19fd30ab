"""The command line of a Hydra application."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from shapecheck.findings.analysis import Place
from shapecheck.readers.documents import BrokenError
from shapecheck.readers.errors import ReadError
from shapecheck.readers.interpolations import Call, Element, parse_override_values

MAX_SWEEP = 32  # members that are checked

_OVERRIDE = re.compile(r"(~|\+\+|\+)?([\w$./-]+)(?:@([\w$.-]*))?(?:=(.*))?", re.DOTALL)
_CASTS = {"int": int, "float": float, "str": str}
_WITH_VALUE = {
    **dict.fromkeys(("--config-name", "-cn"), "name"),
    **dict.fromkeys(("--config-path", "-cp"), "path"),
    **dict.fromkeys(("--config-dir", "-cd"), "folder"),
}
_ONLY_PRINT = "--help -h --hydra-help --version --cfg -c --info -i --shell-completion -sc".split()


@dataclass(frozen=True)
class Open:
    """A value that only the run gives: a sweeper's draw, or a shell's variable."""

    reason: str


@dataclass(frozen=True)
class Override:
    sign: str  # "", "+", "++" or "~"
    key: str
    package: str | None
    values: tuple[Element, ...]  # several in a sweep
    place: Place | None = None
    position: int = 0  # among the command's arguments

    @property
    def value(self) -> Element:
        return self.values[0]

    @property
    def target(self) -> str:
        return self.key if self.package is None else f"{self.key}@{self.package}"

    def spelt_with(self, value: Element) -> str:
        return f"{self.sign}{self.target}={_spelt(value)}"


@dataclass
class Invocation:
    overrides: list[Override] = field(default_factory=list)
    config: dict[str, str] = field(default_factory=dict)  # its "name", "path" and "folder"
    is_sweep: bool = False
    only_prints: bool = False


def parse_arguments(words: Sequence[tuple[str, Place | None]]) -> Invocation:
    invocation = Invocation()
    pending = iter(enumerate(words))
    for position, (text, place) in pending:
        flag, has_value, value = text.partition("=")
        if flag in _WITH_VALUE:
            given = value if has_value else next(pending, (0, ("", None)))[1][0]
            invocation.config[_WITH_VALUE[flag]] = given
        elif text in ("-m", "--multirun"):
            invocation.is_sweep = True
        elif flag in _ONLY_PRINT:
            return replace(invocation, only_prints=True)
        elif text.startswith("-") and text not in ("--run", "-r"):
            raise BrokenError(f"Hydra has no option {flag}")
        elif not text.startswith("-"):
            invocation.overrides.append(replace(parse_override(text, place), position=position))
    return invocation


def parse_override(text: str, place: Place | None = None) -> Override:
    match = _OVERRIDE.fullmatch(text)
    if match is None or (match[4] is None and match[1] != "~"):
        raise BrokenError(f"`{text}` is no override, such as `key=value`")
    try:
        values = [None] if match[4] is None else parse_override_values(match[4])
    except ReadError as error:
        raise type(error)(f"`{text}` {error.reason}") from error
    members = [member for value in values for member in _members(value)]
    return Override(match[1] or "", match[2], match[3], tuple(members or [""]), place)


def _members(value: Element) -> list[Element]:
    if type(value) is not Call:
        return [_without_calls(value)]
    arguments = [member for argument in value.arguments for member in _members(argument)]
    if value.name == "choice":
        return arguments
    try:
        if value.name == "range" and all(type(argument) is int for argument in arguments):
            return list(range(*arguments)[: MAX_SWEEP + 1])
        if value.name in _CASTS and all(type(argument) in (int, float) for argument in arguments):
            return list(map(_CASTS[value.name], arguments))
    except (TypeError, ValueError, OverflowError) as error:
        raise BrokenError(f"`{value.name}` cannot take these arguments") from error
    return [Open(f"Hydra's `{value.name}()` is not followed")]


def _without_calls(value: Element) -> Element:
    if isinstance(value, list):
        return list(map(_without_calls, value))
    if isinstance(value, dict):
        return {key: _without_calls(item) for key, item in value.items()}
    return _members(value)[0] if type(value) is Call and value.arguments else value


def _spelt(value: Element) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_spelt(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        is_bare = re.fullmatch(r"[\w./-]+", value) and parse_override_values(value) == [value]
        return value if is_bare else "'" + re.sub(r"(\\*)('|$)", _escaped, value) + "'"
    return "null" if value is None else str(value).lower()


def _escaped(match: re.Match[str]) -> str:
    return match[1] * 2 + (match[2] and "\\'")
