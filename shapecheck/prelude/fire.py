"""`fire.Fire`. Each word picks a member, or is an argument of the function or class before it."""

from typing import Any

import _shapecheck
from _options import fill_required, is_none, not_known


def Fire(component: Any = None, command: Any = None, *others: Any, **options: Any) -> Any:
    pairs = _shapecheck.flags_and_values(command)
    if pairs is None or (None, "-") in pairs or (None, "--") in pairs:
        return _with_unknown_options(component)
    pairs = list(pairs)
    if is_none(component):
        component = _shapecheck.global_of_caller(_member_name(pairs))
    for _ in range(len(pairs) + 1):
        if not _shapecheck.is_known(component):
            break
        if callable(component) and (
            isinstance(component, type) or not _names_member(component, pairs)
        ):
            is_class = isinstance(component, type)
            component = _call(component, pairs, takes_positionals=not is_class)
            if not is_class:
                break
        name = _member_name(pairs)
        component = component[name] if isinstance(component, dict) else getattr(component, name)
    return component


def _names_member(component: Any, pairs: Any) -> Any:
    """An object that can be called may still be asked for a method."""
    is_object = _shapecheck.parameters(component) is None
    return is_object and pairs and pairs[0][0] is None and hasattr(component, pairs[0][1])


def _member_name(pairs: Any) -> Any:
    for place, (flag, value) in enumerate(pairs):
        if flag is None:
            del pairs[place]
            return value.replace("-", "_")
    return _shapecheck.stop("unknown-option", "no command says which function Fire calls")


def _with_unknown_options(function: Any) -> Any:
    is_function = not is_none(_shapecheck.parameters(function)) and not isinstance(function, type)
    if not is_function:
        _shapecheck.stop("unknown-option", "the command does not fix which function Fire calls")
    return function(**not_known())


def _call(function: Any, pairs: Any, takes_positionals: bool) -> Any:
    """Take from the pairs what the function has a parameter for. Fire objects to others later."""
    parameters = _shapecheck.parameters(function)
    if parameters is None:
        return function(**not_known())
    names = [each.name for each in parameters if "*" not in each.kind]
    kinds = [each.kind for each in parameters]
    values, left = {}, []
    for flag, text in pairs:
        name = flag and _parameter_of(flag, text is None, names, "**" in kinds)
        if not name:
            left.append((flag, text))
        elif text is None:
            values[name] = flag.lstrip("-").replace("-", "_") != f"no{name}"
            values[name] = _shapecheck.from_flag(values[name], flag)
        else:
            values[name] = _shapecheck.fire_value(text)
    pairs[:] = left
    loose = [text for flag, text in left if flag is None] if takes_positionals else []
    loose = [_shapecheck.fire_value(text) for text in loose]
    ordered = [each.name for each in parameters if each.kind.startswith("positional")]
    for name in ordered:
        if name not in values and loose:
            values[name] = loose.pop(0)
    fill_required(parameters, values)
    args = [values.pop(name) for name in ordered]
    return function(*args, *(loose if "*" in kinds else ()), **values)


def _parameter_of(flag: str, is_switch: bool, names: Any, takes_any: bool) -> Any:
    key = flag.lstrip("-").replace("-", "_")
    if key in names:
        return key
    if is_switch and key.startswith("no") and (key[2:] in names or takes_any):
        return key[2:]
    if takes_any:
        return key
    shortened = [name for name in names if name[0] == key]
    return shortened[0] if len(shortened) == 1 else None
