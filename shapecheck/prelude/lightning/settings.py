"""Nested settings as jsonargparse has them, where `class_path` and `init_args` name an object."""

from pydoc import locate
from typing import Any

import _shapecheck
import torch
from _options import fill_required, from_text, is_none, not_known


def _is_table(value: Any) -> Any:
    return _shapecheck.is_known(value) and isinstance(value, dict)


def _is_text(value: Any) -> Any:
    return _shapecheck.is_known(value) and isinstance(value, str)


class Settings:
    """The level `init_args` is left out, as it may be on the command line."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {}
        self.lost: Any = None  # what any setting that is not in the table may be

    def lose(self, cause: Any) -> None:
        kept = {key: self.section(key) for key in ("model", "data")}
        self.lost = cause
        self.table = {
            key: {"class_path": part["class_path"]}
            for key, part in kept.items()
            if _is_table(part) and "class_path" in part
        }

    def merge(self, table: Any) -> None:
        _merge(self.table, table)

    def section(self, key: str) -> Any:
        section = self.table.get(key, {})
        return {"class_path": section} if _is_text(section) else section

    def value(self, dotted: str, cls: Any) -> Any:
        *path, last = [key for key in dotted.split(".") if key != "init_args"]
        table = self.table
        for key in path:
            table = table.get(key, {}) if _is_table(table) else not_known()
        if not _is_table(table):
            return not_known()
        if last in table and not _is_table(table[last]):
            return table[last]
        if "class_path" in table:
            cls = _class_named(table["class_path"])
        is_default = len(path) == 1 and last not in table and is_none(self.lost)
        for each in (_shapecheck.parameters(cls) if is_default else None) or ():
            if each.name == last and not each.is_required:
                return each.default
        return not_known(f"the setting {dotted} is not known")


def _merge(table: Any, other: Any) -> None:
    for dotted, value in other.items():
        key, _, rest = dotted.partition(".") if isinstance(dotted, str) else (dotted, "", "")
        value = {rest: value} if rest else value
        old = table.get(key)
        if key in ("init_args", "dict_kwargs") and _is_table(value):
            _merge(table, value)
        elif isinstance(key, str) and key.endswith("+"):
            table[key[:-1]] = not_known("an option appends to a list")
        elif _is_table(value):
            if not _shapecheck.is_known(old):
                continue
            if not isinstance(old, dict):
                table[key] = {"class_path": old} if isinstance(old, str) else {}
            _merge(table[key], value)
        elif _is_text(value) and _is_table(old) and "class_path" in old:
            old["class_path"] = value
        else:
            table[key] = value


def _class_named(path: Any) -> Any:
    if not _is_text(path):
        return path
    module, _, name = path.rpartition(".")
    return _shapecheck.global_of_caller(name) if module in ("", "__main__") else locate(path)


def build_named(cls: Any, table: Any, lost: Any) -> Any:
    if not _is_table(table):
        return table
    if "class_path" in table:
        cls = _class_named(table["class_path"])
    return lost if is_none(cls) else build(cls, table, lost)


def build(cls: Any, table: Any, lost: Any) -> Any:
    parameters = _shapecheck.parameters(cls)
    if not _shapecheck.is_known(cls):
        return cls()
    if parameters is None or not _is_table(table):
        return not_known(f"the parameters of {cls.__name__} are not known")
    named = {each.name: each for each in parameters if "*" not in each.kind}
    takes_any = any(each.kind == "**" for each in parameters)
    values = {}
    for key, value in table.items():
        if key in named and not named[key].is_callable:
            values[key] = _typed(named[key].hint, value, lost)
        elif key in named:
            values[key] = not_known("a setting names a function")
        elif key != "class_path" and takes_any:
            values[key] = _typed(None, value, lost)
        elif key != "class_path":
            _shapecheck.refuse(f"{cls.__name__} has no parameter {key}")
    if not is_none(lost):
        return cls(**{**(lost if takes_any else dict.fromkeys(named, lost)), **values})
    fill_required(parameters, values)
    return cls(**values)


def _typed(hint: Any, value: Any, lost: Any) -> Any:
    kind = "any" if hint is None else hint.kind
    if not _shapecheck.is_known(value) or value is None:
        return value
    if isinstance(value, list | tuple):
        item = hint.parts[0] if kind in ("list", "sequence") and hint.parts else None
        items = [_typed(item, each, lost) for each in value]
        return tuple(items) if kind == "tuple" else items
    if isinstance(value, dict):
        if "class_path" in value or kind == "record":
            return build_named(hint.detail if kind == "record" else None, value, lost)
        if kind in ("class", "other"):
            return not_known("a setting changes a default object")
        return {key: _typed(None, each, lost) for key, each in value.items()}
    if isinstance(value, str):
        return _from_text(hint, kind, value, lost)
    return float(value) if kind == "float" else str(value) if kind == "str" else value


def _from_text(hint: Any, kind: str, text: str, lost: Any) -> Any:
    if "${" in text:
        return not_known("a setting refers to another")
    if kind == "class" and issubclass(hint.detail, torch.nn.Module):
        return build_named(None, {"class_path": text}, lost)
    if kind in ("float", "path", "enum"):
        return from_text(hint, text, by_name=True)
    return text if kind in ("any", "str", "literal", "union") else not_known()
