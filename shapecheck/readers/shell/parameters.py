"""What `${name...}` gives."""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from shapecheck.readers.shell.arithmetic import calculate
from shapecheck.readers.shell.state import OPEN, State, input_of
from shapecheck.readers.shell.texts import Text, known, place_of, plain, unknown, written

MAX_EDITED = 1_000

PARAMETER = re.compile(
    r"(?P<prefix>[#!](?=[\w@*]))?(?P<name>\w+|[@*#?$!-])(?:\[(?P<index>[^\]]*)\])?"
    r"(?P<operator>:?[-=+?]|:|##?|%%?|//?|\^\^|,,)?"
)
_PLAIN_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")


def expand(state: State, body: str, operand: Callable[[], Text]) -> Text | list[Text]:
    """`body` is what stands in the braces. The items of an array come as a list."""
    parts = PARAMETER.match(body)
    shown = f"${body}" if body.isidentifier() or len(body) == 1 else f"${{{body}}}"
    if parts is None or (parts.end() < len(body) and not parts["operator"]):
        return unknown(shown)
    prefix, name, index, operator = parts.groups()
    rest = body[parts.end() :]
    if name in ("@", "*") or index in ("@", "*"):
        items = _of_array(state, prefix, name, operator, rest)
        return [unknown(shown, is_spread=True)] if items is None else items
    value = _scalar(state, name, index, shown)
    if operator and operator[-1] in "-=+":
        return _defaulted(state, name, value, operator, operand)
    state.reading.needs_arguments |= (input_of(value) or "").isdigit()
    text = known(value)
    if prefix and text is not None and not operator:
        return plain(str(len(text))) if prefix == "#" else state.value(text)
    if not prefix and (not operator or operator.endswith("?")):
        return value
    edited = None if prefix or text is None else _edited(state, text, operator, rest)
    return unknown(shown) if edited is None else plain(edited, place_of(value))


def key_of(state: State, name: str, index: str) -> str | None:
    """An array's index as a number, or a table's key as a text."""
    keys = state.variables.get(name, {})
    text = _substituted(state, index.strip("\"'"))
    if text is not None and (text in keys or not all(key.isdigit() for key in keys)):
        return text
    number = calculate(state, index)
    return text if number is None else str(number + len(keys) if number < 0 else number)


def _scalar(state: State, name: str, index: str | None, shown: str) -> Text:
    if name == "#":
        arguments = state.arguments
        is_known = arguments is not None and not any(p.is_spread for a in arguments for p in a)
        return plain(str(len(arguments or ()))) if is_known else unknown(shown)
    if index is None or name == "BASH_SOURCE":
        return state.value(name) if name.replace("_", "a").isalnum() else unknown(shown)
    return state.item(name, key_of(state, name, index))


def _defaulted(
    state: State, name: str, value: Text, operator: str, operand: Callable[[], Text]
) -> Text:
    """A script that nobody is seen to give a variable runs with its own default for it."""
    if input_of(value) and input_of(value) not in state.reading.inputs:
        is_set = False
    elif known(value) is None:
        is_surely_set = any(piece.is_known and piece.text for piece in value)
        if not is_surely_set:
            return unknown(f"${name}", is_spread=operator.endswith("+"))
        is_set = True
    else:
        is_set = bool(written(value)) or (not operator.startswith(":") and bool(value))
    if operator.endswith("+"):
        return operand() if is_set else ()
    if not is_set:
        value = operand()
        if operator.endswith("="):
            state.set(name, value)
    return value


def _of_array(
    state: State, prefix: str | None, name: str, operator: str | None, rest: str
) -> list[Text] | None:
    items = state.items(name)
    if not prefix and not operator:
        return items
    if any(piece.is_spread for item in items for piece in item):
        return None
    if prefix == "#":
        return [plain(str(len(items)))]
    if prefix:
        return [plain(key) for key in state.variables.get(name, ()) if key != OPEN]
    span = _span(state, rest) if operator == ":" else None
    if span is None:
        return None
    return (items if name not in ("@", "*") else [state.value("0"), *items])[span]


def _span(state: State, text: str) -> slice | None:
    numbers = [calculate(state, part) for part in text.split(":")]
    match numbers:
        case [int(start)]:
            return slice(start, None)
        case [int(start), int(length)] if start >= 0 and length >= 0:
            return slice(start, start + length)
    return None


def _substituted(state: State, text: str) -> str | None:
    values = [known(state.value("".join(names))) for names in _PLAIN_VARIABLE.findall(text)]
    if None in values or re.search(r"[$`\\'\"]", _PLAIN_VARIABLE.sub("", text)):
        return None
    return _PLAIN_VARIABLE.sub(lambda _: values.pop(0) or "", text)


def _edited(state: State, text: str, operator: str, rest: str) -> str | None:
    if operator == ":":
        span = _span(state, rest)
        return None if span is None else text[span]
    pattern = _substituted(state, rest)
    if pattern is None or len(text) + len(pattern) > MAX_EDITED:
        return None
    if operator in ("^^", ",,"):
        return None if pattern else text.upper() if operator == "^^" else text.lower()
    if operator.startswith("/"):
        old, _, new = pattern.partition("/")
        is_literal = old and not re.search(r"^[#%]|[*?\[]", old)
        return text.replace(old, new, 1 if operator == "/" else -1) if is_literal else None
    cuts = range(len(text) + 1)
    for cut in reversed(cuts) if operator in ("##", "%") else cuts:
        gone, kept = (text[:cut], text[cut:]) if "#" in operator else (text[cut:], text[:cut])
        if fnmatchcase(gone, pattern):
            return kept
    return text
