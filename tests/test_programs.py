"""Each program under `programs/` does what its comments say, for the checker and for torch."""

from pathlib import Path

import pytest
from harness import problems

FOLDER = Path(__file__).parent / "programs"
PROGRAMS = sorted([*FOLDER.glob("*.py"), *(main.parent for main in FOLDER.glob("*/main.py"))])


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path):
    if path.is_file() and "torchvision" in path.read_text(encoding="utf-8"):
        pytest.importorskip("torchvision")
    assert problems(path) == []


@pytest.mark.parametrize(
    ("source", "complaints"),
    [
        ("torch.ones(2) @ torch.ones(3)", ["unexpected error SHP101", "raises RuntimeError"]),
        ("torch.ones(2) @ torch.ones(2)  # error: SHP101", ["is not reported", "does not raise"]),
        ("torch.ones(2) @ torch.ones(3)  # error: SHP201", ["unexpected", "is not reported"]),
        ("x = torch.ones(2)  # shape: (3,)", ["inferred", "is really"]),
        ("x = torch.ones(2, 3).t()  # shape: (3, 2) contiguous", ["inferred", "is really"]),
        ("def f(x): return x", ["never runs"]),
    ],
)
def test_a_wrong_expectation_is_noticed(tmp_path, source, complaints):
    path = tmp_path / "wrong.py"
    path.write_text(f"import torch\n{source}\n")
    found = problems(path)
    assert len(found) == len(complaints)
    assert all(any(complaint in text for text in found) for complaint in complaints)
