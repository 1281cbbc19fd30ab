"""configparser."""

from typing import Any

import _shapecheck

_ABSENT = object()
_TRUTHS = ("1", "yes", "true", "on")


class BasicInterpolation:
    mark = "%"


class ExtendedInterpolation:
    mark = "$"


class SectionProxy:
    def __init__(self, parser: Any, name: Any) -> None:
        self.parser = parser
        self.name = name

    def __getitem__(self, key: Any) -> Any:
        return self.parser.get(self.name, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.parser.set(self.name, key, value)

    def __contains__(self, key: Any) -> Any:
        return self.parser.has_option(self.name, key)

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return self.parser.options(self.name)

    def items(self) -> Any:
        return [(key, self[key]) for key in self]

    def get(self, option: Any, fallback: Any = None) -> Any:
        return self.parser.get(self.name, option, fallback=fallback)

    def getint(self, option: Any, fallback: Any = None) -> Any:
        return self.parser.getint(self.name, option, fallback=fallback)

    def getfloat(self, option: Any, fallback: Any = None) -> Any:
        return self.parser.getfloat(self.name, option, fallback=fallback)

    def getboolean(self, option: Any, fallback: Any = None) -> Any:
        return self.parser.getboolean(self.name, option, fallback=fallback)


class RawConfigParser:
    _usual_interpolation: Any = None

    def __init__(
        self,
        defaults: Any = None,
        *,
        inline_comment_prefixes: Any = None,
        interpolation: Any = _ABSENT,
        allow_no_value: bool = False,
        strict: bool = True,
        **options: Any,
    ) -> None:
        self._sections: Any = {"DEFAULT": {}}
        self._comments = inline_comment_prefixes
        self._style = self._usual_interpolation if interpolation is _ABSENT else interpolation
        self._is_followed = not options
        self.read_dict({"DEFAULT": defaults or {}})

    def optionxform(self, optionstr: Any) -> Any:
        return optionstr.lower()

    def read(self, filenames: Any, encoding: Any = None) -> Any:
        is_list = _shapecheck.is_known(filenames) and isinstance(filenames, list | tuple)
        for name in filenames if is_list else [filenames]:
            self.read_dict(_shapecheck.ini_sections(name, True, self._comments))
        return _shapecheck.unknown()

    def read_file(self, f: Any, source: Any = None) -> None:
        self.read_dict(_shapecheck.ini_sections(f, False, self._comments))

    read_string = readfp = read_file

    def read_dict(self, dictionary: Any) -> None:
        if not (self._is_followed and _shapecheck.is_known(dictionary)):
            self._sections = _shapecheck.unknown() if not self._is_followed else dictionary
            return
        for name, entries in dictionary.items():
            self.add_section(name)
            for key, value in entries.items():
                self.set(name, key, value if value is None else str(value))

    def add_section(self, section: Any) -> None:
        self._sections.setdefault(section, {})

    def set(self, section: Any, option: Any, value: Any = None) -> None:
        self._sections[section][self.optionxform(option)] = value

    def sections(self) -> Any:
        return [name for name in self._sections if name != "DEFAULT"]

    def options(self, section: Any) -> Any:
        return list({**self._sections[section], **self._sections["DEFAULT"]})

    def has_section(self, section: Any) -> Any:
        return section != "DEFAULT" and section in self._sections

    def has_option(self, section: Any, option: Any) -> Any:
        return section in self._sections and self.optionxform(option) in self.options(section)

    def get(self, section: Any, option: Any, *, raw: bool = False, fallback: Any = _ABSENT) -> Any:
        if not _shapecheck.is_known(self._sections):
            return self._sections[section][option]
        if not self.has_option(section, option):
            return _shapecheck.unknown() if fallback is _ABSENT else fallback
        key = self.optionxform(option)
        value = {**self._sections["DEFAULT"], **self._sections[section]}[key]
        if raw or self._style is None or not _shapecheck.is_known(value):
            return value
        if value is None or self._style.mark not in value:
            return value
        return _shapecheck.ini_value(self._sections, section, key, self._style.mark)

    def _converted(self, convert: Any, section: Any, option: Any, fallback: Any) -> Any:
        if fallback is not _ABSENT and not self.has_option(section, option):
            return fallback
        return convert(self.get(section, option))

    def getint(self, section: Any, option: Any, *, fallback: Any = _ABSENT) -> Any:
        return self._converted(int, section, option, fallback)

    def getfloat(self, section: Any, option: Any, *, fallback: Any = _ABSENT) -> Any:
        return self._converted(float, section, option, fallback)

    def getboolean(self, section: Any, option: Any, *, fallback: Any = _ABSENT) -> Any:
        return self._converted(lambda text: text.lower() in _TRUTHS, section, option, fallback)

    def items(self, section: Any = _ABSENT) -> Any:
        if section is _ABSENT:
            return [(name, self[name]) for name in self]
        keys = {**self._sections["DEFAULT"], **self._sections[section]}
        return [(key, self.get(section, key)) for key in keys]

    def write(self, fp: Any) -> None:
        pass

    def __getitem__(self, name: Any) -> Any:
        return SectionProxy(self, name)

    def __setitem__(self, name: Any, entries: Any) -> None:
        self._sections[name] = {}
        self.read_dict({name: entries})

    def __contains__(self, name: Any) -> Any:
        return name in self._sections

    def __iter__(self) -> Any:
        return iter(self._sections)

    def __getattr__(self, name: str) -> Any:
        _shapecheck.forget(self)  # a method that is not followed may remove entries
        return _shapecheck.unknown()


class ConfigParser(RawConfigParser):
    _usual_interpolation = BasicInterpolation()


SafeConfigParser = ConfigParser
