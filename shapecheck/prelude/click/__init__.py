"""click. Its words are sorted by argparse."""

from typing import Any

from _options import decorated

from .commands import Command, Context, Group, command, get_current_context, group
from .kinds import Choice, File, FloatRange, IntRange, ParamType, Path
from .parameters import Argument, Option, attach

__all__ = [
    "Argument",
    "Choice",
    "Command",
    "Context",
    "File",
    "FloatRange",
    "Group",
    "IntRange",
    "Option",
    "ParamType",
    "Path",
    "command",
    "get_current_context",
    "group",
]

INT, FLOAT, STRING, UNPROCESSED, BOOL, Tuple = int, float, str, str, bool, tuple


class ClickException(Exception):
    pass


class UsageError(ClickException):
    pass


class BadParameter(UsageError):
    pass


class Abort(RuntimeError):
    pass


def option(*decls: str, **attrs: Any) -> Any:
    return attach(Option(decls, **attrs))


def argument(*decls: str, **attrs: Any) -> Any:
    return attach(Argument(decls, **attrs))


def version_option(*args: Any, **kwargs: Any) -> Any:
    return lambda function: function


help_option = version_option


def pass_context(function: Any) -> Any:
    function._click_first = get_current_context
    return decorated(function)


def pass_obj(function: Any) -> Any:
    function._click_first = lambda: get_current_context().obj
    return decorated(function)
