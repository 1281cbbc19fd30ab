"""Loops are cut short in many ways. On random trainings that work, no claim may be wrong."""

import random

from harness import Execution, Program, described, fits

HEADER = """\
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(*(nn.Linear(4, 4) for _ in range(24)))
        self.head, self.steps, self.last, self.log = nn.Linear(4, 3), 0, torch.zeros(1, 3), []
        self.stride = 1

    def forward(self, x):
        return self.head(self.body(x))[:: self.stride]

def step(net, x):
    net.steps += 1
    net.last = net(x)
    return net.last

net = Net()
loader = DataLoader(TensorDataset(torch.zeros(11, 4)), batch_size=2)
x = torch.zeros(2, 4)
a = b = c = torch.zeros(2, 3)
rows, table, count, width, epoch, i, flag = [a], {"k": a}, 0, 3, 0, 0, False
Net.forward(net, x), step(net, x)
"""
STATEMENTS = """
    {v} = net(x) ; {v} = step(net, x) ; {v} = net(torch.zeros(width, 4)) ; {v} = {v} ; {v} = {v} + 1
    {v} = torch.cat([{v}, {v}[:1]]) ; {v} = {v}.t() ; {v} = rows[-1] ; {v} = net.last
    {v} = table["k"] ; table["k"] = {v} ; rows.append({v}) ; rows = [{v}] ; net.log.append(1)
    count += 1 ; count = 0 ; width += 1 ; width = {n} ; flag = not flag ; flag = True
    {v} = torch.zeros(count, 3) ; {v} = torch.zeros(len(rows), 3) ; {v} = torch.zeros(net.steps, 3)
    net.head = nn.Linear(4, {n}) ; net.stride = {n} ; net.train(flag) ; {v} = {v}.double()
    {v} = {v}.clone().detach().unsqueeze_(0)[0] ; {v} = torch.zeros(len(net.log), 2)
"""
CONDITIONS = """
    epoch == {n} ; epoch > {n} ; i == {n} ; i % 2 ; count > {n} ; count == {n} ; flag ; not flag
    len(rows) > {n} ; net.steps > 1{n} ; len({v}) > {n} ; net.training ; len(net.log) == {n}
"""
LOOPS = ["for i, (x,) in enumerate(loader):", "for i in range(5):", "for i in range(0, 9, 2):"]
PROBES = [
    "a",
    "b",
    "c",
    "net.last",
    "rows[-1]",
    'table["k"]',
    "net(x)",
    "torch.zeros(count, width)",
]


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def source(self):
        inner = [*self._block(2), "        net(x).sum().backward()", *self._block(2)]
        epoch = [*self._block(1), f"    {self.rng.choice(LOOPS)}", *inner, *self._block(1)]
        probes = [f"out{n} = {probe}" for n, probe in enumerate(PROBES)]
        return HEADER + "\n".join(["for epoch in range(6):", *epoch, *probes, ""])

    def _block(self, depth):
        for _ in range(self.rng.randint(1, 3)):
            is_guarded = self.rng.random() < 0.5
            if is_guarded:
                yield "    " * depth + f"if {self._filled(CONDITIONS)}:"
            yield "    " * (depth + is_guarded) + self._filled(STATEMENTS)

    def _filled(self, templates):
        text = self.rng.choice(templates.strip().replace("\n", ";").split(";")).strip()
        for hole, options in {"{v}": "abc", "{n}": "1234"}.items():
            while hole in text:
                text = text.replace(hole, self.rng.choice(options), 1)
        return text


def claims_of(seed, folder):
    """For each probe whether the claim fits, and whether it is exact. None if the program fails."""
    path = folder / f"training{seed}.py"
    path.write_text(Generator(seed).source())
    program = Program(path)
    execution = Execution(program)
    if execution.exceptions:
        return None
    report = program.check()
    assert not [f.message for f in report.findings if f.severity == "error"], seed
    first_probe = path.read_text().count("\n") - len(PROBES) + 1
    return [
        (fits(claim, real), all(size.isdigit() for size in claim[0]))
        for place, infos in program.inferred(report).items()
        if place[1] >= first_probe
        for claim in map(described, infos)
        for real in execution.tensors[place]
    ]


def test_no_claim_after_a_training_is_wrong(tmp_path):
    seeds = range(16)
    claims = {seed: found for seed in seeds if (found := claims_of(seed, tmp_path))}
    assert [seed for seed, found in claims.items() if not all(fit for fit, _ in found)] == []
    assert sum(is_exact for found in claims.values() for _, is_exact in found) > 2 * len(seeds)
