"""A loop does not run a model again on a like state, and must notice whatever is not alike."""

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from unseen import hide

POOL = 1
SEEN = []


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(*(nn.Linear(8, 8) for _ in range(16)))
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(8, 4))
        self.calls = 0

    def forward(self, x):
        return self.head(self.body(x))[:, ::POOL]


class Recording(Net):
    def forward(self, x):
        self.last = super().forward(x)
        self.calls += 1
        SEEN.append(self.last)
        return [self.last] if self.training else [self.last, x]


class Pairs(Dataset):
    def __init__(self):
        self.net = Net()

    def __len__(self):
        return 40

    def __getitem__(self, index):
        return {"x": self.net(torch.zeros(2, 8)).detach()}


def a_deep_layer_is_replaced():
    net = Net()
    for width in (4, 4, 4, 6):
        out = net(torch.zeros(2, 8))
        if width == 6:
            net.head[1] = nn.Linear(8, width)
    for _ in (0, 1):
        out = net(torch.zeros(2, 8))  # shape: (2, 6)
    return out


def the_same_line_sees_the_new_layer():
    net, outs = Net(), []
    for width in (4, 4, 6, 6):
        net.head[1].weight.data = torch.zeros(width, 8)
        net.head[1].bias.data = torch.zeros(width)
        outs.append(net(torch.zeros(2, 8)))
    joined = torch.cat(outs, dim=1)  # shape: (2, 20)
    return joined


def a_global_changes():
    global POOL
    net, outs = Net(), []
    for step in (1, 1, 2, 1):
        POOL = step
        outs.append(net(torch.zeros(2, 8)))
    joined = torch.cat(outs, dim=1)  # shape: (2, 14)
    return joined


def effects_are_repeated():
    net = Recording()
    SEEN.clear()
    for mode in (True, True, False, False, True):
        parts = net.train(mode)(torch.zeros(2, 8))
        parts.append(parts[0])
    seen = torch.stack(SEEN)  # shape: (5, 2, 4)
    joined = torch.cat(parts, dim=1)  # shape: (2, 8)
    return seen.view(net.calls, 8), joined


def a_result_is_changed_in_place():
    net = Net()
    for _ in "abc":
        out = net(torch.zeros(2, 8)).detach()
        out.unsqueeze_(0)
    last = out  # shape: (1, 2, 4)
    return last


def sizes_follow_the_input():
    net = Net()
    first, second = torch.zeros(hide(3), 8), torch.zeros(hide(5), 8)
    outs = []
    for x in (first, first, second):
        outs.append(net(x))
    return outs[2].view(5, 4), outs[0].view(3, 4)


def batches_are_new_in_each_epoch():
    loader = DataLoader(Pairs(), batch_size=4)
    for _ in range(3):
        for batch in loader:
            batch["x"] = batch["x"].unsqueeze(0)
            batch["x"].view(1, 4, 2, 4)


def fails_only_in_a_late_round():
    net = Net()
    for width in (8, 8, 8, 7):
        net.body(torch.zeros(2, width))  # error: SHP101


# Called here, since a function that nobody calls cannot count on the value of POOL.
a_deep_layer_is_replaced()
the_same_line_sees_the_new_layer()
a_global_changes()
effects_are_repeated()
a_result_is_changed_in_place()
sizes_follow_the_input()
batches_are_new_in_each_epoch()
