"""argparse. A script is checked as it runs with no options, and its findings say so."""

from typing import Any

import _shapecheck

SUPPRESS = "==SUPPRESS=="


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        self.__dict__.update(kwargs)

    def __contains__(self, key: str) -> bool:
        return key in self.__dict__


class _Action:
    def __init__(self, defaults: dict[str, Any], dest: str) -> None:
        self.__dict__.update(_defaults=defaults, dest=dest)

    def __setattr__(self, name: str, value: Any) -> None:
        self._defaults[self.dest] = _shapecheck.unknown()

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


class BooleanOptionalAction:
    pass


class ArgumentParser:
    def __init__(self, *args: Any, parents: Any = (), **kwargs: Any) -> None:
        self._defaults: dict[str, Any] = {}
        self._first_names: dict[str, str] = {}  # of several options for one name, the first counts
        for parent in parents:
            self._first_names.update(parent._first_names)
            self._defaults.update(parent._defaults)

    def add_argument(self, *names: str, **options: Any) -> Any:
        long = [name for name in names if name.startswith("--")] or names
        dest = options.get("dest") or long[0].lstrip("-").replace("-", "_")
        action = options.get("action")
        unset = action == "store_false" if action in ("store_true", "store_false") else None
        value = options.get("default", self._defaults.get(dest, unset))
        if _shapecheck.is_known(value) and value is SUPPRESS:
            return _shapecheck.unknown()
        if isinstance(value, str) and "type" in options:
            value = options["type"](value)
        is_required = options.get("required") or not names[0].startswith("-")
        is_plain = action is BooleanOptionalAction or isinstance(action, (str, type(None)))
        if not is_plain:
            value = _shapecheck.unknown()
        elif is_required:
            value = _shapecheck.from_user(dest)
        if self._first_names.setdefault(dest, long[0]) == long[0]:
            self._defaults[dest] = value
        return _Action(self._defaults, dest)

    def set_defaults(self, **kwargs: Any) -> None:
        self._defaults.update(kwargs)

    def add_argument_group(self, *args: Any, **kwargs: Any) -> Any:
        return self

    add_mutually_exclusive_group = add_argument_group

    def add_subparsers(self, **kwargs: Any) -> Any:
        _shapecheck.forget(self._defaults)
        return _shapecheck.unknown()

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        is_bare = _shapecheck.is_known(args) and not args and _shapecheck.has_no_options()
        if not is_bare or namespace is not None:
            _shapecheck.forget(namespace)
            return _shapecheck.unknown()
        _shapecheck.remark("this is with the default values of the command-line options")
        return Namespace(**self._defaults)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self.parse_args(args, namespace), _shapecheck.unknown()

    def error(self, message: str) -> None:
        raise SystemExit
