"""Strings, which are either known exactly or unknown."""

from __future__ import annotations

import re
import string
import sys

from shapecheck.interpreter.flow.conditions import across
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.objects.arithmetic import WIDE_FIELD
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_TEXT, ClassValue, Value, as_printed, is_constant
from shapecheck.interpreter.values.table import NATIVES, constructor, method, native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.tensors.sizes import opaque
from shapecheck.tensors.unknowns import Unknown

_PURE_METHODS = (
    "capitalize casefold count endswith find index isalnum isalpha isdigit isidentifier islower "
    "isnumeric isspace isupper lower lstrip partition removeprefix removesuffix replace rfind "
    "rindex rpartition rsplit rstrip split splitlines startswith strip title upper format"
)
MAX_ARGUMENT = 500
_ATTRIBUTE_FIELD = re.compile(r"\{[^}:]*\.")


def from_host(frame: Frame, value: object) -> Value:
    frame.run.budget.spend(1)
    if isinstance(value, list):
        return frame.run.heap.new_list(tuple(from_host(frame, item) for item in value))
    if isinstance(value, dict):
        return frame.run.heap.new_dict({key: from_host(frame, item) for key, item in value.items()})
    return Unknown() if isinstance(value, str) and len(value) > MAX_TEXT else value


def _pure_method(name: str) -> None:
    @method("str", name, str)
    def call(frame: Frame, self: str, *args: Value, **kwargs: Value) -> Value:
        args = tuple(map(as_printed, args))
        given = (*args, *kwargs.values())
        if not is_constant(given) or len(str(given)) > MAX_ARGUMENT:
            return frame.run.derive(name, self, *given)
        if name == "format" and (WIDE_FIELD.search(self) or _ATTRIBUTE_FIELD.search(self)):
            return Unknown()
        try:
            return from_host(frame, getattr(self, name)(*args, **kwargs))
        except (LookupError, TypeError, ValueError, OverflowError):
            return exceptions.python_error(frame, "ValueError")


for _name in _PURE_METHODS.split():
    _pure_method(_name)


@method("str", "join", str)
def _join(frame: Frame, self: str, iterable: Value) -> Value:
    parts = iteration.consume(frame, iterable)
    if any(type(part) is not str for part in parts):
        return Unknown()
    length = sum(len(part) + len(self) for part in parts)
    return self.join(parts) if length <= MAX_TEXT else Unknown()


@constructor("str")
def _str(frame: Frame, value: Value = "") -> Value:
    if type(value) is ClassValue and value.module and not value.module.source.is_prelude:
        return f"<class '{value.module.source.name}.{value.name}'>"
    return across(
        frame.run,
        as_printed(value),
        lambda arm: str(arm) if is_constant(arm) else frame.run.derive("format", arm),
    )


@native("format")
def _format(frame: Frame, value: Value, spec: Value = None) -> Value:
    if type(spec) is str and type(value) in (int, float) and not WIDE_FIELD.search(spec):
        try:
            return format(value, spec)
        except (ValueError, OverflowError):
            pass
    return Unknown()


@native("ord")
def _ord(frame: Frame, character: Value) -> Value:
    return ord(character) if type(character) is str and len(character) == 1 else opaque(least=0)


@native("chr")
def _chr(frame: Frame, code: Value) -> Value:
    return chr(code) if type(code) is int and 0 <= code <= sys.maxunicode else Unknown()


for _name in ("ascii_letters", "ascii_lowercase", "ascii_uppercase", "digits", "punctuation"):
    NATIVES[f"string.{_name}"] = getattr(string, _name)
