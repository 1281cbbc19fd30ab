"""What a shell knows at one point of a script, and what all of one reading shares."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from shapecheck.readers.command import Command, SkippedCommand
from shapecheck.readers.shell.texts import Piece, Source, Text, bounded, known, unknown

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_STEPS = 20_000
MAX_STEPS_UNASKED = 3_000  # for a file that nobody named, of which a project may have hundreds
MAX_COMMANDS = 2_000

Variable = Mapping[str, Text]  # by index or key; a plain value is at "0"
OPEN = "?"  # a key that says there may be other items


class Surroundings(Protocol):
    """The project around a file of commands."""

    def text(self, path: str) -> str | None: ...

    def kind(self, path: str) -> str: ...

    def listing(self, folder: str) -> list[str]: ...

    def package_folders(self) -> list[str]:
        """Where the project's packages are found once it is installed."""

    def console_script(self, name: str) -> str | None:
        """What a name starts, as `package.module:function`."""


class LimitError(Exception):
    """Its message completes "the rest is not checked, as"."""


@dataclass
class Reading:
    """One file of commands, with the scripts that it calls."""

    surroundings: Surroundings
    folders: tuple[str, ...]  # where it may be started from, likeliest first
    most_steps: int = MAX_STEPS
    is_prose: bool = False  # its readers are meant to fill in what it leaves open
    commands: list[Command] = field(default_factory=list)
    skipped: list[SkippedCommand] = field(default_factory=list)
    called: set[str] = field(default_factory=set)  # scripts that it gives arguments or variables
    sources: dict[str, Source] = field(default_factory=dict)
    steps: int = 0
    # Inputs that a script compares with constants are tried with each. None is any other value.
    inputs: Mapping[str, str | None] = field(default_factory=dict)
    compared: dict[str, list[str]] = field(default_factory=dict)
    needs_arguments: bool = False

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.most_steps:
            raise LimitError(f"it takes more than {self.most_steps:,} steps")
        if len(self.commands) >= MAX_COMMANDS:
            raise LimitError(f"it has more than {MAX_COMMANDS:,} commands")

    def find(self, folders: tuple[str, ...], name: str, kind: str) -> list[tuple[str, str]]:
        """Each folder from which a name leads to a file or folder, with the path that it has."""
        paths = [(folder, os.path.normpath(os.path.join(folder, name))) for folder in folders]  # noqa: PTH118
        return [(folder, path) for folder, path in paths if self.surroundings.kind(path) == kind]


@dataclass
class State:
    reading: Reading
    folders: tuple[str, ...]  # the working directory is one of these
    script: str | None = None
    arguments: tuple[Text, ...] | None = None  # None where nobody is seen to start the script
    variables: dict[str, Variable] = field(default_factory=dict)
    exported: frozenset[str] = frozenset()
    functions: dict[str, tuple[Source, Node]] = field(default_factory=dict)
    is_blurred: bool = False  # code that was not understood may have set any variable

    def copy(self) -> State:
        return replace(self, variables=dict(self.variables), functions=dict(self.functions))

    def value(self, name: str) -> Text:
        if name.isdigit():
            return self._argument(int(name))
        if name in self.variables:
            return self.item(name, "0")
        return self._input(name)

    def item(self, name: str, key: str | None) -> Text:
        variable = self.variables.get(name)
        if variable is None or key is None or (key not in variable and OPEN in variable):
            return unknown(f"${name}")
        return variable.get(key, ())

    def items(self, name: str) -> list[Text]:
        if name in ("@", "*"):
            if self.arguments is None:
                return [unknown("$@", is_spread=True)] * self.reading.needs_arguments
            return list(self.arguments)
        return list(self.variables.get(name, blurred(name)).values())

    def set(self, name: str, text: Text) -> None:
        self.variables[name] = {"0": bounded(text)}

    def forget(self, name: str) -> None:
        self.variables[name] = blurred(name)

    def forget_all(self) -> None:
        self.is_blurred = True
        for name in self.variables:
            self.forget(name)

    def environment(self) -> dict[str, Text]:
        return {name: self.value(name) for name in sorted(self.exported) if name in self.variables}

    def join(self, other: State) -> None:
        """Keep what holds here and in the other state."""
        for name in {*self.variables, *other.variables}:
            mine, theirs = self.variables.get(name), other.variables.get(name)
            if mine is not theirs and _spelt(mine) != _spelt(theirs):
                self.forget(name)
        self.folders = tuple(dict.fromkeys((*self.folders, *other.folders)))
        self.exported |= other.exported
        self.functions |= other.functions
        self.is_blurred |= other.is_blurred
        if self.arguments != other.arguments:
            self.arguments = (unknown("$@", is_spread=True),)

    def _argument(self, position: int) -> Text:
        if position == 0:
            return (Piece(self.script),) if self.script else unknown("$0")
        if self.arguments is None:
            return self._input(str(position))
        if any(piece.is_spread for text in self.arguments[:position] for piece in text):
            return unknown(f"${position}")
        return self.arguments[position - 1] if position <= len(self.arguments) else ()

    def _input(self, name: str) -> Text:
        if name in ("PWD", "SLURM_SUBMIT_DIR") and len(self.folders) == 1:
            return (Piece(self.folders[0]),)
        if name in ("PWD", "SLURM_SUBMIT_DIR"):
            return (Piece("."),)
        if name == "BASH_SOURCE":
            return self._argument(0)
        if (tried := self.reading.inputs.get(name)) is not None:
            return (Piece(tried),)
        is_free = not self.is_blurred
        return (Piece(f"${name}", is_known=False, input=name if is_free else None),)


def blurred(name: str) -> Variable:
    return {OPEN: unknown(f"${name}", is_spread=True)}


def input_of(text: Text) -> str | None:
    """The input that a text consists of."""
    pieces = [piece for piece in text if piece.text]
    return pieces[0].input if len(pieces) == 1 else None


def _spelt(variable: Variable | None) -> object:
    if variable is None:
        return None
    return {key: text if known(text) is None else known(text) for key, text in variable.items()}
