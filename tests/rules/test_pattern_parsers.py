"""The einsum and einops parsers against the libraries' own, on patterns that are mostly broken."""

import random
import warnings

import einops
import numpy as np
import pytest
import torch

from shapecheck.rules.apply import apply_rules
from shapecheck.rules.registry import all_rules
from shapecheck.rules.require import ViolationError
from shapecheck.tensors.dtypes import FLOAT32
from shapecheck.tensors.scope import Scope, using
from shapecheck.tensors.tensor import Tensor

CALLS = {
    "torch.einsum": lambda x, text: (text, x),
    "einops.einsum": lambda x, text: (x, text),
    "einops.rearrange": lambda x, text: (x, text),
    "einops.repeat": lambda x, text: (x, text),
    "einops.reduce": lambda x, text: (x, text, "sum"),
    "einops.parse_shape": lambda x, text: (x, text),
    "einops.pack": lambda x, text: ([x], text),
}
VALID = [
    "a b -> b a",
    "... a -> a ...",
    "a b -> (a b)",
    "(a 2) b -> a",
    "a b -> a b 3",
    "a _",
    "a *",
]
PIECES = [*"ab_()*,.-> \t\n012é²٣…", "...", "->", " ", " ", "9" * 30]
SHAPE = (2, 2)


def outline(result):
    if isinstance(result, tuple):
        result = result[0]
    return result if isinstance(result, dict) else tuple(result.shape)


def check(name, text):
    """Whether both took the pattern. Fails if they disagree."""
    with using(Scope()):
        try:
            outcome = apply_rules(all_rules()[name], CALLS[name](Tensor(SHAPE, FLOAT32), text), {})
        except ViolationError:
            claim = None
        else:
            if not outcome.decided:
                return False
            claim = outline(outcome.result)
    if isinstance(claim, tuple) and np.prod(claim, dtype=float) > 1e6:
        return False
    library, function = name.split(".")
    run = getattr(torch if library == "torch" else einops, function)
    try:
        with warnings.catch_warnings(action="ignore"):
            truth = outline(run(*CALLS[name](torch.zeros(SHAPE), text)))
    except Exception:
        truth = None
    assert claim == truth, text
    return truth is not None


@pytest.mark.parametrize("name", CALLS)
def test_parser_agrees_with_the_library(name):
    generator = random.Random(name)
    accepted = 0
    for _ in range(1000):
        letters = list(generator.choice(VALID))
        for _ in range(generator.randint(0, 3)):
            place = generator.randint(0, len(letters))
            added = generator.choices(PIECES, k=generator.randint(0, 1))
            letters[place : place + generator.randint(0, 1)] = added
        accepted += check(name, "".join(letters))
    assert 30 < accepted < 970


@pytest.mark.parametrize("name", ["einops.rearrange", "einops.repeat", "einops.reduce"])
def test_unnamed_axes_of_identical_sides_are_different_axes(name):
    assert not check(name, " 2 a -> 2 a ")
