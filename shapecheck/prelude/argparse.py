"""argparse. Adding an option and parsing are native, as a script may have hundreds of options."""

from typing import Any

import _shapecheck

SUPPRESS = "==SUPPRESS=="
OPTIONAL = "?"
ZERO_OR_MORE = "*"
ONE_OR_MORE = "+"
PARSER = "A..."
REMAINDER = "..."


class ArgumentError(Exception):
    pass


class ArgumentTypeError(Exception):
    pass


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        self.__dict__.update(kwargs)

    def __contains__(self, key: str) -> bool:
        return key in self.__dict__

    def _get_kwargs(self) -> list[tuple[str, Any]]:
        return list(self.__dict__.items())


class FileType:
    def __init__(self, mode: str = "r", *args: Any, **kwargs: Any) -> None:
        self._mode = mode

    def __call__(self, string: str) -> Any:
        return open(string, self._mode)  # noqa: PTH123


class Action:
    def __init__(
        self,
        option_strings: Any,
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs = option_strings, dest, nargs
        self.const, self.default, self.type, self.choices = const, default, type, choices
        self.required, self.help, self.metavar = required, help, metavar


class _UnknownAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _shapecheck.forget(namespace)


class _StoreAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


class _StoreConstAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, _shapecheck.from_flag(self.const, option_string))


class _StoreTrueAction(_StoreConstAction):
    pass


class _StoreFalseAction(_StoreConstAction):
    pass


class BooleanOptionalAction(Action):
    def __init__(self, option_strings: Any, dest: str, **options: Any) -> None:
        negated = [f"--no-{flag[2:]}" for flag in option_strings if flag.startswith("--")]
        super().__init__([*option_strings, *negated], dest, nargs=0, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        is_on = not option_string.startswith("--no-")
        setattr(namespace, self.dest, _shapecheck.from_flag(is_on, option_string))


class _AppendAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(vars(namespace).get(self.dest) or ()), values])


class _AppendConstAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(vars(namespace).get(self.dest) or ()), self.const])


class _ExtendAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(vars(namespace).get(self.dest) or ()), *values])


class _CountAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (vars(namespace).get(self.dest) or 0) + 1)


class _HelpAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.error(f"{option_string} only prints a text")


class _VersionAction(_HelpAction):
    pass


class _SubParsersAction(Action):
    _parser_class: Any

    def add_parser(self, name: str, aliases: Any = (), help: Any = None, **options: Any) -> Any:
        parser = self._parser_class(**options)
        for each in (name, *aliases):
            self.choices[each] = parser
        return parser

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if not _shapecheck.is_known(values[0]):
            _shapecheck.forget(namespace)
            return
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, values[0])
        inner, extras = self.choices[values[0]].parse_known_args(values[1:], None)
        vars(namespace).update(vars(inner))
        namespace._unrecognized_args = extras


class _ActionsContainer:
    _actions: list[Any]
    _defaults: dict[str, Any]
    _mutually_exclusive_groups: list[Any]
    _registries: dict[Any, Any]
    prefix_chars: str
    argument_default: Any
    conflict_handler: str

    add_argument = _shapecheck.add_argument
    set_defaults = _shapecheck.set_defaults

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        self._registries[registry_name, value] = object

    def get_default(self, dest: str) -> Any:
        for action in self._actions:
            if action.dest == dest and action.default is not None:
                return action.default
        return self._defaults.get(dest)

    def add_argument_group(self, title: Any = None, description: Any = None, **options: Any) -> Any:
        return _ArgumentGroup(self, title, **options)

    def add_mutually_exclusive_group(self, required: bool = False) -> Any:
        group = _ArgumentGroup(self)
        group.required = required
        self._mutually_exclusive_groups.append(group)
        return group

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


class _ArgumentGroup(_ActionsContainer):
    def __init__(self, container: Any, title: Any = None, **options: Any) -> None:
        self.title, self.required = title, False
        self._group_actions: list[Any] = []
        self._actions, self._defaults = container._actions, container._defaults
        self._registries, self.prefix_chars = container._registries, container.prefix_chars
        self._mutually_exclusive_groups = container._mutually_exclusive_groups
        self.conflict_handler = container.conflict_handler
        self.argument_default = options.get("argument_default", container.argument_default)


class ArgumentParser(_ActionsContainer):
    def __init__(
        self,
        prog: Any = None,
        usage: Any = None,
        description: Any = None,
        epilog: Any = None,
        parents: Any = (),
        formatter_class: Any = None,
        prefix_chars: str = "-",
        fromfile_prefix_chars: Any = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
        **presentation: Any,
    ) -> None:
        self._actions, self._defaults, self._registries = [], {}, {}
        self._mutually_exclusive_groups, self._group_actions = [], None
        self.prefix_chars, self.fromfile_prefix_chars = prefix_chars, fromfile_prefix_chars
        self.argument_default, self.conflict_handler = argument_default, conflict_handler
        self.allow_abbrev = allow_abbrev
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            self.add_argument(f"{dash}h", f"{dash}{dash}help", action="help", default=SUPPRESS)
        for parent in parents:
            self._actions.extend(parent._actions)
            self._mutually_exclusive_groups.extend(parent._mutually_exclusive_groups)
            self._defaults.update(parent._defaults)

    def add_subparsers(
        self, dest: str = SUPPRESS, required: bool = False, parser_class: Any = None, **texts: Any
    ) -> Any:
        action = _SubParsersAction([], dest, PARSER, choices={}, required=required)
        action._parser_class = parser_class or type(self)
        self._actions.append(action)
        return action

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return _shapecheck.parse_arguments(self, args, namespace, False)

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return _shapecheck.parse_arguments(self, args, namespace, True)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, extras = self.parse_known_args(args, namespace)
        _shapecheck.refuse_extras(self, extras)
        return parsed

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, extras = self.parse_known_intermixed_args(args, namespace)
        _shapecheck.refuse_extras(self, extras)
        return parsed

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return [arg_line]

    def error(self, message: str) -> None:
        _shapecheck.refuse(message)

    def exit(self, status: int = 0, message: Any = None) -> None:
        _shapecheck.refuse(message)
