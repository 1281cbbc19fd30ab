"""Modules that are not read may define more flags, so no flag is refused as unknown."""

from pathlib import Path
from typing import Any

import _shapecheck
from _options import among, cast, is_none, not_known, truth


class _Flag:
    def __init__(self, name: str, default: Any, parse: Any, options: Any) -> None:
        self.name, self.parse = name, parse
        self.default = _shapecheck.given_here(default, f"--{name}")
        self.is_multiple, self.is_required = options.get("multiple"), options.get("required")
        self.present = 0

    @property
    def value(self) -> Any:
        return getattr(FLAGS, self.name)

    @value.setter
    def value(self, value: Any) -> None:
        setattr(FLAGS, self.name, value)

    def parsed_default(self) -> Any:
        default = self.default
        if not _shapecheck.is_known(default) or default is None:
            return default
        if self.is_multiple:
            items = default if isinstance(default, list | tuple) else [default]
            return [self.parse(item) for item in items]
        return self.parse(default)

    def take(self, word: Any, earlier: Any) -> Any:
        try:
            value = cast(self.parse, word) if _shapecheck.is_known(word) else word
        except ValueError:
            _shapecheck.refuse(f"invalid value for --{self.name}")
        self.present += 1
        return [*earlier, value] if self.is_multiple else value


class FlagValues:
    def __init__(self) -> None:
        self._flags: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return not_known(f"the flag --{name} is not known here")

    def __getitem__(self, name: str) -> Any:
        return self._flags.get(name, _shapecheck.unknown())

    def set_default(self, name: str, value: Any) -> None:
        self[name].default = value
        if name in self.__dict__:
            setattr(self, name, _shapecheck.unknown())

    def __call__(self, argv: Any, known_only: bool = False) -> Any:
        pairs = _shapecheck.flags_and_values(argv[1:])
        if pairs is not None and any(flag == "--flagfile" for flag, _ in pairs):
            argv = [argv[0], *_with_flag_files(argv[1:])]
            pairs = _shapecheck.flags_and_values(argv[1:])
        if pairs is None or any(flag == "--flagfile" for flag, _ in pairs):
            return _shapecheck.unknown()
        words = _shapecheck.command_words(argv[1:])
        values: dict[str, Any] = {}
        rest = [argv[0]]
        for spelt, word in pairs:
            name = spelt and spelt.lstrip("-")
            is_negated = name and name not in self._flags and name.startswith("no")
            flag = self._flags.get(name[2:] if is_negated else name)
            if flag is not None and flag.parse is _boolean and spelt in words:
                values[flag.name] = _shapecheck.from_flag(flag.take(not is_negated, ()), spelt)
                rest += [] if is_none(word) else [word]
            elif flag is not None and not is_negated:
                values[flag.name] = flag.take(word, values.get(flag.name, ()))
            elif spelt is None:
                rest.append(word)
        self._settle(values)
        return rest

    def _settle(self, values: Any) -> None:
        left = [
            each for name, each in self._flags.items() if name == each.name and name not in values
        ]
        missing = [f"--{each.name}" for each in left if each.is_required and is_none(each.default)]
        if missing and _shapecheck.has_command():
            _shapecheck.refuse(f"these are required: {', '.join(missing)}")
        keeps_defaults = not missing or _shapecheck.assume("defaults-beside-required")
        for each in left:
            if keeps_defaults and f"--{each.name}" not in missing:
                values[each.name] = self.__dict__.get(each.name, each.parsed_default())
        self.__dict__.update(values)


FLAGS = FlagValues()


def _with_flag_files(words: Any) -> Any:
    expanded: list[Any] = []
    is_path = False
    for word in _shapecheck.command_words(words):
        if not _shapecheck.is_known(word):
            if is_path:
                return _shapecheck.unknown_like(word)
            expanded.append(word)
            continue
        if is_path or word.startswith("--flagfile="):
            text = Path(word.removeprefix("--flagfile=")).read_text()
            lines = [line.strip() for line in text.splitlines()]
            expanded += [line for line in lines if line and not line.startswith(("#", "//"))]
        elif word != "--flagfile":
            expanded.append(word)
        is_path = word == "--flagfile"
    return expanded


def _definer(parse: Any, **fixed: Any) -> Any:
    def define(name: str, default: Any, *args: Any, **options: Any) -> Any:
        return _define(name, default, parse, {**options, **fixed})

    return define


def _define(name: str, default: Any, parse: Any, options: Any) -> Any:
    flag = FLAGS._flags[name] = _Flag(name, default, parse, options)
    if "short_name" in options:
        FLAGS._flags[options["short_name"]] = flag
    return flag


def _boolean(value: Any) -> Any:
    return truth(value) if isinstance(value, str) else bool(value)


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")] if value else []
    return value


DEFINE_string = _definer(lambda value: value)
DEFINE_integer = _definer(int)
DEFINE_float = _definer(float)
DEFINE_bool = DEFINE_boolean = _definer(_boolean)
DEFINE_list = _definer(_listed)
DEFINE_multi_string = _definer(str, multiple=True)
DEFINE_multi_integer = _definer(int, multiple=True)
DEFINE_multi_float = _definer(float, multiple=True)


def DEFINE_enum(name: str, default: Any, enum_values: Any, *args: Any, **options: Any) -> Any:
    return _define(name, default, lambda value: among(value, enum_values), options)


def DEFINE_alias(name: str, original_name: str, *args: Any, **options: Any) -> None:
    FLAGS._flags[name] = FLAGS[original_name]


def mark_flag_as_required(flag_name: Any, *args: Any) -> None:
    (FLAGS[flag_name] if isinstance(flag_name, str) else flag_name).is_required = True


def mark_flags_as_required(flag_names: Any, *args: Any) -> None:
    for name in flag_names:
        mark_flag_as_required(name)


def set_default(flag_holder: Any, value: Any) -> None:
    FLAGS.set_default(flag_holder.name, value)
