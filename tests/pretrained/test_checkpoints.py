"""Keys and checkpoints, against what torch really saves and loads."""

import contextlib
import io
import random
import zipfile

import pytest
import torch
from harness import problems
from torch import nn

from shapecheck import Settings, check_paths
from shapecheck.readers import checkpoints
from shapecheck.readers.errors import ReadError

ARGUMENTS = ("", "4", "4, 4", "4, 4, 3", "4, 2", "2, 4", "4, 2, 1, 1, 8", "8, 6, [2, 4]")
OPTIONS = (
    "bias=False affine=False affine=True track_running_stats=False track_running_stats=True "
    "bidirectional=True,num_layers=2 proj_size=2 kdim=3,vdim=5 add_bias_kv=True "
    "elementwise_affine=False weight=torch.ones(3) pos_weight=torch.ones(3)"
).split()


def check(tmp_path, source, **settings):
    (tmp_path / "main.py").write_text(f"import torch\nfrom torch import nn\n{source}\n")
    return check_paths([tmp_path / "main.py"], Settings(cache=False, **settings))


def first_that_builds(name, option):
    for arguments in ARGUMENTS:
        call = f"nn.{name}({', '.join(filter(None, (arguments, option)))})"
        with contextlib.suppress(Exception):
            return call, eval(call).state_dict()
    return None, None


@pytest.mark.filterwarnings("ignore")
def test_every_layer_takes_its_real_state(tmp_path):
    call = "nn.Transformer(4, 2, 1, 1, 8)"
    torch.save(eval(call).state_dict(), tmp_path / "0.pt")
    lines = [f"{call}.load_state_dict(torch.load('0.pt'))"]
    for name, cls in vars(nn).items():
        if isinstance(cls, type) and issubclass(cls, nn.Module) and not name.startswith("Lazy"):
            for option in ("", *OPTIONS) if name != "Transformer" else ():
                call, state = first_that_builds(name, option)
                if call:
                    torch.save(state, tmp_path / f"{len(lines)}.pt")
                    lines.append(f"{call}.load_state_dict(torch.load('{len(lines)}.pt'))")
    assert len(lines) > 200
    lines.append("nn.Conv2d(1, 1, 1).load_state_dict({})")
    assert {lines[f.line - 3] for f in check(tmp_path, "\n".join(lines))} == {lines[-1]}


PROGRAM = """
from pathlib import Path
import torch
from torch import nn
HERE = Path(__file__).parent
def net(n): return nn.Sequential(nn.Linear(4, n), nn.BatchNorm1d(n))
def saved(): return torch.load(HERE / "saved.pt")["model"]
def prefixed(): net(3).load_state_dict(saved())  # error: SHP508
def wrapped(): nn.DataParallel(net(3)).load_state_dict(saved())
def lenient(): net(3).load_state_dict(saved(), strict=False)
def stripped(): net(3).load_state_dict({k[7:]: v for k, v in saved().items()})
def resized():
    state = {k.replace("module.", ""): v for k, v in saved().items()}
    weight = state["0.weight"]  # shape: (3, 4) float32
    net(5).load_state_dict(state, strict=False)  # error: SHP508
def consumed():
    state = saved()
    nn.modules.utils.consume_prefix_in_state_dict_if_present(state, "module.")
    net(3).load_state_dict(state)
def saved_here():
    torch.save({"model": net(2).state_dict()}, HERE / "new.pt")
    net(3).load_state_dict(torch.load(HERE / "new.pt")["model"])  # error: SHP508
def normed():
    state = {"weight_g": torch.ones(3, 1), "weight_v": torch.ones(3, 4), "bias": torch.ones(3)}
    nn.utils.weight_norm(nn.Linear(4, 3)).load_state_dict(state)
def unsaved():
    layer = nn.Linear(4, 3)
    layer.register_buffer("mask", torch.ones(2), persistent=False)
    layer.load_state_dict(nn.Linear(4, 3).state_dict())
def safe():
    from safetensors.torch import load_file
    nn.Linear(4, 2).load_state_dict(load_file(HERE / "a.safetensors"))  # error: SHP508
"""


def checkpoint():
    model = nn.DataParallel(nn.Sequential(nn.Linear(4, 3), nn.BatchNorm1d(3)))
    return {"model": model.state_dict(), "epoch": 3, "names": ["a"]}


def test_loading_agrees_with_torch(tmp_path):
    from safetensors.torch import save_file

    torch.save(checkpoint(), tmp_path / "saved.pt")
    save_file(nn.Linear(4, 3).state_dict(), tmp_path / "a.safetensors")
    (tmp_path / "main.py").write_text(PROGRAM)
    assert problems(tmp_path / "main.py") == []


def test_a_file_is_not_read_if_that_is_unwanted_or_it_is_written_first(tmp_path):
    torch.save(checkpoint(), tmp_path / "a.pt")
    load = "nn.Linear(1, 1).load_state_dict(torch.load('a.pt'))"
    assert len(check(tmp_path, load)) == 1
    assert not check(tmp_path, load, read_data=False)
    assert not check(tmp_path, f"torch.save(input(), 'a.pt')\n{load}")


def test_damaged_files_are_refused():
    whole, rng = io.BytesIO(), random.Random(0)
    torch.save(checkpoint(), whole)
    archive = zipfile.ZipFile(whole)
    header = b'{"a": {"dtype": "F32", "shape": [3, 4]}}'
    for data, read in (
        (archive.read(archive.namelist()[0]), checkpoints.read_opcodes),
        (whole.getvalue(), lambda data: checkpoints.read_torch(io.BytesIO(data))),
        (
            len(header).to_bytes(8, "little") + header,
            lambda data: checkpoints.read_safetensors(io.BytesIO(data)),
        ),
    ):
        assert isinstance(read(data), dict)
        refused = 0
        for _ in range(600):
            damaged = bytearray(data)
            for _ in range(rng.randint(1, 4)):
                damaged[rng.randrange(len(data))] = rng.randrange(256)
            try:
                read(bytes(damaged))
            except ReadError:
                refused += 1
        assert refused
