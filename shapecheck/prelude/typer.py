"""Typer, which makes click's commands from signatures."""

from typing import Any

import _shapecheck
import click
from _options import ABSENT, decorated, from_text, is_none, not_known

Context, BadParameter, Abort = click.Context, click.BadParameter, click.Abort

_PASSED_ON = ("envvar", "prompt", "count")


class Exit(RuntimeError):
    pass


class Option:
    def __init__(self, default: Any = ..., *param_decls: str, **attrs: Any) -> None:
        self.default = (
            default if isinstance(default, str) else _shapecheck.given_here(default, "default")
        )
        self.decls, self.attrs = param_decls, attrs


class Argument(Option):
    pass


class Typer:
    def __init__(self, *, name: Any = None, callback: Any = None, **attrs: Any) -> None:
        self._name, self._callback, self._attrs = name, callback, attrs
        self._commands: dict[str, Any] = {}

    def command(self, name: Any = None, **attrs: Any) -> Any:
        def register(function: Any) -> Any:
            spelt = name or function.__name__.lower().replace("_", "-")
            self._commands[spelt] = _Command(function, {**self._settings(), **attrs})
            return decorated(function)

        return register

    def callback(self, **attrs: Any) -> Any:
        def register(function: Any) -> Any:
            self._callback, self._attrs = function, {**self._attrs, **attrs}
            return decorated(function)

        return register

    def add_typer(self, typer_instance: Any, *, name: Any = None, **attrs: Any) -> None:
        name = name or typer_instance._name
        self._commands.update({name: typer_instance} if name else typer_instance._commands)

    def _settings(self) -> Any:
        return {"context_settings": self._attrs.get("context_settings")}

    @property
    def context_settings(self) -> Any:
        return self._attrs.get("context_settings") or {}

    def _group(self) -> Any:
        params, callback = _described(self._callback)
        return click.Group(None, self._commands, callback=callback, params=params, **self._attrs)

    def _run(self, words: Any, ctx: Any) -> Any:
        return self._group()._run(words, ctx)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        commands = list(self._commands.values())
        is_alone = len(commands) == 1 and is_none(self._callback)
        is_alone = is_alone and isinstance(commands[0], _Command)
        return (commands[0] if is_alone else self._group())(*args, **kwargs)


class _Command(click.Command):
    """Its signature is read only if it is the one that runs."""

    def __init__(self, function: Any, attrs: Any) -> None:
        super().__init__(callback=function, **attrs)

    def _run(self, words: Any, ctx: Any) -> Any:
        function = self.callback
        if _shapecheck.parameters(function) is None:
            return function(**not_known())
        params, callback = _described(function)
        return click.Command(callback=callback, params=params)._run(words, ctx)


def run(function: Any) -> None:
    _Command(function, {})()


def _described(function: Any) -> Any:
    """The function's parameters as click's, and a callback that takes their values."""
    parameters = _shapecheck.parameters(function) or ()
    contexts = [each.name for each in parameters if each.hint.detail is Context]
    options = [each for each in parameters if each.name not in contexts]

    def callback(**values: Any) -> Any:
        for each in options:
            value = values[each.name]
            if each.hint.kind == "list" and _shapecheck.is_known(value):
                values[each.name] = list(value) if value or _default_of(each) is not None else None
        values.update(dict.fromkeys(contexts, click.get_current_context()))
        return function(**values)

    return [_parameter(each) for each in options], None if is_none(function) else callback


def _info(parameter: Any) -> Any:
    for each in (*parameter.marks, parameter.default):
        if _shapecheck.is_known(each) and isinstance(each, Option):
            return each
    return Argument() if parameter.is_required else Option()


def _default_of(parameter: Any) -> Any:
    info = _info(parameter)
    is_inline = _shapecheck.is_known(parameter.default) and info is parameter.default
    default = info.default if is_inline else parameter.default
    is_left_out = parameter.is_required or (_shapecheck.is_known(default) and default is ...)
    return info.attrs.get("default_factory", ABSENT) if is_left_out else default


def _parameter(parameter: Any) -> Any:
    info, hint, default = _info(parameter), parameter.hint, _default_of(parameter)
    attrs = {key: info.attrs[key] for key in _PASSED_ON if key in info.attrs}
    attrs.update(default=default, required=_shapecheck.is_known(default) and default is ABSENT)
    if any(key in info.attrs for key in ("callback", "parser", "click_type", "clamp")):
        attrs["cls"] = None  # the value is not followed
    is_switch = hint.kind == "bool" or (not parameter.is_annotated and isinstance(default, bool))
    if hint.kind == "tuple":
        attrs["type"] = [_converter(part) for part in hint.parts]
    elif parameter.is_annotated and not is_switch:
        attrs["type"] = _converter(hint.parts[0] if hint.kind == "list" and hint.parts else hint)
    if isinstance(info, Argument):
        made = click.Argument([parameter.name], nargs=-1 if hint.kind == "list" else 1, **attrs)
        made.name = parameter.name
        return made
    decls = info.decls
    if parameter.marks and info.default is not ...:  # in `Annotated` the first is a flag
        decls = (info.default, *decls)
    spelt = parameter.name.lower().replace("_", "-")
    decls = decls or [f"--{spelt}/--no-{spelt}" if is_switch else f"--{spelt}"]
    if is_switch:
        attrs["is_flag"] = True
        attrs["flag_value"] = ABSENT if any("/" in decl for decl in decls) else True
    return click.Option([parameter.name, *decls], multiple=hint.kind == "list", **attrs)


def _converter(hint: Any) -> Any:
    def convert(value: Any) -> Any:
        is_kept = not isinstance(value, str) and hint.kind not in ("int", "float", "str")
        return value if is_kept or hasattr(value, "value") else from_text(hint, value)

    return convert
