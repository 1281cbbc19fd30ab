"""Ways of training that are followed to the loss, so that a wrong layer is found in each."""

import json

import pytest

from shapecheck.cli import main

HEAD = """\
import random
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchvision import datasets, transforms as T

net = nn.Linear({width}, 2)
loader = DataLoader(TensorDataset(torch.ones(9, 4)), 3)

def fit(x):
    net(x).sum().backward()

def on_pictures(data):
    for x, _ in DataLoader(data, 8):
        fit(x[:, 0, 0])

SMALL = T.Compose([T.Resize((4, 4)), T.ToTensor()])
"""
EPISODE = """
import gymnasium
env = gymnasium.make("CartPole-v1")
for episode in range(500):
    state, states, rewards = env.reset()[0], [], []
    for step in range(1000):
        states.append(torch.tensor(state)[None])
        state, reward, done, cut, _ = env.step(0)
        rewards.append(reward)
        if done or step > 900:
            {ending}
            break
    {after}
"""
FOLLOWED = {
    "old names": "on_pictures(datasets.MNIST('.', True, T.Compose([T.Scale(4), T.ToTensor()])))",
    "old attributes": "fit(torch.tensor(datasets.CIFAR10('.').train_data[:, 0, :4, 0]).float())",
    "old numpy": "fit(torch.tensor(np.zeros((3, np.int(4.5)), np.float)).float())",
    "lsun": "on_pictures(datasets.LSUN('.', ['bedroom_train'], SMALL))",
    "omniglot": "on_pictures(datasets.Omniglot('.', transform=SMALL))",
    "qmnist": "on_pictures(datasets.QMNIST('.', transform=SMALL))",
    "voc": "on_pictures(datasets.VOCSegmentation('.', transform=SMALL, target_transform=SMALL))",
    "apex": "from apex import amp\nnet, _ = amp.initialize(net, 1)\nfit(torch.ones(3, 4).half())",
    "counted": "import ptflops\nptflops.get_model_complexity_info(net)\nfit(torch.ones(3, 4))",
    "tracked": "from rich.progress import track\nfor (x,) in track(loader):\n    fit(x)",
    "parallel": "nn.parallel.data_parallel(net, torch.ones(3, 4)).sum().backward()",
    "gradients": "torch.autograd.grad(net(torch.ones(3, 4)).sum(), net.parameters())",
    "in place": """
from torch.autograd.function import InplaceFunction
class Sign(InplaceFunction):
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.sign_()
fit(Sign.apply(torch.ones(3, 4)))
""",
    "optional optimizer": """
def epoch(optimizer):
    for (x,) in loader:
        if optimizer is not None and optimizer:
            fit(x)
epoch(torch.optim.SGD(net.parameters(), 0.1))
""",
    "shared counter": """
import torch.multiprocessing as mp
def work(count):
    while count.value < 100:
        fit(torch.ones(3, 4))
        with count.get_lock():
            count.value += 1
mp.Process(target=work, args=(mp.Value("i", 0),)).start()
""",
    "moving average": """
for new, old in zip(net.parameters(), nn.Linear(4, 2).parameters()):
    new.data = new.data * 0.9 + old.data * 0.1
fit(torch.ones(3, 4))
""",
    "fast weights": """
gradients = torch.autograd.grad(net.bias.sum() + net.weight.sum(), net.parameters())
fast = {name: p - 0.1 * g for (name, p), g in zip(net.named_parameters(), gradients)}
F.linear(torch.ones(3, 4), fast["weight"], fast["bias"]).sum().backward()
""",
    "old function": """
class Sign(torch.autograd.Function):
    def forward(self, x):
        self.save_for_backward(x)
        return x.sign()
fit(Sign()(torch.ones(3, 4)))
""",
    "own folder": """
class Folder(datasets.ImageFolder):
    def __getitem__(self, index):
        path, label = self.imgs[index]
        return self.transform(self.loader(path)), label
on_pictures(Folder(".", SMALL))
""",
    "unless nan": """
import math
for (x,) in loader:
    if not math.isnan(x.sum().item()):
        fit(x)
""",
    "bags": """
bags = []
for _ in range(250):
    bags.append(torch.ones(random.randint(1, 9), 4))
fit(bags[np.random.randint(9)])
""",
    "old wrapper": """
import gym
class Halved(gym.ObservationWrapper):
    def _observation(self, observation):
        return observation / 2
state, reward, done, _ = Halved(gym.make("CartPole-v0").env).step(0)
fit(torch.FloatTensor(state))
""",
    "own collation": """
def collate(batch):
    return torch.stack(next(zip(*batch)))
for x in DataLoader(TensorDataset(torch.ones(999, 4)), 256, collate_fn=collate):
    fit(x)
""",
    "wrapped collation": """
collate = lambda batch: torch.utils.data.default_collate(batch)
for (x,) in DataLoader(TensorDataset(torch.ones(999, 4)), 256, collate_fn=collate):
    fit(x)
""",
    "rows": """
rows = [[np.ones(4), label] for label in range(50)]
fit(torch.tensor([rows[i][0] for i in np.random.choice(50, 8)]).float())
fit(torch.tensor([row[0] for row in random.sample(rows, 8)]).float())
""",
    "indices by label": """
x, y = torch.ones(99, 4), np.random.randint(0, 5, 99)
places = {label: np.where(y == label)[0] for label in set(y)}
fit(x[np.random.choice(places[y[0]])])
""",
    "mixed patch": """
x, middle = torch.ones(8, 4), np.random.randint(4)
start, stop = (np.clip(middle + side * int(random.random() * 4) // 2, 0, 4) for side in (-1, 1))
x[:, start:stop] = x[torch.randperm(8), start:stop]
(net(x).sum() * (stop - start)).backward()
""",
    "stacked steps": EPISODE.format(
        ending="", after="fit(torch.stack([each[0] for each in states]).squeeze())"
    ),
    "scaled rewards": EPISODE.format(
        ending="", after="(net(states[0]) * (rewards - np.mean(rewards))[step]).sum().backward()"
    ),
    "full rollout": """
import gym
env, total, count = gym.make("CartPole-v1"), 0, 0
while total < 3e6:
    state, done = env.reset(), False
    while not done:
        state, reward, done, _ = env.step(0)
        total, count = total + 1, count + 1
        if count == 2048:
            fit(torch.FloatTensor(state))
            count = 0
""",
    "printed traceback": """
import traceback
try:
    for (x,) in loader:
        net(x).sum().backward()
except Exception:
    traceback.print_exc()
""",
    "returns": EPISODE.format(
        ending="",
        after="""total, returns = 0, []
    for reward in reversed(rewards):
        total = reward + 0.9 * total
        returns.insert(0, total)
    (returns[step] * net(states[0])).sum().backward()""",
    ),
    "end of episode": EPISODE.format(ending="fit(states[-1])", after=""),
    "squeezed steps": EPISODE.format(ending="", after="fit(torch.stack(states).squeeze())"),
    "zipped steps": EPISODE.format(
        ending="", after="for x, r in zip(states, torch.tensor(rewards)): fit(x * r)"
    ),
}


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(body, *flags, width=4):
        (tmp_path / "train.py").write_text(HEAD.format(width=width) + body)
        main(["--no-cache", "--format", "json", *flags])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", FOLLOWED)
def test_it_is_followed(check, name):
    body = FOLLOWED[name]
    assert [run["loss"] for run in check(body, "--coverage")] == ["checked"]
    assert check(body) == []
    assert {finding["code"] for finding in check(body, width=5)} == {"SHP101"}


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        ("for _ in range(8 / 2):\n    fit(torch.ones(4))", "failure", "`range` is given a float"),
        ("torch.func.vmap(net)(torch.ones(3, 4)).sum().backward()", "unfollowed-call", "vmap"),
        (
            "import absent\non_pictures(datasets.MNIST('.', True, T.Compose([absent.f, SMALL])))",
            "missing-library",
            "absent",
        ),
    ],
)
def test_the_cause_is_named(check, body, cause, words):
    [run] = check(body, "--coverage")
    assert (run["loss"], run["lost"][0]["cause"]) == ("unchecked", cause)
    assert words in run["lost"][0]["message"]


def test_flags_in_a_file(check, tmp_path):
    (tmp_path / "flags.txt").write_text("# sizes\n--rows=3\n\n--width=5\n")
    body = """
from absl import app, flags
flags.DEFINE_integer("rows", 1, "")
flags.DEFINE_integer("width", 4, "")
app.run(lambda _: fit(torch.ones(flags.FLAGS.rows, flags.FLAGS.width)))
"""
    [finding] = check(body, "--command", "python train.py --flagfile flags.txt")
    assert "(3, 5)" in finding["message"]
    assert check(body, "--command", "python train.py --flagfile=flags.txt --width 4") == []


def test_a_missing_config_is_not_to_be_declared(check):
    body = "import hydra\nhydra.main('conf', 'config')(lambda c: fit(torch.ones(c.n)))()"
    [run] = check(body, "--coverage")
    assert run["lost"][0]["help"].startswith("Put that config there")
