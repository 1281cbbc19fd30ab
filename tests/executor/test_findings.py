"""`shapecheck-verify --findings`."""

from pathlib import Path

from shapecheck.executor.cli import main
from shapecheck.executor.confirmation import Answer, confirm

ATTENTION = """\
from pathlib import Path

import torch

Path(__file__).with_name("ran").touch()


def merge_heads(weights, values):
    batch, heads, length, width = values.shape
    mixed = torch.zeros(batch, heads, length, width).transpose(1, 2)
    return mixed.view(batch, length, -1)
"""


def test_torch_confirms_a_symbolic_error_without_running_the_file(tmp_path, capsys):
    (tmp_path / "model.py").write_text(ATTENTION)
    assert main(["--findings", str(tmp_path)]) == 0
    finding, answer = capsys.readouterr().out.splitlines()
    assert "model.py:11:12: SHP202" in finding
    assert "torch agrees: RuntimeError: view size is not compatible" in answer
    assert not (tmp_path / "ran").exists()


def test_torch_confirms_the_errors_in_the_examples(capsys):
    assert main(["--findings", str(Path(__file__).parents[2] / "examples")]) == 0
    assert capsys.readouterr().out.count("torch agrees") >= 3


def test_a_call_that_runs_disputes_the_finding():
    assert confirm("SHP201", "torch.zeros(6).view(2, 3)").answer is Answer.DISPUTED


def test_a_faulty_rebuild_confirms_nothing():
    assert confirm("SHP101", "torch.mm(torch.zeros(2, 3))").answer is Answer.UNTESTED
