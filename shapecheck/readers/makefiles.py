"""The commands in a Makefile's recipes, with its variables as they are if `make` is given none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecheck.findings.analysis import Place
from shapecheck.readers.command import SkippedCommand
from shapecheck.readers.shell.scripts import read_code
from shapecheck.readers.shell.state import LimitError, Reading, State
from shapecheck.readers.shell.texts import (
    Piece,
    Text,
    after,
    bounded,
    known,
    lines_of,
    plain,
    unknown,
    written,
)
from shapecheck.readers.shell.words import SEVERAL

MAX_DEPTH = 16

_ASSIGNMENT = re.compile(r"\s*((?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{0,3})=\s*")
_RULE = re.compile(r"([^:=]+)::?(?!=)")
_EQUALITY = re.compile(r"""\((.*?),\s*(.*)\)|["'](.*?)["']\s+["'](.*)["']""")
_OVERRIDE = re.compile(r"(?:\$\(MAKE\)|\bmake)\s.*?\b(\w+)=")

_Variables = dict[str, Text]


class _Rule(NamedTuple):
    targets: list[str]
    needs: list[str]
    recipe: list[Text]


class _Makefile:
    def __init__(self, reading: Reading, folder: str) -> None:
        self.reading = reading
        self.folder = folder
        self.variables: _Variables = {"CURDIR": plain(folder), "PWD": plain(folder)}
        self.exported: set[str] = set()
        self.rules: list[_Rule] = []
        self.specific: dict[str, list[Text]] = {}  # a target's own assignments
        self.arms: list[bool | None] = []  # of the conditionals that are open

    def read(self, path: str, text: str, depth: int = 0) -> None:
        lines = _logical_lines(lines_of(path, text))
        for line in lines:
            text = written(line)
            if text.startswith("\t"):
                if self.rules and False not in self.arms:
                    self.rules[-1].recipe.append(line)
                continue
            line = _without_comment(line)
            keyword, _, rest = written(line).strip().partition(" ")
            if keyword == "define":
                self.variables[rest.strip(" :=")] = unknown(f"$({rest})", is_spread=True)
                next((each for each in lines if written(each).strip() == "endef"), None)
            elif not self._conditional(keyword, rest.strip()) and False not in self.arms:
                if keyword.lstrip("-s") == "include" and depth < MAX_DEPTH:
                    self._include(rest, depth)
                else:
                    self._statement(line)

    def _conditional(self, keyword: str, rest: str) -> bool:
        if keyword in ("ifeq", "ifneq", "ifdef", "ifndef"):
            truth = rest in self.variables if keyword.endswith("def") else self._are_equal(rest)
            self.arms.append(None if truth is None else truth != keyword.startswith("ifn"))
        elif keyword == "else" and self.arms:
            taken = self.arms[-1]
            self.arms[-1] = False if taken else None if taken is None or rest else True
            if rest and taken is False:
                self.arms.pop()
                self._conditional(*rest.partition(" ")[::2])
                self.arms[-1:] = [None if self.arms[-1:] != [False] else False]
        elif keyword == "endif":
            del self.arms[-1:]
        return keyword in ("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif")

    def _are_equal(self, text: str) -> bool | None:
        found = _EQUALITY.fullmatch(text)
        sides = [side for side in found.groups() if side is not None] if found else []
        values = [known(self._expanded(plain(side), self.variables)) for side in sides]
        return None if None in values or not values else values[0] == values[1]

    def _include(self, names: str, depth: int) -> None:
        for name in (known(self._expanded(plain(names), self.variables)) or "").split():
            for _, path in self.reading.find((self.folder,), name, "file"):
                self.read(path, self.reading.surroundings.text(path) or "", depth + 1)

    def _statement(self, line: Text) -> None:
        text = written(line)
        if _ASSIGNMENT.match(text):
            self._assign(line, self.variables)
        elif text.startswith("export "):
            self.exported.update(text.split()[1:])
        elif rule := _RULE.match(text):
            rest = after(line, rule.end())
            targets = written(self._expanded(plain(rule[1]), self.variables)).split()
            if _ASSIGNMENT.match(written(rest)):
                for target in targets:
                    self.specific.setdefault(target, []).append(rest)
            else:
                needs, has_recipe, _ = written(rest).partition(";")
                recipe = [after(rest, len(needs) + 1)] if has_recipe else []
                self.rules.append(_Rule(targets, needs.split(), recipe))

    def _assign(self, line: Text, variables: _Variables) -> None:
        parts = _ASSIGNMENT.match(written(line))
        if parts is None:
            return
        name, kind, value = parts[2], parts[3], after(line, parts.end())
        if "export" in parts[0].split():
            self.exported.add(name)
        if None in self.arms or kind == "!":
            variables[name] = unknown(f"$({name})")
        elif kind == "+" and name in variables:
            variables[name] = bounded((*variables[name], Piece(" "), *value))
        elif kind.startswith(":"):
            value = self._expanded(value, variables)
            variables[name] = tuple(
                p._replace(text=p.text.replace("$", "$$")) if p.is_known else p for p in value
            )
        elif kind != "?" or name not in variables:
            variables[name] = value

    def _expanded(self, text: Text, variables: _Variables, depth: int = 0) -> Text:
        self.reading.spend()
        pieces: list[Piece] = []
        for piece in text:
            done = 0
            for start, end in _references(piece.text) if piece.is_known else ():
                name = piece.text[start + 1 : end].strip("(){}")
                pieces.append(piece.part(done, start))
                if name == "$":
                    pieces.append(Piece("$"))
                elif name in variables and depth < MAX_DEPTH:
                    pieces += self._expanded(variables[name], variables, depth + 1)
                else:
                    pieces += unknown(
                        piece.text[start:end], " " in name or bool(SEVERAL.search(name))
                    )
                done = end
            pieces.append(piece.part(done, len(piece.text)) if piece.is_known else piece)
        return bounded(tuple(pieces))

    def run_recipes(self, overridden: set[str]) -> None:
        for rule in self.rules:
            for target in rule.targets:
                for owners in self._users(target):
                    variables = self.variables | {
                        name: unknown(f"$({name})") for name in overridden
                    }
                    variables |= {} if "%" in target else {"@": plain(target)}
                    for owner in owners:
                        for line in self.specific.get(owner, ()):
                            self._assign(line, variables)
                    for line in rule.recipe:
                        self._run(line, variables)

    def _users(self, target: str) -> list[list[str]]:
        """A target takes the variables of those that need it, and is then not also made alone."""
        users = [
            [user, target]
            for rule in self.rules
            for user in rule.targets
            if target in rule.needs and user in self.specific
        ]
        return users or [[target]]

    def _run(self, line: Text, variables: _Variables) -> None:
        state = State(self.reading, (self.folder,), exported=frozenset(self.exported))
        for name in self.exported.intersection(variables):
            state.set(name, self._expanded(variables[name], variables))
        marks = len(written(line)) - len(written(line).lstrip("\t @-+"))
        read_code(self.reading, self._expanded(after(line, marks), variables), state)


def read_makefile(reading: Reading, path: str, text: str) -> None:
    makefile = _Makefile(reading, reading.folders[0])
    calls = [line for line in text.replace("\\\n", " ").split("\n") if _OVERRIDE.search(line)]
    overridden = {
        name for line in calls if line[:1] == "\t" for name in re.findall(r"(\w+)=", line)
    }
    try:
        makefile.read(path, text)
        makefile.run_recipes(overridden)
    except LimitError as error:
        reading.skipped.append(SkippedCommand(f"the rest of {path}", str(error), Place(path), True))


def _logical_lines(lines: Text) -> Iterator[Text]:
    pieces: list[Piece] = []
    for line in lines:
        text = line.text.rstrip("\n")
        pieces.append(line.part(0, len(text.removesuffix("\\"))))
        if text.endswith("\\"):
            pieces.append(Piece(" "))
        else:
            yield tuple(pieces)
            pieces = []
    yield tuple(pieces)


def _without_comment(line: Text) -> Text:
    for at, piece in enumerate(line):
        if comment := re.search(r"(?<!\\)#", piece.text):
            return (*line[:at], piece.part(0, comment.start()))
    return line


def _references(text: str) -> Iterator[tuple[int, int]]:
    start = text.find("$")
    while 0 <= start < len(text) - 1:
        end, depth = start + 1, 0
        while end < len(text):
            depth += (text[end] in "({") - (text[end] in ")}")
            end += 1
            if depth <= 0:
                break
        yield start, end
        start = text.find("$", end)
