"""Parsing a command line with an `argparse` parser."""

from __future__ import annotations

from shapecheck.certainty.assumptions import DEFAULTS_BESIDE_REQUIRED
from shapecheck.certainty.causes import Cause
from shapecheck.findings.analysis import Place
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.imports import library
from shapecheck.interpreter.models.argparse_actions import (
    DEFAULT_PLACE,
    SUPPRESS,
    Action,
    actions_of,
    field,
    listed,
    registered,
)
from shapecheck.interpreter.models.argparse_words import Words, with_files
from shapecheck.interpreter.models.certainty import given
from shapecheck.interpreter.models.command_line import argument_words, refuse
from shapecheck.interpreter.objects import attributes, calls, comparisons, forgetting
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import (
    MAX_ITEMS,
    MISSING,
    OPEN,
    ClassValue,
    DictValue,
    Instance,
    Items,
    ListValue,
    Value,
)
from shapecheck.interpreter.values.table import CLASSES, native
from shapecheck.interpreter.verdicts import failures
from shapecheck.interpreter.verdicts.losses import loss_here
from shapecheck.readers.options import Grammar, RefusalError, Use, match
from shapecheck.tensors.unknowns import Many, Unknown

_PARSER, _REMAINDER = "A...", "..."
_EXTRAS = "_unrecognized_args"
_NUMBERS = {CLASSES["int"]: int, CLASSES["float"]: float}


@native("_shapecheck.parse_arguments")
def _parse(frame: Frame, parser: Value, args: Value, namespace: Value, intermixed: bool) -> Value:
    run = frame.run
    words = argument_words(frame, args)
    if namespace is None:
        namespace = calls.call(frame, library.resolve(run, "argparse.Namespace"), [], {})
    if words is not None and type(namespace) is Instance and OPEN not in parser.cells:
        if type(prefixes := field(frame, parser, "fromfile_prefix_chars")) is str:
            words = with_files(frame, parser, words, prefixes)
        parsing = _Parsing(frame, parser, namespace, words)
        try:
            return namespace, run.heap.new_list(parsing.run(intermixed))
        except RefusalError as error:
            if parsing.words.are_known and not parsing.is_open:
                _refuse(frame, parser, str(error))
    forgetting.forget(run, namespace)
    loss = loss_here(frame, Cause.UNKNOWN_OPTION, "the options are not known")
    return Unknown(loss=loss), run.heap.new_list((Many(),))


@native("_shapecheck.refuse_extras")
def _refuse_extras(frame: Frame, parser: Value, extras: Value) -> None:
    words = argument_words(frame, extras)
    if words and all(type(word) is str for word in words) and not actions_of(frame, parser)[1]:
        _refuse(frame, parser, f"unrecognized arguments: {' '.join(words)}")


def _refuse(frame: Frame, parser: Instance, message: str) -> None:
    calls.call_method(frame, parser, "error", message)
    refuse(frame, message)


class _Parsing:
    def __init__(self, frame: Frame, parser: Instance, namespace: Instance, words: Items) -> None:
        self.frame = frame
        self.parser = parser
        self.namespace = namespace
        self.words = Words(words)
        self.actions, self.is_open = actions_of(frame, parser)
        self.seen: dict[Instance, Action] = {}  # the actions that the words name
        self.defaulted: list[Action] = []

    def run(self, intermixed: bool) -> Items:
        """Fill the namespace, and return the words that are left over."""
        uses, extras = match(self._grammar(), self.words.texts, intermixed)
        self._set_defaults()
        for use in uses:
            self._take(use)
        self._finish_defaults()
        self._set_rank()
        loose = self.words.last_loose(uses, extras)
        missing = self._missing()
        if loose is not None:
            self._forget([a for a in self.actions if not self._is_fixed(a, loose)])
        elif missing and self.frame.run.command is not None and not self.is_open:
            raise RefusalError(f"these are required: {', '.join(a.name for a in missing)}")
        elif missing:
            self._leave_to_user(missing)
        if self.is_open:
            self._allow_for_unknown_options(extras)
        if self.frame.run.command is None and not self.words.values:
            remark = "this is with the default values of the command-line options"
            self.frame.run.learn(failures.REMARK, remark)
        inner = listed(self.frame, self.namespace, _EXTRAS) if self._has(_EXTRAS, own=True) else ()
        self.frame.run.heap.write(self.namespace.cells, _EXTRAS, MISSING)
        return (*map(self.words.value, extras), *inner)

    def _grammar(self) -> Grammar:
        prefixes = field(self.frame, self.parser, "prefix_chars")
        return Grammar(
            tuple(action.option for action in self.actions),
            prefixes if type(prefixes) is str else "-",
            field(self.frame, self.parser, "allow_abbrev") is not False and not self.is_open,
        )

    def _has(self, name: str, own: bool = False) -> bool:
        if own:
            return name in self.namespace.cells
        return attributes.probe(self.frame, self.namespace, name) is not MISSING

    def _store(self, name: str, value: Value) -> None:
        if name != SUPPRESS:
            attributes.store(self.frame, self.namespace, name, value)

    def _field(self, action: Action, name: str) -> Value:
        return field(self.frame, action.instance, name)

    def _set_defaults(self) -> None:
        for action in self.actions:
            default = self._field(action, "default")
            if default != SUPPRESS and action.dest != SUPPRESS and not self._has(action.dest):
                self._store(action.dest, default)
                self.defaulted.append(action)
        table = field(self.frame, self.parser, "_defaults")
        for name, value in table.cells.items() if type(table) is DictValue else ():
            if type(name) is str and name != OPEN and not self._has(name):
                self._store(name, value)
        if type(table) is not DictValue or OPEN in table.cells:
            self.frame.run.heap.write(self.namespace.cells, OPEN, Unknown())

    def _take(self, use: Use) -> None:
        action, heap = self.actions[use.option], self.frame.run.heap
        nargs, default = action.option.nargs, self._field(action, "default")
        if use.flag or use.words:
            self.seen[action.instance] = action
        if use.words is None:
            value = self._field(action, "const") if use.flag else default
            if type(value) is str and value != SUPPRESS:
                value = self._checked(action, self._converted(action, value))
        elif isinstance(use.words, str):
            value = self._checked(action, self._converted(action, self.words.value(use.words)))
        elif nargs == "*" and not use.flag and not use.words and default is not None:
            value = default
        else:
            items = [self._converted(action, self.words.value(text)) for text in use.words]
            for item in items[: {_PARSER: 1, _REMAINDER: 0}.get(str(nargs))]:
                self._checked(action, item)
            value = heap.new_list(tuple(items))
        if value != SUPPRESS:
            arguments = [self.parser, self.namespace, value, use.flag]
            calls.call(self.frame, action.instance, arguments, {})

    def _converted(self, action: Action, word: Value) -> Value:
        frame = self.frame
        convert = self._field(action, "type")
        if type(convert) is str:
            convert = registered(frame, self.parser, "type", convert)
        if convert is None or isinstance(word, Many):
            return word
        if type(word) is not str:
            return Unknown(action.dest, loss=getattr(word, "loss", None))
        frame.run.verdicts.handlers.append((frame, frozenset({"ValueError"})))
        try:
            if type(convert) is ClassValue and convert in _NUMBERS:
                return _NUMBERS[convert](word)
            return calls.call(frame, convert, [word], {})
        except (ValueError, RaisedError) as error:
            raise RefusalError(f"argument {action.name}: invalid value: {word!r}") from error
        finally:
            frame.run.verdicts.handlers.pop()

    def _checked(self, action: Action, value: Value) -> Value:
        choices = self._field(action, "choices")
        if type(choices) is range and type(value) in (str, float):
            choices = tuple(choices) if len(choices) < MAX_ITEMS else None
        is_plain = choices is not None and type(value) in (str, int, float)
        if is_plain and comparisons.contains(self.frame, choices, value) is False:
            raise RefusalError(f"argument {action.name}: invalid choice: {value!r}")
        return value

    def _finish_defaults(self) -> None:
        """A default that is a string is converted, and each is noted as given where it is set."""
        for action in self.actions:
            default = self._field(action, "default")
            now = settle(self.frame.run, self.namespace.cells.get(action.dest, MISSING))
            is_left = now is default or (type(now) is str and now == default)
            if action.instance in self.seen or not is_left:
                continue
            if type(default) is str and action.option.flags:
                default = self._converted(action, default)
            place = self._field(action, DEFAULT_PLACE)
            if type(place) is Place and action in self.defaulted:
                default = self._given(
                    default, max(action.option.flags or [action.dest], key=len), place
                )
            if default is not now:
                self._store(action.dest, default)

    def _given(self, value: Value, name: str, place: Place) -> Value:
        if type(value) is tuple:
            return tuple(given(self.frame, item, name, place) for item in value)
        if type(value) is ListValue and not value.is_iterator:
            return self.frame.run.heap.new_list(self._given(value.items, name, place))
        return given(self.frame, value, name, place)

    def _set_rank(self) -> None:
        command = self.frame.run.command
        for action in self.actions if command and command.passes_rank else ():
            if {"--local-rank", "--local_rank"}.intersection(action.option.flags):
                self.seen[action.instance] = action
                self._store(action.dest, self._converted(action, "0"))

    def _missing(self) -> list[Action]:
        """The actions of which the words must name all or some. Two that clash are refused."""
        is_bare = self.frame.run.command is None
        missing = [
            action
            for action in self.actions
            if action.instance not in self.seen
            and (
                self._field(action, "required") is True
                or (is_bare and action.option.nargs == _PARSER)
            )
        ]
        for group in listed(self.frame, self.parser, "_mutually_exclusive_groups"):
            members = listed(self.frame, group, "_group_actions")
            named = [action.name for each, action in self.seen.items() if each in members]
            if len(named) > 1:
                raise RefusalError(f"argument {named[1]}: not allowed with argument {named[0]}")
            if not named and field(self.frame, group, "required") is True:
                missing += [action for action in self.actions if action.instance in members]
        return missing

    def _is_fixed(self, action: Action, loose: int) -> bool:
        """Whether an option comes after every unknown word, and overrides what those may say."""
        stores = action.instance.cls.name.startswith("_Store")
        return stores and self.words.has_after(loose, action.option.flags)

    def _forget(self, actions: list[Action], is_free: bool = False) -> None:
        for action in actions:
            if action.option.nargs == _PARSER:
                self.frame.run.heap.write(self.namespace.cells, OPEN, Unknown())
            if action.instance.cls.name != "_HelpAction":
                detail = f"the command does not fix {action.name}"
                if self.frame.run.command is None:
                    detail = f"no command gives {action.name}"
                loss = loss_here(self.frame, Cause.UNKNOWN_OPTION, detail)
                self._store(action.dest, Unknown(action.dest, is_free, loss))

    def _leave_to_user(self, missing: list[Action]) -> None:
        """The script cannot run bare, so its other options may not keep their defaults."""
        self._forget(missing, is_free=True)
        others = [a for a in self.actions if a not in missing and a.instance not in self.seen]
        has_defaults = any(action in self.defaulted for action in others)
        if has_defaults and not self.frame.run.assume(DEFAULTS_BESIDE_REQUIRED):
            self._forget(others)

    def _allow_for_unknown_options(self, extras: list[str]) -> None:
        """A leftover may be short for a known flag, and its value may have gone to a positional."""
        self.frame.run.heap.write(self.namespace.cells, OPEN, Unknown())
        starts = tuple(text.partition("=")[0] for text in extras)
        for action in self.actions if extras else ():
            flags = action.option.flags
            is_shortened = any(flag.startswith(starts) for flag in flags)
            if not flags or (is_shortened and action.instance not in self.seen):
                self._forget([action])
