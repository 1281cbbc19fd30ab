"""Tells, without LibCST, that a file cannot involve tensors and needs no analysis."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache

from shapecheck.interpreter.libraries import REPLACED, TENSOR_LIBRARIES
from shapecheck.project.search import Finder, Location
from shapecheck.syntax.errors import SourceError
from shapecheck.syntax.limits import check_limits
from shapecheck.syntax.native import parse_natively

_METHOD_CALL = re.compile(r"\.(\w+)\s*\(")
_MOST_FILES_SEARCHED = 200  # beyond this, analysing the file is the cheaper way to know

_Import = tuple[int, tuple[str, ...]]  # leading dots, and the names after them


def names_a_library(text: str | None) -> bool:
    """Also true where there is no plain text to go by."""
    return text is None or any(library in text for library in (*TENSOR_LIBRARIES, *REPLACED))


def files_without_tensors(finder: Finder) -> list[str] | None:
    """The entry file and all that it imports, if none of them has a sign of tensors."""
    text = finder.sources.texts(finder.entry).get(None)
    if text is None or names_a_library(text):
        return None
    if not _tensor_methods().isdisjoint(_METHOD_CALL.findall(text)):
        return None
    reached = [finder.entry]
    for path in reached:
        imports = _imports(finder.sources.texts(path)[None])
        if imports is None:
            return None
        for location in _locations(finder, path, imports):
            if not location.is_namespace and location.path not in reached:
                reached.append(location.path)
                text = finder.sources.texts(location.path).get(None)
                if len(reached) > _MOST_FILES_SEARCHED or names_a_library(text):
                    return None
    return reached


@cache
def _tensor_methods() -> frozenset[str]:
    from shapecheck.rules.registry import all_rules

    methods = {name.removeprefix("Tensor.") for name in all_rules() if name.startswith("Tensor.")}
    return frozenset(methods.difference(*map(dir, (str, bytes, list, dict, set, int, float))))


@lru_cache(maxsize=4 * _MOST_FILES_SEARCHED)
def _imports(text: str) -> list[_Import] | None:
    """None where the file has a fault to report, or syntax that this Python does not know."""
    try:
        check_limits(text)
    except SourceError:
        return None
    tree = parse_natively(text)
    if not isinstance(tree, ast.Module):
        return None
    imports: list[_Import] = []
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            imports += [(0, (*alias.name.split("."),)) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            imports += [(node.level, (*module, alias.name)) for alias in node.names]
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            pending += getattr(node, block, ())
    return imports


def _locations(finder: Finder, importer: str, imports: list[_Import]) -> Iterator[Location]:
    for level, names in imports:
        if level:
            location = finder.enclosing(importer, level)
        elif names[0] in sys.stdlib_module_names:
            continue
        else:
            location, names = finder.absolute(names[0], importer), names[1:]
        while location is not None:
            yield location
            location, names = finder.child(location, names[0]) if names else None, names[1:]
