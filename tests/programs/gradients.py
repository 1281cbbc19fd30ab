import numpy as np
import torch
from torch import nn
from unseen import hide


def output_of_a_layer():
    nn.Linear(4, 2)(torch.ones(3, 4)).relu().cpu().numpy()  # error: SHP605


def list_of_losses():
    losses = [nn.Linear(4, 2)(torch.ones(4)).sum() for _ in range(2)]
    np.array(losses)  # error: SHP605


def asked_for():
    (torch.ones(3, requires_grad=True) * 2).numpy()  # error: SHP605


def detached():
    y = nn.Linear(4, 2)(torch.ones(3, 4))
    y.detach().numpy(), y.data.numpy(), y.argmax(1).numpy(), y.numpy(force=True)
    torch.autograd.Variable(y).numpy(), torch.ones(2).type_as(y).numpy()
    nn.BatchNorm1d(4).running_mean.numpy()
    nn.Embedding.from_pretrained(torch.ones(3, 4))(torch.tensor([0])).numpy()
    with torch.no_grad():
        y.numpy()


@torch.inference_mode()
def in_inference_mode():
    nn.Linear(4, 2)(torch.ones(3, 4)).numpy()


def frozen():
    layer = nn.Linear(4, 2)
    for parameter in layer.parameters():
        parameter.requires_grad = False
    layer(torch.ones(3, 4)).numpy()


def frozen_by_unseen_code():
    layer = nn.Linear(4, 2)
    hide(layer).requires_grad_(False)
    layer(torch.ones(3, 4)).numpy()


def switched_off():
    with torch.set_grad_enabled(hide(False)):
        nn.Linear(4, 2)(torch.ones(3, 4)).numpy()
