"""What the libraries that make options from signatures share."""

import argparse
from pathlib import Path
from typing import Any

import _shapecheck


class _Absent:
    pass


ABSENT = _Absent()  # as a default in argparse, so that the library can tell what was not passed

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0"), False),
}
_PLAIN = {"int": int, "float": float, "str": str, "path": Path}


def is_absent(value: Any) -> Any:
    return _shapecheck.is_known(value) and value is ABSENT


def is_none(value: Any) -> Any:
    return _shapecheck.is_known(value) and value is None


def not_known(what: str = "the options are not known") -> Any:
    return _shapecheck.lost("unknown-option", what)


def decorated(function: Any) -> Any:
    """A decorator that plainly returns its argument is not run, so ours return through this."""
    return function


def new_parser() -> Any:
    return argparse.ArgumentParser(add_help=False, allow_abbrev=False, conflict_handler="resolve")


def truth(text: str) -> bool:
    return _TRUTHS[among(text.lower(), _TRUTHS)]


def cast(kind: Any, text: Any) -> Any:
    if _shapecheck.spells_no_number(kind, text):
        raise ValueError(text)
    return kind(text)


def among(value: Any, choices: Any) -> Any:
    if value not in choices:
        raise ValueError(value)
    return value


def from_text(hint: Any, text: Any, by_name: bool = False) -> Any:
    """A word as a value of a type. An enum's member is named by its value, or by its name."""
    if not _shapecheck.is_known(text):
        return text
    if hint.kind in _PLAIN:
        return cast(_PLAIN[hint.kind], text)
    if hint.kind == "bool":
        return truth(text)
    if hint.kind == "literal":
        choices = {str(choice): choice for choice in hint.detail}
    elif hint.kind == "enum":
        choices = {each.name if by_name else str(each.value): each for each in hint.detail}
    else:
        return not_known("the type of an option is not followed")
    return choices[among(text, choices)]


def default_of(parameter: Any) -> Any:
    return parameter.default if is_none(parameter.factory) else parameter.factory()


def fill_required(parameters: Any, values: Any) -> None:
    """A command must give these. A bare script cannot run without, so no default is certain."""
    named = [each for each in parameters if "*" not in each.kind and each.name not in values]
    missing = [each.name for each in named if each.is_required]
    if missing and _shapecheck.has_command():
        _shapecheck.refuse(f"these are required: {', '.join(missing)}")
    keeps_defaults = len(missing) in (0, len(named)) or _shapecheck.assume(
        "defaults-beside-required"
    )
    for each in named:
        is_kept = keeps_defaults and not each.is_required
        values[each.name] = (
            default_of(each) if is_kept else not_known(f"no command gives {each.name}")
        )
