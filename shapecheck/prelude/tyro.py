"""`tyro.cli`, for dataclasses and functions. Subcommands and `tyro.conf` are not followed."""

from typing import Any

import _shapecheck
from _options import ABSENT, default_of, from_text, is_absent, is_none, new_parser, not_known

_SEQUENCES = ("list", "tuple", "sequence")
_SCALARS = ("int", "float", "str", "path", "bool", "literal", "enum")


def cli(
    f: Any,
    *,
    args: Any = None,
    default: Any = None,
    return_unknown_args: bool = False,
    config: Any = None,
    **presentation: Any,
) -> Any:
    if _shapecheck.parameters(f) is None:
        _shapecheck.call_later(f)
        return not_known()
    parser = new_parser()
    group = _Group(parser, f, ABSENT if is_none(default) else default, "")
    words = _shapecheck.command_words(args)
    if words is None or (words and (group.is_unusual or config)):
        return f(**not_known()) if not isinstance(f, type) else not_known()
    words = [_hyphenated(word) for word in words]
    if return_unknown_args:
        return group.build(parser.parse_known_args(words)[0]), _shapecheck.unknown()
    return group.build(parser.parse_args(words))


def _hyphenated(word: Any) -> Any:
    if not _shapecheck.is_known(word) or not word.startswith("--"):
        return word
    flag, equals, value = word.partition("=")
    return flag.replace("_", "-") + equals + value


class _Group:
    """The options of one dataclass or function. `base` is an instance that holds the defaults."""

    def __init__(self, parser: Any, target: Any, base: Any, prefix: str) -> None:
        self.target, self.prefix, self.is_unusual = target, prefix, False
        self.members: list[Any] = []
        for each in _shapecheck.parameters(target):
            hint, name = each.hint, each.name
            if not is_absent(base):
                default = getattr(base, name)
            else:
                default = ABSENT if each.is_required else default_of(each)
            if hint.kind == "record" and not hint.is_optional and _is_nested(hint, default):
                kind = hint.detail if is_absent(default) else type(default)
                inner = _Group(parser, kind, default, f"{prefix}{name}.")
                self.is_unusual = self.is_unusual or inner.is_unusual
                self.members.append((each, inner, default))
            elif "*" not in each.kind:
                _add_option(parser, prefix, each, default)
                self.members.append((each, None, default))
            is_plain = hint.kind in (*_SCALARS, *_SEQUENCES) or self.members[-1][1] is not None
            if each.marks or not is_plain or each.kind not in ("positional", "keyword"):
                self.is_unusual = self.is_unusual or hint.kind != "any" or bool(each.marks)

    def build(self, parsed: Any) -> Any:
        values = {}
        for each, inner, default in self.members:
            if inner is not None:
                values[each.name] = inner.build(parsed)
            else:
                value = getattr(parsed, self.prefix + each.name)
                values[each.name] = default if is_absent(value) else _whole(each.hint, value)
        return self.target(**values)


def _is_nested(hint: Any, default: Any) -> Any:
    is_known = _shapecheck.is_known(default) and default is not None
    return is_known and _shapecheck.parameters(hint.detail) is not None


def _add_option(parser: Any, prefix: str, parameter: Any, default: Any) -> None:
    hint, dest = parameter.hint, prefix + parameter.name
    flag = "--" + dest.replace("_", "-")
    common = {"dest": dest, "default": ABSENT, "required": is_absent(default)}
    is_switch = hint.kind == "bool" and not (hint.is_optional or is_absent(default))
    if is_switch and not is_none(default):
        negated = f"--{prefix}no-{parameter.name}".replace("_", "-")
        parser.add_argument(flag, action="store_true", **common)
        parser.add_argument(negated, action="store_false", **common)
    elif hint.kind in _SCALARS:
        takes_none = hint.is_optional or is_none(default)
        parser.add_argument(flag, type=lambda text: _value(hint, text, takes_none), **common)
    else:
        parser.add_argument(flag, nargs="*", **common)


def _value(hint: Any, text: Any, takes_none: Any) -> Any:
    if takes_none and _shapecheck.is_known(text) and text == "None":
        return None
    return from_text(hint, text, by_name=True)


def _whole(hint: Any, value: Any) -> Any:
    if hint.kind in _SCALARS or not _shapecheck.is_known(value):
        return value
    if hint.is_optional and _shapecheck.is_known(value == ["None"]) and value == ["None"]:
        return None
    if hint.kind not in _SEQUENCES or not hint.parts:
        return not_known("the type of an option is not followed")
    is_fixed = hint.kind == "tuple" and hint.parts[-1].kind != "rest"
    parts = hint.parts if is_fixed else [hint.parts[0] for _ in value]
    if any(part.kind not in _SCALARS for part in hint.parts if part.kind != "rest"):
        return not_known("the type of an option is not followed")
    if len(parts) != len(value):
        _shapecheck.refuse(f"an option takes {len(parts)} values")
    items = [_value(part, text, part.is_optional) for part, text in zip(parts, value, strict=True)]
    return tuple(items) if hint.kind == "tuple" else items
