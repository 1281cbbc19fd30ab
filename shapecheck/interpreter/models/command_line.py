"""What a command gives its script: `sys.argv` and `os.environ`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NoReturn

from shapecheck.certainty.causes import Cause, Loss
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import library, modules
from shapecheck.interpreter.models.certainty import given
from shapecheck.interpreter.objects import attributes, calls
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Items, ListValue, Value, queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.interpreter.values.table import CLASSES, VARIABLES, native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.command import Word
from shapecheck.syntax import nodes
from shapecheck.tensors.unknowns import Many, Unknown

_FLAG = re.compile(r"--?[^\W\d][^=]*|--")
_SETTING = re.compile(r"([-+~]*[\w.@/-]+)=")
_INTEGER = re.compile(r"-?[0-9]{1,18}")


class UnknownWord(Unknown):
    """One word of the command line, of which at most the start is known."""

    __slots__ = ("start",)

    def __init__(self, name: str | None, start: str, loss: Loss | None = None) -> None:
        super().__init__(name, loss=loss)
        self.start = start


class UnseenArguments(Many):
    """What a script without a command may be passed. A parser takes it to be nothing."""

    __slots__ = ()


def argument_words(frame: Frame, words: Value = None) -> Items | None:
    """The items of a list of words, by default of `sys.argv[1:]`, or None if it is unknown.

    Each is a string, a `Many` for any number of words, or one unknown word.
    """
    run, first = frame.run, int(words is None)
    words = settle(run, library.resolve(run, "sys.argv") if first else words)
    items = words.items if type(words) is ListValue else () if words == "" else words
    if type(items) is not tuple or (first and items and isinstance(items[0], Many)):
        return None
    return tuple(settle(run, item) for item in items[first:] if type(item) is not UnseenArguments)


def values_of(frame: Frame, words: Sequence[Word]) -> Iterator[Value]:
    """Each value has passed through `given`, under the name of its option."""
    flag = None
    for position, word in enumerate(words, 1):
        if word.text is not None and _FLAG.fullmatch(word.text):
            flag = word.text
            yield flag
        elif word.is_spread:
            yield Many()
        else:
            setting = _SETTING.match(word.text or word.start)
            name = setting[1] if setting else flag or f"sys.argv[{position}]"
            yield _value_of(frame, word, name, setting[0] if setting else "")
            flag = None if setting else flag


def _value_of(frame: Frame, word: Word, name: str, start: str = "") -> Value:
    if word.text is None:
        loss = Loss(Cause.UNKNOWN_OPTION, f"the command does not fix {name}")
        return UnknownWord(None, word.start, loss)
    text = word.text.removeprefix(start)
    value = given(frame, int(text) if _INTEGER.fullmatch(text) else text, name, word.place)
    return UnknownWord(None, start) if isinstance(value, Unknown) else word.text


def _argv(run: Run) -> Value:
    if run.command is not None:
        frame = modules.top_frame(run, modules.module_for(run, run.entry))
        return run.heap.new_list((run.entry.path, *values_of(frame, run.command.arguments)))
    reader = run.frame and run.frame.visible
    sources = [run.entry, *([reader.module.source] if reader else [])]
    unseen = [UnseenArguments()] if any(map(_expects_arguments, sources)) else []
    return run.heap.new_list((run.entry.path, *unseen))


@queries.kept
def _expects_arguments(source: SourceModule) -> bool:
    """Whether code counts, indexes or unpacks `sys.argv`, and so may not run without arguments."""

    def is_argv(node: nodes.Node) -> bool:
        return type(node) is not nodes.Call and queries.last_name(node) == "argv"

    for node in queries.walk(source.tree.body):
        match node:
            case nodes.Subscript(value=owner, index=nodes.Constant(value=at)) if at:
                if is_argv(owner):
                    return True
            case nodes.Call(function=nodes.Name(name="len"), args=[owner]) if is_argv(owner):
                return True
            case nodes.Assign(value=owner) if is_argv(owner):
                return True
    return False


VARIABLES["sys.argv"] = _argv
VARIABLES["os.environ"] = lambda run: library.resolve(run, "_environment.environ")


@native("_shapecheck.command_variables")
def _command_variables(frame: Frame) -> Value:
    variables = frame.run.command.environment if frame.run.command else ()
    return frame.run.heap.new_dict({name: _value_of(frame, word, name) for name, word in variables})


@native("_shapecheck.unset_variable")
def _unset_variable(frame: Frame, name: Value, question: str = "value") -> Value:
    """The same unknown at each use, so that two tests of one variable agree."""
    if type(name) is not str:
        return Unknown()
    frame.run.verdicts.hazards += 1
    loss = loss_here(frame, Cause.UNKNOWN_OPTION, f"the command does not set ${name}")
    return frame.run.imports.library.setdefault(f"${name} {question}", Unknown(loss=loss))


@native("os.getenv")
def _getenv(frame: Frame, key: Value, default: Value = None) -> Value:
    get = attributes.get(frame, library.resolve(frame.run, "os.environ"), "get")
    return calls.call(frame, get, [key, default], {})


@native("_shapecheck.from_flag")
def _from_flag(frame: Frame, value: Value, flag: Value) -> Value:
    """The value that a flag stands for, as given at the place of that flag."""
    words = frame.run.command.arguments if frame.run.command else ()
    place = next((word.place for word in words if word.text == flag), None)
    return given(frame, value, flag, place) if type(flag) is str else value


@native("_shapecheck.refuse")
def refuse(frame: Frame, message: Value) -> NoReturn:
    """A parser ends the program. The run is unchecked, unless this is only one of its paths."""
    run = frame.run
    is_caught = any("SystemExit" in caught for _, caught in run.verdicts.handlers)
    if not (is_caught or paths.guards_over(frame) or run.presumed):
        reason = f": {message.strip()}" if type(message) is str else ""
        detail = f"the parser refuses the command{reason}"
        run.progress.stopped_by = loss_here(frame, Cause.REFUSED_COMMAND, detail)
    raise RaisedError(CLASSES["SystemExit"])


@native("distutils.util.strtobool")
def _strtobool(frame: Frame, text: Value) -> Value:
    if type(text) is not str:
        return Unknown()
    if text.lower() in ("y", "yes", "t", "true", "on", "1"):
        return 1
    if text.lower() in ("n", "no", "f", "false", "off", "0"):
        return 0
    return exceptions.python_error(frame, "ValueError")
