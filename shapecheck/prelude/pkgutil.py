from collections.abc import Iterator
from typing import Any, NamedTuple

import _shapecheck


class ModuleInfo(NamedTuple):
    module_finder: Any
    name: str
    ispkg: bool


def iter_modules(path: Any = None, prefix: str = "") -> Iterator[ModuleInfo]:
    for folder in _shapecheck.several() if path is None else path:
        for name, is_package in _shapecheck.modules_in(folder):
            yield ModuleInfo(_shapecheck.unknown(), prefix + name, is_package)


def walk_packages(path: Any = None, prefix: str = "", onerror: Any = None) -> Iterator[ModuleInfo]:
    for folder in _shapecheck.several() if path is None else path:
        for info in iter_modules([folder], prefix):
            yield info
            if _shapecheck.is_known(info.name) and info.ispkg:
                __import__(info.name)
                inner = f"{folder}/{info.name[len(prefix) :]}"
                yield from walk_packages([inner], f"{info.name}.")
