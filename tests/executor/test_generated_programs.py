"""The prelude agrees with the real libraries on whole programs, and what is left out is said."""

import pytest

from shapecheck.executor import catalog, cli
from shapecheck.executor.trials import Settings, verify

NAMES = """
    torch.nn.Module torch.nn.Sequential torch.nn.ModuleList torch.nn.ModuleDict enum.Enum
    dataclasses.dataclass torch.utils.data.BatchSampler torch.utils.data.Subset
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_generated_programs_agree(name):
    tally = verify(name, Settings(seed=5, samples=10))
    assert not tally.problems, "\n".join(tally.problems)
    assert tally.decided > tally.accepted / 2


def test_a_missing_library_is_named(monkeypatch, capsys):
    monkeypatch.setattr(catalog, "_ABSENT", {})
    assert not catalog.is_present("no_such_library", "its layers")
    assert cli.main(["imports", "--samples", "1"]) == 0
    assert (
        "no_such_library is not installed, so not verified: its layers" in capsys.readouterr().err
    )
