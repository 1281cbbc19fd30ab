"""Each program does what its comments say on a GPU, or else with fake tensors off the CPU."""

import re
from pathlib import Path

import pytest
import torch
from harness import Execution, Program, _of_checker, _of_torch
from torch._subclasses.fake_tensor import FakeTensorMode

from shapecheck.executor.devices import FAKE_DEVICE

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))
WITHOUT_CUDA = {
    r"torch\.cuda\.is_available\(\)": "True",
    r'"cuda(:0)?"': f'"{FAKE_DEVICE}"',
    r"\.cuda\(\)": f'.to("{FAKE_DEVICE}")',
    r"\.is_cuda": ".device.type != 'cpu'",
}


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_the_checker_reports_what_is_expected(path):
    assert list(_of_checker(Program(path))) == []


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_torch_does_what_is_expected(path, tmp_path, monkeypatch):
    if torch.cuda.is_available():
        assert list(_of_torch(Program(path), Execution(Program(path)))) == []
        return
    source = path.read_text()
    for pattern, replacement in WITHOUT_CUDA.items():
        source = re.sub(pattern, replacement, source)
    (tmp_path / path.name).write_text(source)
    program = Program(tmp_path / path.name)
    # A module cannot swap fake parameters for their moved copies, as weak references hold them.
    monkeypatch.setattr(
        torch.utils, "swap_tensors", lambda old, new: setattr(old, "fake_device", new.device)
    )
    with FakeTensorMode(allow_non_fake_inputs=True):
        execution = Execution(program)
    assert list(_of_torch(program, execution)) == []
