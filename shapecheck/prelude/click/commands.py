import sys
from typing import Any

import _shapecheck
from _options import is_none, new_parser, not_known


class _Running:
    context: Any = None


def get_current_context(silent: bool = False) -> Any:
    return _shapecheck.unknown() if is_none(_Running.context) else _Running.context


class Context:
    def __init__(self, command: Any, parent: Any = None, **settings: Any) -> None:
        settings = {**command.context_settings, **settings}
        self.command, self.parent = command, parent
        self.obj = settings.get("obj", parent and parent.obj)
        self.params: Any = {}
        self.invoked_subcommand = None
        self._takes_extras = settings.get("ignore_unknown_options") or settings.get(
            "allow_extra_args"
        )
        self._has_other_defaults = (
            "default_map" in settings
            or "auto_envvar_prefix" in settings
            or bool(parent and parent._has_other_defaults)
        )

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("click.Context")

    @property
    def default_map(self) -> Any:
        self._has_other_defaults = True
        return _shapecheck.unknown()

    @default_map.setter
    def default_map(self, defaults: Any) -> None:
        self._has_other_defaults = True

    def ensure_object(self, object_type: Any) -> Any:
        if is_none(self.obj):
            self.obj = object_type()
        return self.obj

    def invoke(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(callback, Command):
            return callback._call({**not_known(), **kwargs})
        return callback(*args, **kwargs)

    forward = invoke

    def fail(self, message: str) -> None:
        _shapecheck.refuse(message)

    def exit(self, code: int = 0) -> None:
        sys.exit(code)

    abort = exit


class Command:
    def __init__(
        self,
        name: Any = None,
        context_settings: Any = None,
        callback: Any = None,
        params: Any = None,
        **attrs: Any,
    ) -> None:
        self.name, self.callback, self.params = name, callback, list(params or ())
        self.context_settings, self._attrs = context_settings or {}, attrs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.main(*args, **kwargs)

    def main(
        self, args: Any = None, prog_name: Any = None, standalone_mode: bool = True, **extra: Any
    ) -> Any:
        result = self._run(args, Context(self, **extra))
        if standalone_mode:
            sys.exit(0)
        return result

    def _run(self, words: Any, ctx: Any) -> Any:
        self._parse(self._parser(), words, ctx)
        return self._call(ctx.params)

    def _parser(self) -> Any:
        parser = new_parser()
        for parameter in self.params:
            parameter.add_to(parser)
        return parser

    def _parse(self, parser: Any, words: Any, ctx: Any, is_mixed: bool = True) -> Any:
        _Running.context = ctx
        parse = parser.parse_known_intermixed_args if is_mixed else parser.parse_known_args
        parsed, ctx.args = parse(words)
        if not ctx._takes_extras:
            _shapecheck.refuse_extras(parser, ctx.args)
        for each in sorted(self.params, key=lambda each: is_none(each.callback)):
            value = each.value_from(getattr(parsed, each.name), ctx)
            if each.expose_value and not (is_none(value) and each.name in ctx.params):
                ctx.params[each.name] = value
        if "cls" in self._attrs:  # it may parse in a way of its own
            ctx.params = {name: not_known() for name in ctx.params}
        return parsed

    def _call(self, values: Any) -> Any:
        if is_none(self.callback):
            return None
        first: Any = getattr(self.callback, "_click_first", None)
        is_passed = _shapecheck.is_known(first) and first is not None
        return self.callback(*([first()] if is_passed else []), **values)


class Group(Command):
    def __init__(self, name: Any = None, commands: Any = None, **attrs: Any) -> None:
        super().__init__(name, **attrs)
        listed = commands or {}
        self.commands = listed if isinstance(listed, dict) else {each.name: each for each in listed}

    def add_command(self, cmd: Any, name: Any = None) -> None:
        self.commands[name or cmd.name] = cmd

    def command(self, name: Any = None, **attrs: Any) -> Any:
        return _decorator(Command, name, attrs, self)

    def group(self, name: Any = None, **attrs: Any) -> Any:
        return _decorator(Group, name, attrs, self)

    def _run(self, words: Any, ctx: Any) -> Any:
        parser = self._parser()
        parser.add_argument("_rest", nargs="...")
        rest = self._parse(parser, words, ctx, is_mixed=False)._rest
        if _shapecheck.is_known(rest) and not rest and self._attrs.get("invoke_without_command"):
            return self._call(ctx.params)
        if not (_shapecheck.is_known(rest) and rest and _shapecheck.is_known(rest[0])):
            _shapecheck.stop("unknown-option", "no command says which subcommand runs")
        if self._attrs.get("chain") or "cls" in self._attrs:
            _shapecheck.stop("unfollowed-call", "the group picks its commands in a way of its own")
        if rest[0] not in self.commands:
            _shapecheck.refuse(f"no such command: {rest[0]}")
        ctx.invoked_subcommand, chosen = rest[0], self.commands[rest[0]]
        self._call(ctx.params)
        return chosen._run(rest[1:], Context(chosen, ctx))


def _decorator(kind: Any, name: Any, attrs: Any, parent: Any = None) -> Any:
    def decorate(function: Any) -> Any:
        if not _shapecheck.is_known(function):
            return function
        params = [*attrs.pop("params", ()), *getattr(function, "_click_params", ())]
        spelt = function.__name__.lower().replace("_", "-")
        made = kind(given or spelt, callback=function, params=params, **attrs)
        if parent is not None:
            parent.add_command(made)
            start, _, end = spelt.rpartition("-")
            if given is None and end in ("command", "cmd", "group", "grp"):  # since click 8.2
                parent.add_command(made, start)
        return made

    given = None if callable(name) else name
    return decorate(name) if callable(name) else decorate


def command(name: Any = None, **attrs: Any) -> Any:
    return _decorator(Command, name, attrs)


def group(name: Any = None, **attrs: Any) -> Any:
    return _decorator(Group, name, attrs)
