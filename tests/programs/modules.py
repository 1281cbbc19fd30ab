"""Modules as people build, edit and wrap them."""

import copy
from collections import OrderedDict

import torch
from torch import nn
from torch.utils.checkpoint import checkpoint, checkpoint_sequential


class Stages(nn.Module):
    def __init__(self, widths):
        super().__init__()
        self.count = len(widths) - 1
        for index, (inner, outer) in enumerate(zip(widths, widths[1:])):
            self.add_module(f"stage{index}", nn.Linear(inner, outer))
        self.register_buffer("scale", torch.ones(widths[-1]))

    def forward(self, x):
        for index in range(self.count):
            x = getattr(self, f"stage{index}")(x)
        return x * self.scale


class Padded(nn.Conv2d):
    def forward(self, x):
        return super().forward(nn.functional.pad(x, [self.kernel_size[0] // 2] * 4))


class Auxiliary(nn.Module):
    def forward(self, x):
        return torch.stack([x, x]) if self.training else x


class Halve(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.width = x.shape[-1] // 2
        ctx.save_for_backward(x)
        return x[..., : ctx.width]


x = torch.ones(2, 3)


def containers():
    a = Stages([3, 4, 5])(x)  # shape: (2, 5)
    named = nn.Sequential(OrderedDict([("body", nn.Linear(3, 4)), ("head", nn.Linear(4, 5))]))
    b = named[:1](x)  # shape: (2, 4)
    c = nn.Sequential(*list(named.children())[:-1])(x)  # shape: (2, 4)
    named.head = nn.Linear(4, 6)
    d = named(x)  # shape: (2, 6)
    heads = nn.ModuleDict({name: nn.Linear(3, len(name)) for name in ("a", "bc")})
    e = torch.cat([head(x) for head in heads.values()], 1)  # shape: (2, 3)
    f = (nn.Sequential(nn.Linear(3, 3)) * 2)(x)  # shape: (2, 3)
    weights = nn.ParameterDict({"a": nn.Parameter(torch.ones(3, 7))})
    h = x @ weights["a"]  # shape: (2, 7)
    i = x @ nn.ParameterList([torch.ones(3, 2)])[0]  # shape: (2, 2)
    k = Padded(3, 4, 3)(torch.ones(1, 3, 5, 5))  # shape: (1, 4, 5, 5)


def wrappers():
    model = nn.Sequential(nn.Linear(3, 4), Auxiliary())
    a = nn.DataParallel(copy.deepcopy(model))(x)  # shape: (2, 2, 4)
    b = copy.deepcopy(model).eval()(x)  # shape: (2, 4)
    c = checkpoint(model, x, use_reentrant=False)  # shape: (2, 2, 4)
    d = checkpoint_sequential(model, 2, x, use_reentrant=False)  # shape: (2, 2, 4)
    e = torch.no_grad()(model)(x)  # shape: (2, 2, 4)
    f = Halve.apply(torch.ones(2, 6))  # shape: (2, 3)
    g = nn.utils.spectral_norm(nn.Linear(3, 5))(x)  # shape: (2, 5)


def hooks():
    layer = nn.Linear(3, 4)
    handle = layer.register_forward_hook(lambda module, args, output: output.mean(0))
    a = layer(x)  # shape: (4,)
    handle.remove()
    layer.register_forward_pre_hook(lambda module, args: args[0][None])
    b = layer(x)  # shape: (1, 2, 4)


def head_replaced_with_the_wrong_width():
    model = Stages([3, 4, 5])
    model.stage1 = nn.Linear(8, 5)
    model.stage1(model.stage0(x))  # error: SHP101
