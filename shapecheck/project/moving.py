"""A cached result from a checkout at another path, as CI has them."""

# ruff: noqa: PTH118
from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from shapecheck.project.files import Kind, Sources, is_within
from shapecheck.syntax.errors import SourceError

T = TypeVar("T")


def moved(value: T, old: str, new: str) -> T:
    """The same plain data, with each path under one folder put under the other."""
    pattern = re.compile(rf"(?<![^\s`'\"(=]){re.escape(old)}(?![\w.-])")

    def rewritten(part: Any) -> Any:
        if isinstance(part, str):
            return pattern.sub(lambda _: new, part)
        if isinstance(part, dict):
            return {rewritten(key): rewritten(item) for key, item in part.items()}
        return [*map(rewritten, part)] if isinstance(part, list | tuple) else part

    return msgspec.convert(rewritten(msgspec.to_builtins(value)), type(value))


def looks_outside(
    probed: Mapping[str, Kind], old: str, new: str, installed: Iterable[str], sources: Sources
) -> bool:
    """Whether the new place may have other surroundings. `../data` is another folder there."""
    if probed.get(os.path.join(old, "__init__.py")):
        return True  # it is a package, whose name and parent count
    homes = (old, *installed)
    for path, kind in probed.items():
        if not any(is_within(path, home) for home in homes):
            with suppress(ValueError):  # it is on another drive, so its path was absolute
                beside = os.path.normpath(os.path.join(new, os.path.relpath(path, old)))
                if beside != path and (kind or sources.kind(beside)):
                    return True
    return False


def names_folder(paths: Iterable[str], folder: str, sources: Sources) -> bool:
    """Whether a file spells the folder out, and so means it wherever the file lies."""
    spellings = {folder, folder.replace("\\", "/"), folder.replace("\\", "\\\\")}
    for path in paths:
        with suppress(SourceError):
            content = sources.content(path)
            text = content if isinstance(content, str) else content.decode(errors="replace")
            if any(spelling in text for spelling in spellings):
                return True
    return False
