"""Ways of writing a training run, each of which has to be followed as far as its loss."""

import json

import pytest

from shapecheck.cli import main

START = """\
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
model = nn.Linear(4, 3)
x = torch.ones(8, WIDTH)
"""
STEP = "model(x).sum().backward()"

IDIOMS = {
    "delayed updates": f"""
updates = 0
for t in range(1000000):
    if t >= 1000:
        updates += 1
        if updates % 2 == 0:
            {STEP}
""",
    "episode in reverse": f"""
steps = []
for _ in range(100000):
    steps.append((1.0, x))
for reward, x in steps[::-1]:
    {STEP}
""",
    "subset by class": f"""
import numpy as np
from torchvision.datasets import CIFAR10
labels = np.array(CIFAR10("data").targets)
chosen = []
for label in range(10):
    chosen.extend(np.random.choice(np.where(labels == label)[0], 4, False))
targets = torch.from_numpy(labels[np.array(chosen)])
x = torch.ones(*targets.shape, WIDTH)
{STEP}
""",
    "padding to the longest": f"""
import absent
longest = max(max(len(text) for text in absent.texts), 5)
x = nn.Embedding(9, WIDTH)(torch.zeros(8, longest, dtype=torch.long))
{STEP}
""",
    "data set from its own module": f"""
from torchvision.datasets.mnist import MNIST
x = MNIST("data").data[:8, 0, :WIDTH].float()
{STEP}
""",
    "apex": """
import apex
model = apex.parallel.DistributedDataParallel(apex.parallel.convert_syncbn_model(model))
with apex.amp.scale_loss(model(x).sum(), None) as loss:
    loss.backward()
""",
    "fused norms": f"""
from apex.normalization.fused_layer_norm import fused_layer_norm_affine, fused_rms_norm
x = fused_layer_norm_affine(x, torch.ones(WIDTH), torch.ones(WIDTH), (WIDTH,), 1e-6)
x = fused_rms_norm(x, (WIDTH,), 1e-6)
{STEP}
""",
    "next of an old loader": f"""
[x] = iter(DataLoader(TensorDataset(x), batch_size=4)).next()
{STEP}
""",
    "config of old Hydra": f"""
import hydra
@hydra.main(config_path="settings.yml")
def train(settings):
    x = torch.ones(settings.batch, WIDTH) if settings.kind == "ones" else None
    {STEP}
train()
""",
}


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    (tmp_path / "settings.yml").write_text("batch: 8\nkind: ones\n")

    def run(source, *flags):
        (tmp_path / "train.py").write_text(source)
        main(["--no-cache", "--format", "json", *flags])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", IDIOMS)
def test_a_run_is_checked_and_its_mistake_is_found(check, name):
    right, wrong = ((START + IDIOMS[name]).replace("WIDTH", width) for width in "45")
    assert [(run["loss"], run["lost"]) for run in check(right, "--coverage")] == [("checked", [])]
    assert [finding["code"] for finding in check(wrong)] == ["SHP101"]


def test_a_server_does_not_train(check):
    source = START + "import flask\ndef train(): model.train()\nflask.Flask('app').run()"
    assert [run["loss"] for run in check(source, "--coverage")] == ["none"]


def test_a_missing_table_is_the_cause_of_its_cells(check):
    cell = "import pandas\nx = torch.tensor(pandas.read_csv('absent.csv').iloc[0, 5])\n"
    [run] = check(START + cell + STEP, "--coverage")
    assert [lost["cause"] for lost in run["lost"]] == ["missing-file"]


def test_a_cause_survives_a_list_that_a_loop_fills(check):
    filled = "rows = []\nfor line in open('absent.txt').readlines():\n    rows.append(line[:-3])\n"
    [run] = check(f"{START}{filled}x = torch.tensor(rows[len(rows) - 1])\n{STEP}", "--coverage")
    assert [lost["cause"] for lost in run["lost"]] == ["missing-file"]


def test_a_readme_gives_lone_inline_commands_but_no_listed_files(check, tmp_path):
    (tmp_path / "README.md").write_text(
        "Run:\n`python train.py one`\n\n- ``python train.py two``\n\n"
        "Add a flag to `python train.py part` for more.\n\n"
        "```\nproject/\n    train.py\n    utils.py  helpers\n```\n\n```\ntrain.py --three\n```\n"
    )
    runs = check(START.replace("WIDTH", "4") + STEP, "--coverage")
    commands = {"python train.py one", "python train.py two", "train.py --three"}
    assert {run["command"] for run in runs} == commands


@pytest.mark.parametrize(("step", "codes"), [("avg_pool2d(out, 8)", []), ("relu(out)", ["SHP903"])])
def test_a_pooled_map_may_have_one_pixel(check, step, codes):
    source = f"""\
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 64, 3, padding=1)
    def forward(self, x):
        batch, _, height, width = x.shape
        out = self.conv(x)
        return nn.functional.{step}.view(-1, 64)
"""
    assert [finding["code"] for finding in check(source)] == codes
