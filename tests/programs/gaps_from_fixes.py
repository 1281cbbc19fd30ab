"""Mistakes of the kinds that public fix commits mend, each beside its working form."""

import inspect
import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from unseen import hide


def default(value, fallback):
    if value is not None:
        return value
    is_lazy = inspect.isfunction(fallback) or inspect.ismethod(fallback)
    return fallback() if is_lazy else fallback


def fallbacks():
    x = torch.ones(default(None, 3), default(None, lambda: 4), default(5, 6))  # shape: (3, 4, 5)
    return x


def layer_past_the_end():
    layers = nn.ModuleList([nn.ReLU(), nn.ReLU()])
    layers[1], layers[-2], layers[:5]
    layers[2]  # error: SHP304


def stack_of_floats():
    torch.stack([torch.ones(2).sum(), torch.ones(3).sum()])
    torch.stack([torch.ones(2).sum().item() for _ in range(3)])  # error: SHP801


def stack_from_two_branches(skips):
    costs = [torch.ones(3).sum()]
    if skips:
        costs.append(torch.zeros(1))
    else:
        costs.append(torch.zeros(()))
    return torch.stack(costs)  # warning: SHP403


def stack_from_branches_that_agree():
    costs, is_flat = [], random.randrange(2) == 0
    for _ in range(2):
        if is_flat:
            costs.append(torch.zeros(1))
        else:
            costs.append(torch.zeros(()))
    return torch.stack(costs)


def backward_of_a_vector():
    weights = torch.ones(3, requires_grad=True)
    (weights * 2).backward(torch.ones(3))
    (weights * 2).backward()  # error: SHP201


def gradient_of_another_shape():
    weights = torch.ones(3, requires_grad=True)
    torch.autograd.grad(weights * 2, weights, torch.ones(3))
    torch.autograd.grad(weights * 2, weights, grad_outputs=torch.ones(3, 1))  # error: SHP404


def stored_gradient():
    weights = torch.ones(3, 4, requires_grad=True)
    weights.sum().backward()
    step = weights.grad * 0.1  # shape: (3, 4)
    step @ weights.grad  # error: SHP101


def channels_last_through_layers():
    frames = torch.rand(2, 12, 12, 3).permute(0, 3, 1, 2)
    features = F.max_pool2d(nn.BatchNorm2d(4)(nn.Conv2d(3, 4, 3)(frames)).relu(), 2)
    features.reshape(2, -1), features.view(2, 4, -1)
    features.view(2, -1)  # warning: SHP202


def spectrum():
    bins = torch.from_numpy(np.abs(np.fft.rfft(np.zeros((2, 16)))))  # shape: (2, 9)
    bins @ torch.ones(8, 3).double()  # error: SHP101


def sparse_product():
    edges = torch.sparse_coo_tensor([[0], [1]], torch.ones(1), (5, 6))
    nodes = torch.sparse.mm(edges, torch.ones(6, 2))  # shape: (5, 2)
    torch.spmm(edges, nodes)  # error: SHP101


def hits(scores, labels, counts):
    best = scores.topk(max(counts), 1, True, True)[1].t()
    correct = best.eq(labels.view(1, -1).expand_as(best))
    correct[:1].view(-1)
    return correct[: counts[1]].view(-1)  # warning: SHP202


def batch_of_unknown_size():
    hits(hide(torch.rand(4, 10)), hide(torch.zeros(4)), (1, 5))


def hits_without_a_caller(scores, labels, counts=(1,)):
    best = scores.topk(max(counts), 1)[1].t()
    correct = best.eq(labels.view(1, -1).expand_as(best))
    correct[:1].view(-1)
    for count in counts:
        correct[:count].reshape(-1)
        correct[:count].view(-1)  # warning: SHP202


def frames_as_channels(x):
    frames = nn.BatchNorm1d(30)(nn.Linear(4, 12)(x.squeeze()))  # shape: (?, 30, 12)
    return frames


# run: stack_from_two_branches(True)
# run: hits_without_a_caller(torch.rand(4, 10), torch.zeros(4), (1, 5))
# run: frames_as_channels(torch.rand(2, 30, 4))
