"""Baselines in projects whose files cause findings in each other."""

import json
import os
from itertools import combinations
from pathlib import Path

import pytest

from shapecheck.project.checker import Checker
from shapecheck.reporting.hosted import check_file

SETTINGS = '[tool.shapecheck]\nbaseline = "base.json"\n'
FILES = {
    "pyproject.toml": SETTINGS,
    "model.py": "import torch\ndef head(x):\n    return x @ torch.zeros(4, 2)\n"
    "def tail(x):\n    return x @ torch.zeros(5, 2)\n",
    "steps.py": "from model import head\ndef step(x):\n    return head(x)\n",
    "train.py": "import torch\nfrom steps import step\nstep(torch.zeros(2, 3))\n",
    "evaluate.py": "import torch\nfrom model import head\nhead(torch.zeros(2, 7))\n"
    "torch.ones(2).view(7)\n",
}
MODULES = [name for name in FILES if name.endswith(".py")]
BOTH = [("evaluate.py", "SHP201"), ("model.py", "SHP101")]


def entries():
    listed = json.loads(Path("base.json").read_text())["findings"]
    return [(entry["path"], entry["code"]) for entry in listed for _ in range(entry["count"])]


def write_version_1(*rows):
    listed = [dict(zip(("path", "code", "source"), row, strict=True), count=1) for row in rows]
    Path("base.json").write_text(json.dumps({"version": 1, "findings": listed}))


def assert_silent_everywhere(command, modules):
    for size in range(1, len(modules) + 1):
        for subset in combinations(modules, size):
            assert command(*subset)[:2] == (0, ""), subset
    for path in map(os.path.abspath, modules):
        assert check_file(Checker(), path, {}).findings == []


@pytest.fixture
def accepted(project, command):
    project(FILES)
    assert command("--update-baseline")[0] == 0
    assert entries() == BOTH


def test_a_fresh_baseline_covers_any_files_in_any_front_end(accepted, command):
    assert_silent_everywhere(command, MODULES)


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": SETTINGS + 'per-file-ignores = {"model.py" = ["SHP1"]}'},
        {"pyproject.toml": SETTINGS + 'extend-exclude = ["model.py"]\nforce-exclude = true'},
        {"steps.py": FILES["steps.py"].rstrip() + "  # noqa"},
        {
            "model.py": "import torch\ndef head(n=3):\n    return torch.zeros(n).view(2, 2)\n",
            "steps.py": "",
            "train.py": "from model import head\nhead(4)\n",
            "evaluate.py": "",
        },
    ],
)
def test_it_covers_what_only_a_part_of_the_project_shows(project, command, files):
    project(FILES | files)
    command("--update-baseline")
    assert_silent_everywhere(command, MODULES)


def test_another_failure_beneath_the_same_call_is_new(accepted, project, command):
    step = "from model import head, tail\ndef step(x):\n    head(x)\n    tail(x)\n"
    project({"steps.py": step})
    assert [command(*paths)[0] for paths in ([], ["train.py"], ["evaluate.py"])] == [1, 1, 0]


@pytest.mark.parametrize(
    "arguments",
    [
        *([name] for name in MODULES),
        ["--select", "SHP2"],
        ["--ignore", "SHP201"],
        ["--exclude", "train.py,evaluate.py"],
        ["--extend-exclude", "train.py,evaluate.py"],
    ],
)
def test_a_partial_update_of_unchanged_code_changes_nothing(accepted, command, arguments):
    before = Path("base.json").read_bytes()
    assert command("--update-baseline", *arguments)[0] == 0
    assert Path("base.json").read_bytes() == before


@pytest.mark.parametrize("broken", MODULES)
def test_a_syntax_error_is_not_accepted_and_costs_no_entry(accepted, project, command, broken):
    project({"evaluate.py": "import torch\ntorch.ones(2).view(7)\n"})
    project({broken: Path(broken).read_text() + "def (\n"})
    status, _, errors = command("--update-baseline")
    assert (status, "SHP001" in errors, entries()) == (1, True, BOTH)
    command("--update-baseline", "model.py")
    assert (command()[0], entries()) == (1, BOTH)


def test_an_ignored_syntax_error_keeps_that_files_entries(accepted, project, command):
    project({"evaluate.py": "def (", "train.py": ""})
    assert command("--update-baseline", "--ignore", "SHP001")[0] == 0
    assert ("evaluate.py", "SHP201") in entries()


def test_an_entry_goes_with_its_last_cause(accepted, project, command):
    project({"train.py": ""})
    command("--update-baseline", "model.py")
    assert entries() == BOTH
    project({"evaluate.py": ""})
    command("--update-baseline", "model.py")
    assert entries() == [("evaluate.py", "SHP201")]
    command("--update-baseline")
    assert entries() == []


def test_an_old_entry_on_a_call_covers_the_finding_further_in(project, command):
    project(FILES | {"evaluate.py": ""})
    write_version_1(("train.py", "SHP101", "step(torch.zeros(2, 3))"))
    assert (command()[0], command("train.py")[0]) == (0, 0)
    project({"evaluate.py": FILES["evaluate.py"]})
    assert "SHP101" in command()[1]
    command("--update-baseline")
    assert entries() == BOTH


def test_an_old_entry_for_a_syntax_error_lasts_until_that_is_mended(project, command):
    project({"pyproject.toml": SETTINGS, "old.py": "def ("})
    write_version_1(("old.py", "SHP001", "("))
    assert (command()[0], command("--update-baseline")[0], len(entries())) == (0, 0, 1)
    project({"old.py": ""})
    assert (command("--update-baseline")[0], entries()) == (0, [])


def test_names_as_macos_lists_them_and_a_baseline_on_another_drive(project, command, monkeypatch):
    project({"pyproject.toml": SETTINGS, "e\u0301.py": "import torch\ntorch.ones(2).view(7)"})
    write_version_1(("\u00e9.py", "SHP201", "torch.ones(2).view(7)"))
    assert command()[0] == 0

    def on_another_drive(path, start):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", on_another_drive)
    assert [command(*flags)[0] for flags in ([], ["--update-baseline"], [])] == [1, 0, 0]
