"""Errors depend on what a program means, and not on how it is written down."""

import ast
import re

import pytest
from random_programs import Generator

from shapecheck import Settings, check_source

NAMES = {"a": "device", "b": "norm", "c": "dim", "x": "mask", "flag": "training", "count": "heads"}
NAMES |= {"B": "T", "T": "C", "C": "B", "helper": "init_weights", "program": "check"}
UNRELATED = "".join(
    f"\ndef other_{n}(rows, k={n}):\n    return torch.ones(k, 3).t()[rows].squeeze(0)\n"
    for n in range(60)
)


class Swapped(ast.NodeTransformer):
    def visit_If(self, node):
        self.generic_visit(node)
        return ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse or [ast.Pass()], node.body)


def errors(source, names=None):
    """Each as its code and the text of its line, in the original names."""
    back = {new: old for old, new in (names or {}).items()}
    found = check_source(source, "program.py", Settings(cache=False))
    lines = renamed(source, back).splitlines()
    return sorted((f.code, lines[f.line - 1].strip()) for f in found if f.severity == "error")


def renamed(source, names):
    return re.sub(r"(?<![.\w])\w+", lambda word: names.get(word[0], word[0]), source)


@pytest.fixture(scope="module")
def programs():
    sources = [ast.unparse(ast.parse(Generator(seed).source())) for seed in range(200, 260)]
    found = {source: errors(source) for source in sources}
    assert sum(map(bool, found.values())) >= 5
    return found


def test_swapping_the_arms_of_each_if(programs):
    for source, expected in programs.items():
        swapped = ast.unparse(ast.fix_missing_locations(Swapped().visit(ast.parse(source))))
        assert errors(swapped) == expected, source


def test_renaming_variables(programs):
    for source, expected in programs.items():
        assert errors(renamed(source, NAMES), NAMES) == expected, source


def test_appending_unrelated_code(programs):
    for source, expected in list(programs.items())[::3]:
        assert errors(source + UNRELATED) == expected, source


@pytest.mark.parametrize("test", ["is_square", "not is_square"])
def test_one_arm_teaches_the_other_nothing(test):
    arms = ["torch.ones(size, size)", "torch.ones(size).permute(1, 0)"][:: -1 if " " in test else 1]
    source = f"import torch\ndef f(size, is_square):\n    return {arms[0]} if {test} else {arms[1]}"
    assert check_source(source, "program.py", Settings(cache=False)) == []


def test_every_builder_is_tried_however_long_the_file_is():
    source = (
        "import torch\nfrom torch import nn\n"
        "def stack(inner, outer, **options):\n"
        "    return nn.Sequential(nn.Linear(2, inner), nn.Linear(outer, 1, **options))\n"
        "def small(**options):\n    return stack(4, 4, **options)\n"
        "def large(**options):\n    return stack(8, 4, **options)(torch.ones(2))\n"
    )
    assert errors(source + UNRELATED * 5) == errors(source) != []
