"""Devices in code that nobody calls, where the values themselves are not known."""

import torch
from torch import nn
from torch.nn import functional as F


class Wrapper(nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(4, 4)
        self.bias = nn.Parameter(torch.zeros(4))

    def forward(self, x):
        mean = self.encoder(x * 2 - 1)
        return mean + torch.randn(mean.size())  # warning: SHP604

    def contrast(self, x):
        scores = self.encoder(x)[:, :2]
        return F.cross_entropy(scores, torch.arange(len(scores)))  # warning: SHP604

    def sample(self, count):
        return self.head(torch.randn(count, 4))  # warning: SHP604

    def masked(self, x, lengths):
        mask = torch.arange(x.size(1)) < lengths.unsqueeze(1)
        return x * mask  # warning: SHP604

    def shifted(self, x, labels):
        return x + labels.type(torch.FloatTensor).view(-1, 1)  # warning: SHP604

    def floored(self, x):
        return torch.max(x, torch.zeros(4))  # warning: SHP604

    def filled(self, x: torch.Tensor, rows: torch.Tensor):
        x[0] = torch.ones(4)
        x[rows.view(-1)] = torch.ones(4)  # warning: SHP604

    def chosen(self, x):  # never runs
        best = torch.min(self.encoder(x), dim=1)[1]
        return [torch.eye(4)[each] for each in best]  # an index without axes is read as a number

    def scaled(self, x, scale):
        return x * (scale * torch.arange(4)).to(x.device)

    def weighted(self, x, weights):
        weights = weights * torch.ones(4)
        return x * weights.to(x.device)

    def load_bias(self, bias):
        return self.bias + torch.ones(4)


class Packed(nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, x):
        states, lengths = self.encoder(x)
        mask = torch.arange(states.size(1)) < lengths.unsqueeze(1)
        return states * mask.to(states.device)


class Switched(nn.Module):
    def __init__(self, use_gpu=False):
        super().__init__()
        self.use_gpu = use_gpu

    def forward(self, x):
        scale = torch.ones(4)
        if self.use_gpu:
            scale = scale.cuda()
        return x * scale + torch.ones(4)  # warning: SHP604


class Agent:
    def __init__(self, device="cpu"):
        self.device = device
        self.policy = nn.Linear(4, 2).to(device)

    def act(self):
        return self.policy(torch.zeros(1, 4))  # warning: SHP604

    def act_there(self, state):
        return self.policy((state + torch.ones(4)).to(self.device))


def angles(length, device):
    return torch.outer(torch.arange(length), torch.arange(4, device=device))  # warning: SHP604


def blur(image):
    offset = torch.ones(4, device=image.device)
    return (image + offset) @ torch.ones(4, 4)  # warning: SHP604


# run: x = torch.ones(2, 4, device="cuda"); model = Wrapper(nn.Identity()).cuda()
# run: model(x)
# run: model.contrast(x)
# run: model.sample(2)
# run: model.masked(x, torch.tensor([4, 2]))
# run: model.shifted(x, torch.ones(2, device="cuda"))
# run: model.floored(x)
# run: model.filled(x, torch.zeros(1, dtype=torch.long, device="cuda"))
# run: model.scaled(x, 2)
# run: model.weighted(x, torch.ones(4))
# run: Wrapper(None).load_bias(None)
# run: Packed(lambda x: (x, torch.tensor([4, 2])))(x)
# run: Switched(True)(x)
# run: Agent("cuda").act()
# run: Agent("cuda").act_there(torch.ones(4))
# run: angles(3, "cuda")
# run: blur(x)


def onnx_forward(example):  # never runs
    return example.numpy()
