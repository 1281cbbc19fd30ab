"""Methods that return a new tensor, called as if they worked in place."""

import torch
from torch import nn


def attend(scores: torch.Tensor, padding):
    scores.masked_fill(padding, -1e9)  # warning: SHP910
    return scores.softmax(dim=-1)


def batched(x):
    x.unsqueeze(0)  # warning: SHP910
    return x


def cast():
    x = torch.ones(3)
    x.double()  # warning: SHP910
    x.float()
    return x


def followed_by_its_failure():
    labels = torch.ones(3)
    labels.long()
    return torch.ones(4)[labels]  # error: SHP303


def in_place(model, x: torch.Tensor):
    model.to(torch.float64)
    x.unsqueeze_(0)
    layer = nn.Linear(2, 2)
    layer.double()
    return model, layer, x


def is_viewable(x: torch.Tensor):
    try:
        x.view(-1)
    except RuntimeError:
        return x.contiguous()
    return x


def confined(boxes, low, high):
    boxes.clamp(low, high, inplace=True)
    return boxes


def floored(x):
    x.clamp(min=0)  # warning: SHP910
    return x


def sent(x: torch.Tensor):
    x.to(dtype=torch.float64, non_blocking=True)  # warning: SHP910
    return x


def unused(x: torch.Tensor):
    x.view(-1)


# run: attend(torch.ones(2, 3), torch.ones(2, 3).bool())
# run: batched(torch.ones(3))
# run: in_place(nn.Linear(2, 2), torch.ones(2))
# run: is_viewable(torch.ones(2, 3).t())
# run: confined(type("Boxes", (), {"clamp": lambda *_, inplace: None})(), 0, 1)
# run: floored(torch.ones(2))
# run: sent(torch.ones(2))
# run: unused(torch.ones(2))
