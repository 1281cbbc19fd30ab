import contextlib

import torch
from torch import nn
from unseen import hide

device = "cuda" if torch.cuda.is_available() else "cpu"


def on_gpu(*sizes):
    return torch.ones(*sizes, device=device)


def exceptions():
    x = on_gpu(3, 4)
    x * torch.tensor(2.0) + torch.ones(3).sum()
    x[torch.tensor([0, 1])]
    x[0] = torch.ones(4)
    x.copy_(torch.ones(3, 4))
    x.expand_as(torch.ones(3, 4)).view_as(torch.ones(12))
    x + torch.ones(4).to(x) + torch.ones(4, device=x.device)


class Listed(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = [nn.Linear(4, 4) for _ in range(2)]
        for number, layer in enumerate(self.layers):
            self.add_module(hide(f"layer{number}"), layer)
        self.register_buffer("mean", None)
        self.mean = torch.zeros(4)
        self.gain = nn.Parameter(torch.ones(4)).float()

    def forward(self, x):
        return self.layers[1](x) * self.gain - self.mean


class Applying(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = torch.ones(4)

    def _apply(self, fn, recurse=True):
        self.table = fn(self.table)
        return self

    def forward(self, x):
        return x + self.table


class Switched(nn.Module):
    def __init__(self, use_cuda=False):
        super().__init__()
        self.use_cuda = use_cuda

    def forward(self, x):
        state = torch.zeros(4)
        return x + (state.cuda() if self.use_cuda else state)


def registered_in_other_ways():
    Listed().to(device)(on_gpu(3, 4))
    nn.Sequential(Applying()).to(device)(on_gpu(3, 4))
    Switched(True)(on_gpu(3, 4))


def moved_by_unseen_code():
    inner = nn.Linear(4, 2)
    hide(nn.Sequential(inner)).to(device)
    inner(on_gpu(3, 4))


def device_of_a_parameter():
    model = nn.Linear(4, 2).cuda()
    model(torch.ones(3, 4).to(next(model.parameters()).device))


def asks_first():
    x = torch.ones(4).to(hide("cuda"))
    noise = torch.ones(4)
    x + (noise.cuda() if x.is_cuda else noise)


@contextlib.contextmanager
def placed():
    with torch.device(device):
        yield


def made_in_an_unread_block():
    with placed():
        model = nn.Linear(4, 2)
    model(on_gpu(3, 4))


def default_device():
    torch.set_default_device(device)
    x = nn.Linear(4, 2)(torch.ones(3, 4).cuda())
    torch.set_default_device(None)
    x + on_gpu(2)
