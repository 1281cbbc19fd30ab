"""The checker gets the values that each real library gives, and refuses what that refuses."""

import contextlib
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from shapecheck import Settings
from shapecheck.project.checker import Checker

FOLDER = Path(__file__).parent / "options"
NEEDS = {"absl": "absl", "hf": "accelerate transformers", "lightning": "lightning jsonargparse"}
REAL = "seen = []\ndef report(*values): seen.append(list(values))\n"
# Only values that are known to be these lead to an error, and to no warning.
CHECKED = """import torch
def report(*values):
    if list(values) == {values!r} and [type(v).__name__ for v in values] == {types!r}:
        torch.ones(2) @ torch.ones(3)
    else:
        torch.ones(2) + torch.ones(3)
"""
CASES = [
    (path, line.removeprefix("# $").strip())
    for path in sorted(FOLDER.glob("*.py"))
    for line in path.read_text().splitlines()
    if line.startswith("# $")
]


def really(monkeypatch, words):
    """What the script reports, or None if its parser refuses."""
    monkeypatch.setattr(sys, "argv", ["main.py", *shlex.split(words)])
    monkeypatch.setitem(sys.modules, "probe", probe := type(sys)("probe"))
    exec(REAL, vars(probe))
    with contextlib.suppress(SystemExit, ValueError):
        runpy.run_path("main.py", run_name="__main__")
    return probe.seen[0] if probe.seen else None


@pytest.fixture
def fresh_flags():
    flags = sys.modules.get("absl.flags")
    for name in list(flags.FLAGS) if flags else ():
        if name.startswith("x"):
            delattr(flags.FLAGS, name)


@pytest.mark.parametrize(("path", "words"), CASES, ids=lambda each: getattr(each, "stem", each))
def test_a_command_gives_the_real_values(tmp_path, monkeypatch, fresh_flags, path, words):
    library = path.stem.partition("_")[0]
    for name in NEEDS.get(library, library).split():
        pytest.importorskip(name)
    monkeypatch.chdir(tmp_path)
    for config in FOLDER.glob("*.yaml"):
        (tmp_path / config.name).write_text(config.read_text())
    (tmp_path / "main.py").write_text(path.read_text())
    values = really(monkeypatch, words)
    types = [type(value).__name__ for value in values or ()]
    (tmp_path / "probe.py").write_text(CHECKED.format(values=values, types=types))
    report = Checker(Settings(cache=False)).check([], commands=[f"python main.py {words}"])
    found = [(finding.severity, finding.code) for finding in report.findings]
    if values is None:
        assert found == []
        assert [lost.cause for run in report.coverage.runs for lost in run.lost] == [
            "refused-command"
        ]
    else:
        assert found == [("error", "SHP101")], values
