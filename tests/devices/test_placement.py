import pytest

from shapecheck import check_source
from shapecheck.executor import devices
from shapecheck.executor.calls import Operand, call
from shapecheck.executor.draw import Draw
from shapecheck.rules import placement
from shapecheck.rules.placement import destinations, habits, mixing

MATRIX, SCALAR = Operand((2, 2)), Operand(())
CALLS = {
    "torch.add": call(MATRIX, SCALAR),
    "torch.mm": call(MATRIX, MATRIX),
    "torch.cat": call([MATRIX, MATRIX]),
    "torch.zeros_like": call(MATRIX),
    "Tensor.type_as": call(MATRIX, MATRIX),
    "Tensor.expand_as": call(MATRIX, MATRIX),
}


def problems(name):
    draws = (Draw(str(seed), name) for seed in range(12))
    return {devices.placement_problem(name, CALLS[name], draw, "cpu") for draw in draws} - {None}


@pytest.mark.parametrize("name", CALLS)
def test_the_rules_agree_with_fake_tensors(name):
    assert problems(name) == set()


@pytest.mark.parametrize(
    ("name", "habit", "complaint"),
    [
        ("Tensor.expand_as", habits.Habit(mixing.together), "false alarm"),
        ("Tensor.type_as", habits.Habit(destinations.of_first), "wrong device"),
        ("torch.zeros_like", habits.Habit(destinations.of_first, bool), "wrong gradient"),
    ],
)
def test_a_wrong_rule_is_noticed(monkeypatch, name, habit, complaint):
    monkeypatch.setattr(placement, "habit_of", lambda rule: habit)
    assert any(complaint in problem for problem in problems(name))


@pytest.mark.parametrize(
    ("model", "batch", "codes"),
    [
        ("layer.cuda()", "x", ["SHP604"]),
        ("layer.cuda()", "x.cuda()", []),
        ("nn.DataParallel(layer.cuda())", "x", []),
    ],
)
def test_a_loader_gives_batches_on_the_cpu(model, batch, codes):
    source = f"""
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
layer = nn.Linear(4, 2)
model = {model}
for (x,) in DataLoader(TensorDataset(torch.ones(6, 4)), batch_size=2):
    model({batch})
"""
    assert [finding.code for finding in check_source(source)] == codes


@pytest.mark.parametrize(
    ("header", "count"),
    [("", 0), ("device = 'cuda' if torch.cuda.is_available() else 'cpu'", 1)],
)
def test_a_named_gpu_is_reported_where_the_file_offers_the_cpu(header, count):
    source = (
        f"import torch\n{header}\nclass Noise(torch.nn.Module):\n"
        "    def forward(self, x):\n        return x + torch.randn(4).cuda()\n"
    )
    assert len(check_source(source)) == count


@pytest.mark.parametrize(("name", "count"), [("n_windows", 0), ("windows", 1)])
def test_a_count_may_stay_on_the_cpu(name, count):
    source = (
        f"import torch\nclass Masked(torch.nn.Module):\n    def forward(self, x, {name}):\n"
        f"        mask = torch.arange(x.size(1)) < {name}.unsqueeze(1)\n"
        "        return mask.to(x.device)\n"
    )
    assert len(check_source(source)) == count


@pytest.mark.parametrize(
    ("path", "base", "count"),
    [
        ("transforms.py", "object", 0),
        ("transforms.py", "torch.nn.Module", 1),
        ("ops.py", "object", 1),
    ],
)
def test_the_forward_of_a_plain_transform_is_not_tried_on_a_gpu(path, base, count):
    source = (
        f"import torch\nclass Segmented({base}):\n    def forward(self, image):\n"
        "        return image.permute(1, 2, 0).to(dtype=torch.double).numpy()\n"
    )
    assert len(check_source(source, path)) == count


def test_one_value_on_the_cpu_gives_one_finding():
    source = """
import torch
def scores(preds, target):
    hits = (target == preds).sum()
    return hits, (target != preds).sum()
def parity_loss(preds, sizes):
    target = torch.zeros(preds.shape, dtype=preds.dtype)
    return [scores(p, t) for p, t in zip(list(preds.split(sizes)), list(target.split(sizes)))]
"""
    assert [finding.line for finding in check_source(source)] == [4]
