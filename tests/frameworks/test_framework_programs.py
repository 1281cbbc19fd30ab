"""Each program does what its comments say, for the checker and for the real framework."""

from pathlib import Path

import pytest
from harness import problems

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))
LIBRARIES = {"trainer": ("transformers", "accelerate"), "lightning": ("lightning", "torchmetrics")}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path):
    framework = path.stem.partition("_")[0]
    for library in LIBRARIES.get(framework, (framework,)):
        pytest.importorskip(library)
    assert problems(path) == []
