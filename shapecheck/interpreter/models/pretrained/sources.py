"""Lets a library's model reach into the installed library, without reading its registries."""

# Paths are strings here, as they are in the checked program.
# ruff: noqa: PTH118, PTH120
from __future__ import annotations

import ast
import os
from functools import lru_cache
from typing import BinaryIO

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.objects import attributes
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, ClassValue, DictValue, External, Instance, Value
from shapecheck.interpreter.values.table import CLASSES, native
from shapecheck.readers.errors import ReadError
from shapecheck.syntax import nodes
from shapecheck.syntax.native import parse_natively
from shapecheck.tensors.unknowns import Unknown

MAX_BYTES = 2_000_000


def _path_of(frame: Frame, dotted: Value) -> str | None:
    """Of a module without its suffix, or of a package's folder."""
    parts = dotted.split(".") if type(dotted) is str else [""]
    if not all(map(str.isidentifier, parts)):
        return None
    package = frame.run.loader.absolute(parts[0], frame.run.entry)
    return os.path.join(os.path.dirname(package.path), *parts[1:]) if package else None


def _head(stream: BinaryIO) -> bytes:
    return stream.read(MAX_BYTES)


def _content(frame: Frame, path: str | None) -> bytes:
    try:
        return frame.run.loader.data(f"{path}.py", _head) if path else b""
    except ReadError:
        return b""


@native("_shapecheck.is_installed")
def _is_installed(frame: Frame, package: Value) -> bool:
    return _path_of(frame, package) is not None


@native("_shapecheck.installed_member")
def _installed_member(frame: Frame, dotted: Value, name: Value) -> Value:
    run, path = frame.run, _path_of(frame, dotted)
    value = MISSING
    if path and type(name) is str and run.loader.kind(f"{path}.py") == "file":
        module = modules.module_for(run, run.loader.module_at(f"{path}.py"))
        value = MISSING if module is MISSING else modules.attribute_of(run, module, name)
    if value is MISSING:
        return locations.lost(frame, Cause.UNKNOWN_MODEL, f"the installed library lacks {name}")
    return value


@native("_shapecheck.installed_entry")
def _installed_entry(frame: Frame, dotted: Value, table: Value, key: Value) -> str | None:
    """From a global that is written as pairs of strings."""
    if type(table) is not str or type(key) is not str:
        return None
    return _tables(_content(frame, _path_of(frame, dotted))).get(table, {}).get(key)


@lru_cache(maxsize=4)
def _tables(content: bytes) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {}
    for statement in getattr(parse_natively(content.decode(errors="replace")), "body", ()):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call(args=[ast.List(pairs)])):
                for pair in pairs:
                    match pair:
                        case ast.Tuple([ast.Constant(str(key)), ast.Constant(str(value))]):
                            tables.setdefault(name, {})[key] = value
    return tables


@native("_shapecheck.module_defining")
def _module_defining(frame: Frame, package: Value, function: Value) -> str | None:
    """The module of an installed package that has a function of this name."""
    folder = _path_of(frame, package)
    if folder is None or type(function) is not str or not function.isidentifier():
        return None
    names = [n.removesuffix(".py") for n in frame.run.loader.listing(folder) if n.endswith(".py")]
    names.sort(key=lambda name: name[:3] != function[:3])
    wanted = f"\ndef {function}(".encode()
    found = (name for name in names if wanted in _content(frame, os.path.join(folder, name)))
    return next((f"{package}.{name}" for name in found), None)


@native("_shapecheck.declared_class")
def _declared_class(frame: Frame, cls: Value, name: Value) -> Value:
    """What `name: Class` in the body of a class or of its bases says, or None."""
    for base in cls.mro if type(cls) is ClassValue else ():
        if base.node is None or base.module is None or base.module.source.is_prelude:
            continue
        for statement in base.node.body:
            match statement:
                case nodes.Annotated(
                    target=nodes.Name(name=target), annotation=nodes.Name(name=declared)
                ) if target == name:
                    found = modules.attribute_of(frame.run, base.module, declared)
                    return found if type(found) is ClassValue else None
    return None


@native("_shapecheck.forget_fields")
def _forget_fields(frame: Frame, cls: Value) -> None:
    """The class is made a dataclass out of sight, so a `field()` is not its attribute's value."""
    for name, value in list(cls.cells.items()) if type(cls) is ClassValue else ():
        if type(value) is Instance and value.cls is CLASSES["Field"]:
            frame.run.heap.write(cls.cells, name, Unknown())


@native("_shapecheck.unread")
def _unread(frame: Frame, dotted: Value) -> Value:
    """A library's name that is neither read nor modelled."""
    return External(dotted) if type(dotted) is str else Unknown()


@native("_shapecheck.standing_for")
def _standing_for(frame: Frame, wrapper: Value, function: Value) -> Value:
    """As `functools.wraps`, so that the function's signature can still be found."""
    attributes.store(frame, wrapper, "__wrapped__", function)
    return wrapper


@native("_shapecheck.keys_starting")
def _keys_starting(frame: Frame, table: Value, prefix: Value) -> Value:
    """The keys that are a dotted prefix, or lie below it."""
    if type(table) is not DictValue or type(prefix) is not str:
        return Unknown()
    return tuple(key for key in table.cells if f"{key}.".startswith(prefix))
