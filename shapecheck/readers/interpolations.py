"""OmegaConf's `${...}`, and the values of Hydra's overrides, which share a grammar."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from shapecheck.readers.documents import MAX_NESTING, BrokenError, too_deep

Element = Any  # a constant, a list or dict of elements, or one of the classes below

_DIGITS = r"[0-9](?:_?[0-9])*"
_UNSIGNED = r"(?:0|[1-9](?:_?[0-9])*)"
_POINT = rf"(?:{_UNSIGNED}\.|{_UNSIGNED}?\.{_DIGITS})"
_INT = re.compile(rf"[-+]?{_UNSIGNED}")
_FLOAT = re.compile(rf"[-+]?(?:(?:{_UNSIGNED}|{_POINT})e[-+]?{_DIGITS}|{_POINT}|inf|nan)", re.I)
_WORDS = {"null": None, "true": True, "false": False}
_RESOLVER = re.compile(r"\s*([\w.-]+)\s*:")
_KEY = re.compile(r"[^\\{}()\[\]:. \t'\"$]+")
_FUNCTION = re.compile(r"\s*([a-z_]+)\s*\(")
_BACKSLASHES = re.compile(r"\\+")


@dataclass(frozen=True)
class Reference:
    dots: int  # 0 starts at the root, 1 beside the value, 2 a level above
    keys: tuple[Element, ...]


@dataclass(frozen=True)
class Call:
    """Of a resolver, or in an override of a function such as `range`."""

    name: str
    arguments: tuple[Element, ...]


@dataclass(frozen=True)
class Joined:
    parts: tuple[Element, ...]


@lru_cache(maxsize=1024)
def parse_interpolation(text: str) -> Element:
    parts = _Parser(text, is_override=False).text_until("")
    return parts[0] if len(parts) == 1 else Joined(tuple(parts))


def parse_override_values(text: str) -> list[Element]:
    """More than one is a sweep. Interpolations stay as text."""
    return _Parser(text, is_override=True).sequence("") if text.strip() else [""]


class _Parser:
    def __init__(self, text: str, is_override: bool) -> None:
        self.text = text
        self.is_override = is_override
        self.at = 0
        self.depth = 0

    def take(self, wanted: str) -> bool:
        found = self.text.startswith(wanted, self.at) if wanted else self.at >= len(self.text)
        self.at += len(wanted) * found
        return found

    def expect(self, wanted: str) -> None:
        self.skip_spaces()
        if not self.take(wanted):
            raise BrokenError(f"cannot be parsed at character {self.at + 1}")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip_spaces(self) -> None:
        while self.take(" ") or self.take("\t"):
            pass

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise too_deep()

    def character(self) -> str:
        if self.take(""):
            raise BrokenError("ends too early")
        self.at += 1
        return self.text[self.at - 1]

    def text_until(self, quote: str) -> list[Element]:
        """Backslashes escape only an interpolation, the closing quote, and each other there."""
        parts: list[Element] = []
        escapable = [quote] * bool(quote) + ["${"] * (not self.is_override)
        while not self.take(quote):
            if run := self.match(_BACKSLASHES):
                ahead = next((e for e in escapable if self.text.startswith(e, self.at)), None)
                _add(parts, run[0][: len(run[0]) // 2] if ahead else run[0])
                if ahead and len(run[0]) % 2 and self.take(ahead):
                    _add(parts, ahead)
            elif not self.is_override and self.take("${"):
                parts.append(self.interpolation())
            else:
                _add(parts, self.character())
        return parts

    def interpolation(self) -> Element:
        self.descend()
        if resolver := self.match(_RESOLVER):
            result: Element = Call(resolver[1], tuple(self.sequence("}")))
        else:
            result = self.reference()
        self.depth -= 1
        return result

    def reference(self) -> Reference:
        self.skip_spaces()
        dots = 0
        while self.take("."):
            dots += 1
        keys: list[Element] = []
        while True:
            is_bracketed = self.take("[")
            if keys and not is_bracketed and not self.take("."):
                self.expect("}")
                return Reference(dots, tuple(keys))
            if self.take("${"):
                keys.append(self.interpolation())
            elif key := self.match(_KEY):
                keys.append(key[0])
            else:
                raise BrokenError(f"lacks a key at character {self.at + 1}")
            if is_bracketed:
                self.expect("]")

    def sequence(self, closer: str) -> list[Element]:
        items: list[Element] = []
        self.skip_spaces()
        while not self.take(closer):
            if items:
                self.expect(",")
            items.append(self.element())
            self.skip_spaces()
        return items

    def element(self) -> Element:
        self.descend()
        self.skip_spaces()
        result: Element
        if self.take("["):
            result = self.sequence("]")
        elif self.take("{"):
            result = self.mapping()
        elif self.take("'") or self.take('"'):
            parts = self.text_until(self.text[self.at - 1])
            result = "".join(parts) if self.is_override else Joined(tuple(parts))
        elif self.is_override and (function := self.match(_FUNCTION)):
            result = Call(function[1], tuple(self.sequence(")")))
        else:
            result = self.primitive(",]})")
        self.depth -= 1
        return result

    def mapping(self) -> dict[Any, Element]:
        entries: dict[Any, Element] = {}
        self.skip_spaces()
        while not self.take("}"):
            if entries:
                self.expect(",")
                self.skip_spaces()
            key = self.primitive(":,}")
            self.expect(":")
            entries[key] = self.element()
            self.skip_spaces()
        return entries

    def primitive(self, closers: str) -> Element:
        parts: list[Element] = []
        while not self.take("") and self.text[self.at] not in closers:
            start = self.at
            if self.take("${"):
                if self.is_override:
                    self.at = self.text.find("}", start) + 1 or len(self.text)
                    _add(parts, self.text[start : self.at])
                else:
                    parts.append(self.interpolation())
            else:
                is_escape = self.text[start] == "\\" and self.text[start + 1 : start + 2] in [
                    *"\\()[]{}:=, \t"
                ]
                self.at += is_escape
                _add(parts, self.character())
        if parts and type(parts[-1]) is str:
            parts[-1:] = filter(None, [parts[-1].rstrip(" \t")])
        if len(parts) != 1:
            return Joined(tuple(parts)) if parts else ""
        return _typed(parts[0]) if type(parts[0]) is str else parts[0]


def _add(parts: list[Element], text: str) -> None:
    if parts and type(parts[-1]) is str:
        parts[-1] += text
    elif text:
        parts.append(text)


def _typed(text: str) -> Element:
    if len(text) < 100 and _INT.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else _WORDS.get(text.lower(), text)
