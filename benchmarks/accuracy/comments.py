"""How often the shapes that authors write down are right.

recorded    comments on assignments, against the shapes that torch gave there
parameters  what is written of a parameter, against its function's own `B, T, C = x.shape`
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from shapecheck.interpreter.scenarios.documented import written_for
from shapecheck.interpreter.values import queries
from shapecheck.interpreter.values.sources import SourceModule
from shapecheck.syntax import nodes
from shapecheck.syntax.parsing import ParsedFile
from shapecheck.syntax.text import comments, decode
from shapecheck.syntax.written import remark_of

from libraries import download

SUITES = [Path(__file__).parent / name for name in ("libraries", "further_libraries")]
UNPACKS = re.compile(rb"\w, *\w+\)? *= *\w+\.(shape|size\(\))\s*(#|$)", re.MULTILINE)

Verdicts = Iterator[tuple[str, bool, str]]  # the form, whether it is right, and where


def recorded(folders: list[Path]) -> Verdicts:
    for suite in SUITES:
        seen: dict[tuple[str, int], list[list[int]]] = {}
        for sites in json.loads((suite / "shapes.json").read_text()).values():
            for site in sites:
                seen.setdefault((site["path"], site["line"]), []).extend(s["shape"] for s in site["seen"])
        for path in sorted({path for path, _ in seen}):
            for line, _, comment in comments(decode((download(suite) / path).read_bytes())):
                if (shapes := seen.get((path, line))) and (remark := remark_of(comment)):
                    axes, where = remark.shapes[-1].axes, f"{path}:{line} {comment} is {shapes}"
                    fitting = [shape for shape in shapes if len(shape) == len(axes)]
                    yield "rank", bool(fitting), where
                    numbers = [(at, int(axis)) for at, axis in enumerate(axes) if axis.isdecimal()]
                    if fitting and numbers:
                        yield "numbers", any(all(s[at] == n for at, n in numbers) for s in fitting), where


def parameters(folders: list[Path]) -> Verdicts:
    """Copies of one function, of which transformers has hundreds, count once."""
    counted = set()
    for path in sorted(p for folder in folders or map(download, SUITES) for p in folder.rglob("*.py")):
        content = path.read_bytes() if path.is_file() else b""
        if not (UNPACKS.search(content) and (tree := ParsedFile(str(path), content).tree)):
            continue
        module = SourceModule(str(path), "", False, tree)
        for function in queries.all_definitions(module):
            if isinstance(function, nodes.Function):
                for name, written in written_for(module, function).items():
                    rank, key = unpacked_rank(function, name), (function.name, name, written)
                    if rank and key not in counted:
                        counted.add(key)
                        form = f"{written.source}, {'with' if written.shape.has_batch else 'no'} batch axis"
                        where = f"{path} {function.name}({name}): {written.shape} has rank {rank}"
                        yield form, rank == len(written.shape.axes), where


def unpacked_rank(function: nodes.Function, name: str) -> int | None:
    for statement in function.body:
        match statement:
            case nodes.Assign(
                targets=[nodes.Display(items=items)],
                value=nodes.Attribute(value=nodes.Name(name=owner), name="shape")
                | nodes.Call(function=nodes.Attribute(value=nodes.Name(name=owner), name="size"), args=[]),
            ) if owner == name:
                return None if nodes.Starred in map(type, items) else len(items)
        if any(name in queries.bound_names(inner) for inner in queries.statements_in([statement])):
            break
    return None


def main() -> None:
    actions = {action.__name__: action for action in (recorded, parameters)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=actions)
    parser.add_argument("folders", nargs="*", type=Path, help="for `parameters`, in place of the libraries")
    parser.add_argument("--verbose", action="store_true", help="list those that are wrong")
    options = parser.parse_args()
    right, total = Counter[str](), Counter[str]()
    for form, is_right, where in actions[options.action](options.folders):
        right[form] += is_right
        total[form] += 1
        if options.verbose and not is_right:
            print("wrong", form, where)
    for form in sorted(total):
        print(f"{form}: {right[form]}/{total[form]} right")


if __name__ == "__main__":
    main()
