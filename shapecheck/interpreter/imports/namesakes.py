"""A module of the user's own project wins over a modelled library of the same name."""

from __future__ import annotations

from shapecheck.interpreter import libraries
from shapecheck.interpreter.imports import library, search_path
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import MISSING
from shapecheck.interpreter.values.sources import SourceModule

# Python has these before it looks at any folder, or no program could start without them.
_PRELOADED = frozenset(
    (
        "__future__ _shapecheck abc builtins codecs collections encodings enum functools io "
        "itertools marshal math operator os re site stat sys time types typing"
    ).split()
)


def can_be_own(name: str) -> bool:
    return not (
        name in _PRELOADED or name in libraries.TENSOR_LIBRARIES or name in libraries.ONLY_COPIED
    )


def in_project(run: Run, importer: SourceModule, name: str, wanted: str) -> SourceModule | None:
    """The project's module of a top-level name, from which `wanted` is about to be taken.

    Tensor libraries keep their rules, since their source is mostly compiled. A folder without an
    `__init__.py` loses to an installed package, so it is meant only where it alone has `wanted`.
    """
    if importer.is_prelude or not can_be_own(name):
        return None
    found = run.loader.namesake(name, importer, search_path.added_for(run, name))
    if found is None or not found.is_namespace:
        return found
    dotted = f"{name}.{wanted}"
    if not wanted or run.loader.child(found, wanted) is None or run.loader.prelude(dotted):
        return None
    return found if library.known(run, dotted) is MISSING else None
