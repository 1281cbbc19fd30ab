"""The prelude's trees, kept beside it as Python keeps bytecode. A build writes them all."""

from __future__ import annotations

import sys
from functools import cache
from pathlib import Path

from shapecheck.project.cache import Cache, lowering_version, make_writable

PRELUDE = str(Path(__file__).parents[1] / "prelude")
FOLDER = str(Path(PRELUDE, "_lowered"))


@cache
def prelude_cache() -> Cache:
    return Cache(FOLDER, lowering_version(), PRELUDE)


def may_write() -> bool:
    return not sys.dont_write_bytecode and make_writable(FOLDER)


def write_all() -> None:
    from shapecheck.project.files import Sources
    from shapecheck.project.trees import Trees

    Path(FOLDER).mkdir(exist_ok=True)
    trees, sources = Trees(), Sources()
    for path in map(str, sorted(Path(PRELUDE).rglob("*.py"))):
        prelude_cache().store(f"tree {path}", sources.digest(path), trees.lowered(path, sources))


if __name__ == "__main__":
    write_all()
