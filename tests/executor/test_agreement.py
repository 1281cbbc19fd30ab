"""Every rule and layer has samples, and agrees with torch on a few of them."""

from pathlib import Path

import pytest
import torch

from shapecheck.executor.catalog import all_names, samplers_of
from shapecheck.executor.comparison import is_core
from shapecheck.executor.isolation import verify_all
from shapecheck.executor.listing import prelude_names, render_operators_page
from shapecheck.executor.trials import Settings, verify

SHARDS = 4

# Base classes and containers, which other layers and tests/programs/ cover.
NO_LAYERS = """
    Module RNNBase RNNCellBase Sequential ModuleList ModuleDict ParameterList ParameterDict
    DataParallel
"""

# Samples that a few draws seldom reach, each with its seed and number.
ONCE_WRONG = [
    ("torch.nn.AdaptiveLogSoftmaxWithLoss", 7719, 91),  # predict on three axes
    ("torch.nn.RNNCell", 7719, 21),  # a square state beside a single input of unknown rank
    ("torch.nn.utils.rnn.pack_padded_sequence", 7719, 46),  # lengths beyond a symbolic size
    ("torch.pow", 31415, 34),  # a base of 1, and an integer `out`
    ("torch.xlogy", 31415, 82),  # converted operands with gaps, and an axis of size 1
    ("torch.utils.data.DataLoader", 31415, 50),  # an empty dataset, and a symbolic batch size
    ("torch.utils.data.IterableDataset", 1618, 23),  # NumPy's scalars, merged and not batched
    ("torch.nn.RNNCell", 27183, 60),  # a square state that is not known, beside a single input
]


def problems_of(names, samples):
    tallies = list(verify_all(names, Settings(samples=samples)))
    unanswered = [tally.name for tally in tallies if tally.problems and not tally.reports]
    answered = [tally for tally in tallies if tally.name not in unanswered]
    return [
        f"{tally.name}: {problem}"
        for tally in (*answered, *verify_all(unanswered, Settings(samples=40)))
        for problem in tally.problems
    ]


def test_every_operator_has_samples():
    assert [name for name in all_names() if not samplers_of(name)] == []


def test_every_layer_has_samples():
    names = {name.removeprefix("torch.nn.") for name in prelude_names()} - set(NO_LAYERS.split())
    layers = [name for name in names if isinstance(getattr(torch.nn, name, None), type)]
    assert len(layers) > 100
    assert [name for name in layers if not samplers_of(f"torch.nn.{name}")] == []


@pytest.mark.parametrize("shard", range(SHARDS))
def test_all_rules_agree_with_torch(shard):
    problems = problems_of(all_names()[shard::SHARDS], samples=4)
    assert not problems, "\n".join(problems)


def test_core_rules_agree_with_torch():
    problems = problems_of([name for name in all_names() if is_core(name)], samples=25)
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(("name", "seed", "number"), ONCE_WRONG)
def test_rare_call_agrees_with_torch(name, seed, number):
    tally = verify(name, Settings(seed=seed), [number])
    assert tally.accepted
    assert tally.reports == {}


def test_the_list_of_operators_is_current():
    page = Path(__file__).parents[2] / "docs" / "operators.md"
    advice = "run: python -m shapecheck.executor.listing > docs/operators.md"
    assert page.read_text() == render_operators_page(), advice
