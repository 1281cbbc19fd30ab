"""What the checker says about the runs that it could not follow."""

import json

import pytest

from shapecheck.cli import main

TRAINING = """\
import pickle
import matplotlib.pyplot as plt
import torch
import torch.nn.functional as F
{setup}
model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(4, 3))
plt.plot(x)
for epoch in range(5):
    loss = F.cross_entropy(model(x.float()).view(-1, 3), torch.zeros(8).long())
    loss.backward()
"""


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(source, *flags):
        (tmp_path / "train.py").write_text(source)
        status = main(["--no-cache", *flags])
        return status, *capsys.readouterr()

    return run


def records(check, source, *flags):
    status, out, _ = check(source, "--coverage", "--format", "json", *flags)
    assert status == 0
    return json.loads(out)


def test_a_followed_run_is_checked(check):
    source = TRAINING.format(setup="x = torch.ones(8, 2, 2)")
    assert records(check, source) == [
        {"path": "train.py", "command": None, "loss": "checked", "lost": [], "scenarios": []}
    ]
    assert check(source)[2] == "No findings. 1 of 1 run was checked as far as its loss.\n"


@pytest.mark.parametrize(
    ("setup", "cause", "words"),
    [
        ("x = pickle.loads(b'')[0]", "unfollowed-call", "pickle.loads"),
        ("import absent; x = torch.tensor([r for r in absent.rows])", "missing-library", "absent"),
        ("import absent; x = absent.load().data", "missing-library", "absent"),
        ("import absent; x = absent.load().view(8, -1)", "missing-library", "absent"),
    ],
)
def test_the_first_cause_is_named_and_no_victim(check, setup, cause, words):
    [run] = records(check, TRAINING.format(setup=setup))
    [lost] = run["lost"]
    assert (run["loss"], lost["line"], lost["cause"]) == ("unchecked", 5, cause)
    assert words in lost["message"]


def test_sizes_that_the_code_fixes_again_are_not_lost(check):
    [run] = records(check, TRAINING.format(setup="x = pickle.loads(b'').view(8, 2, 2)"))
    assert run["loss"] == "checked"


def test_the_summary_says_where_and_what_to_do(check):
    status, _, summary = check(TRAINING.format(setup="x = pickle.loads(b'')"))
    assert status == 0
    assert "0 of 1 run" in summary
    assert "train.py: shapes are lost at train.py:5, as `pickle.loads` is not followed" in summary
    assert "# shapecheck: x (" in summary


def test_an_unchecked_run_is_a_finding_on_request(check):
    source = TRAINING.format(setup="x = pickle.loads(b'')")
    status, out, _ = check(source, "--extend-select", "unchecked-run", "--format", "concise")
    assert (status, out.split()[:2]) == (1, ["train.py:5:5:", "SHP006"])


def test_a_muted_loss_is_not_checked(check):
    source = "import torch\ntry:\n    torch.ones(2).sum().backward()\nexcept Exception:\n    pass\n"
    [run] = records(check, source)
    assert (run["loss"], run["lost"][0]["cause"]) == ("unchecked", "muted")


def test_training_in_a_missing_library_is_not_checked(check):
    source = "import absent, torch\nabsent.Trainer().fit(torch.nn.Linear(2, 2))\n"
    [run] = records(check, source)
    assert (run["loss"], run["lost"][0]["cause"]) == ("unchecked", "missing-library")


def test_a_module_with_a_syntax_error_is_no_missing_library(check, tmp_path):
    (tmp_path / "batches.py").write_text("def load(:\n")
    _, _, summary = check(TRAINING.format(setup="from batches import load; x = load()"), "train.py")
    assert "the module `batches` cannot be parsed" in summary


def test_a_script_without_training_and_a_module(check):
    assert [run["loss"] for run in records(check, "import torch\nprint(torch.ones(2))")] == ["none"]
    assert records(check, "import torch\ndef f(x):\n    return x.unsqueeze(0)") == []


def test_scenarios_that_a_budget_stops_are_listed_and_thorough_tries_them(check):
    source = (
        "import torch\nfrom torch import nn\n"
        "def deep(width, **options):\n"
        "    layers = [nn.Linear(2, 2) for _ in range(1000)]\n"
        "    return nn.Sequential(*layers)(torch.ones(width))\n"
        "def first(**options):\n    return deep(2, **options)\n"
        "def second(**options):\n    return deep(3, **options)\n"
    )
    [record] = records(check, source)
    states = {scenario["name"]: scenario["state"] for scenario in record["scenarios"]}
    assert (states["first"], states["second"]) == ("shortened", "skipped")
    assert (check(source)[0], check(source, "--thorough")[0]) == (0, 1)


def test_a_guarded_raise_is_reported_at_its_test(check):
    source = "import torch\nx = torch.ones(2, 1)\nif x.shape[1] != 3:\n    raise ValueError\n"
    out = check(source, "--format", "concise")[1]
    assert out == "train.py:3:4: SHP803 this check fails, as `x.shape[1]` is 1\n"


PICTURES = """\
import os, torch
from PIL import Image
from torchvision import datasets, transforms
class Pictures(torch.utils.data.Dataset):
    def __init__(self):
        self.paths = sorted(os.listdir("absent"))
    def __len__(self):
        return len(self.paths)
    def __getitem__(self, index):
        picture = Image.open(self.paths[index]).convert("RGB")
        return transforms.Compose([{steps}transforms.ToTensor()])(picture)
def batches(limit):
    for step, batch in enumerate(torch.utils.data.DataLoader(Pictures(), batch_size=1)):
        if step >= limit:
            break
        yield batch
model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(48, {classes}))
for x in batches(float("inf")):
    torch.nn.functional.cross_entropy(model(x), torch.zeros(1).long()).backward()
"""


def test_pictures_that_a_transform_resizes_need_no_files(check):
    [run] = records(check, PICTURES.format(steps="transforms.Resize((4, 4)), ", classes=3))
    assert run["loss"] == "checked"


@pytest.mark.parametrize(
    ("steps", "classes"),
    [("", 3), ("transforms.Resize((4, 4)), ", "len(datasets.ImageFolder('absent').classes)")],
)
def test_a_missing_folder_is_the_cause(check, steps, classes):
    [run] = records(check, PICTURES.format(steps=steps, classes=classes))
    assert {lost["cause"] for lost in run["lost"]} == {"missing-file"}


def test_a_table_that_is_read_or_downloaded_is_lost_for_its_file(check):
    setup = (
        "import os, datasets, pandas; "
        "t = pandas.read_csv('t.csv') if os.path.exists('t.csv') "
        "else datasets.load_dataset('t')['train'].to_pandas(); "
        "x = torch.tensor(t[t.columns[1:]].values)"
    )
    [run] = records(check, TRAINING.format(setup=setup))
    assert {lost["cause"] for lost in run["lost"]} == {"missing-file"}


def test_a_long_forward_leaves_steps_for_the_other_methods(check):
    source = (
        "import torch\nfrom torch import nn\n"
        "class Model(nn.Module):\n"
        "    def forward(self, x):\n" + "        x = x + 1\n" * 2000 + "        return x\n"
        "    def sample(self):\n        return torch.ones(2) @ torch.ones(3)\n"
    )
    assert "SHP101" in check(source)[1]
    [record] = records(check, source)
    assert record["scenarios"][0] == {"name": "Model", "state": "shortened"}


def test_a_method_that_nobody_calls_may_have_its_parameters_on_a_gpu(check):
    source = (
        "import torch\nfrom torch import nn\nclass Model(nn.Module):\n"
        "    def __init__(self, n=4):\n        super().__init__()\n"
        "        self.bias = nn.Parameter(torch.zeros(n))\n"
        "    def forward(self, x):\n        return x + self.bias\n"
        "    def generate(self):\n        low, high = torch.split(self.bias, 2)\n"
        "        return torch.ones(2).cuda() + low\n"
    )
    assert check(source)[0] == 0
