from typing import Any

import _shapecheck
from _options import ABSENT, decorated, is_absent, is_none, not_known

from .kinds import converted


def attach(parameter: Any) -> Any:
    def decorate(function: Any) -> Any:
        if hasattr(function, "params") and _shapecheck.is_known(function):
            function.params.append(parameter)
        else:
            function._click_params = (parameter, *getattr(function, "_click_params", ()))
        return decorated(function)

    return decorate


class Parameter:
    name: str

    def __init__(
        self,
        param_decls: Any = (),
        *,
        type: Any = None,
        default: Any = ABSENT,
        required: Any = None,
        nargs: Any = None,
        multiple: bool = False,
        callback: Any = None,
        expose_value: bool = True,
        **attrs: Any,
    ) -> None:
        self._declare(param_decls, attrs)
        self.type, self.required, self.multiple = type, required, multiple
        self.callback, self.expose_value = callback, expose_value
        self.default = _shapecheck.given_here(default, self.name)
        self.has_tuple_type = _shapecheck.is_known(type) and isinstance(type, tuple | list)
        self.nargs = len(type) if self.has_tuple_type else nargs or 1
        self.comes_from_elsewhere = bool(attrs.get("envvar") or attrs.get("prompt"))
        self.is_custom = "cls" in attrs

    def _declare(self, decls: Any, attrs: Any) -> None:
        self.name = decls[0].replace("-", "_").lower()

    def is_needed(self) -> Any:
        has_default = not (is_absent(self.default) or is_none(self.default))
        return bool(self.required) and not (has_default or self.comes_from_elsewhere)

    def value_from(self, words: Any, ctx: Any) -> Any:
        if self.is_custom:
            return not_known(f"the class of the option {self.name} is not followed")
        if is_absent(words) and (self.comes_from_elsewhere or ctx._has_other_defaults):
            return not_known(f"the command does not fix {self.name}")
        if is_absent(words):
            words = self._default()
        try:
            value = self._typed(words, ctx)
        except ValueError:
            _shapecheck.refuse(f"invalid value for {self.name}")
        return value if is_none(self.callback) else self.callback(ctx, self, value)

    def _default(self) -> Any:
        default = self.default
        if is_absent(default) or is_none(default):
            return () if self.multiple or self.nargs == -1 else None
        return default() if _shapecheck.is_known(default) and callable(default) else default

    def _typed(self, words: Any, ctx: Any) -> Any:
        if not _shapecheck.is_known(words) or words is None:
            return words
        if self.multiple:
            return tuple(self._one_use(each, ctx) for each in words)
        return self._one_use(words, ctx)

    def _one_use(self, words: Any, ctx: Any) -> Any:
        if self.nargs == 1:
            return converted(self._kind(0), words, self, ctx)
        return tuple(converted(self._kind(at), each, self, ctx) for at, each in enumerate(words))

    def _kind(self, place: Any) -> Any:
        """Without a type, that of the default is taken."""
        if not is_none(self.type):
            return self.type[place] if self.has_tuple_type else self.type
        sample = self.default
        while _shapecheck.is_known(sample) and isinstance(sample, tuple | list) and sample:
            sample = sample[0]
        if not _shapecheck.is_known(sample):
            return sample
        return type(sample) if isinstance(sample, int | float) else str


class Argument(Parameter):
    def add_to(self, parser: Any) -> None:
        if self.required is None:
            self.required = self.nargs > 0 and is_absent(self.default)
        count = {1: None, -1: "+"} if self.is_needed() else {1: "?", -1: "*"}
        parser.add_argument(self.name, nargs=count.get(self.nargs, self.nargs), default=ABSENT)


class Option(Parameter):
    def _declare(self, decls: Any, attrs: Any) -> None:
        spelt = [[part.strip() for part in decl.split("/")] for decl in decls if "-" in decl[:2]]
        self.opts = [parts[0] for parts in spelt if parts[0]]
        self.secondary_opts = [parts[1] for parts in spelt if len(parts) > 1]
        names = [decl for decl in decls if decl.isidentifier()]
        flag = ([each for each in self.opts if each.startswith("--")] or self.opts)[0]
        self.name = names[0] if names else flag.lstrip("-").replace("-", "_").lower()
        self.flag_value, self.count = attrs.get("flag_value", ABSENT), attrs.get("count", False)
        is_implied = bool(self.secondary_opts) or not is_absent(self.flag_value)
        self.is_flag = attrs.get("is_flag", is_implied)
        self.may_lack_value = not self.is_flag and is_implied

    def add_to(self, parser: Any) -> None:
        common = {"dest": self.name, "default": ABSENT, "required": self.is_needed()}
        if self.count:
            parser.add_argument(*self.opts, action="count", dest=self.name, default=0)
        elif self.is_flag:
            value = self.flag_value
            if is_absent(value):
                value = bool(self.secondary_opts) or is_absent(self.default) or not self.default
            parser.add_argument(*self.opts, action="store_const", const=value, **common)
            if self.secondary_opts:
                parser.add_argument(*self.secondary_opts, action="store_false", dest=self.name)
        elif self.may_lack_value:
            parser.add_argument(*self.opts, nargs="?", const=self.flag_value, **common)
        else:
            nargs = None if self.nargs == 1 else self.nargs
            if self.multiple:
                common.update(action="append", default=None)
            parser.add_argument(*self.opts, nargs=nargs, **common)

    def value_from(self, words: Any, ctx: Any) -> Any:
        return super().value_from(ABSENT if self.multiple and is_none(words) else words, ctx)

    def _default(self) -> Any:
        if self.is_flag and is_absent(self.flag_value) and is_absent(self.default):
            return False
        if self.is_flag and not is_absent(self.flag_value) and self.default is True:
            return self.flag_value
        return super()._default()

    def _kind(self, place: Any) -> Any:
        is_untyped = (self.is_flag or self.count) and is_none(self.type)
        return (lambda value: value) if is_untyped else super()._kind(place)
