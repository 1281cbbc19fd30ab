"""Softmax along the axis that the next product sums, and along others."""

import torch
import torch.nn.functional as F
from torch import nn

queries, keys, values = torch.randn(3, 2, 4, 10, 8)


def over_the_keys():
    scores = queries @ keys.mT
    F.dropout(scores.softmax(-1)) @ values
    values.mT @ scores.softmax(-2)
    scores.softmax(-2).mT @ values
    torch.einsum("bhqk,bhkd->bhqd", scores.softmax(3), values)
    torch.einsum("...qk,...kd->...qd", scores.softmax(-1), values)


def over_the_queries():
    weights = F.softmax(queries @ keys.mT / 8, dim=2)  # warning: SHP908
    F.dropout(weights).float() @ values


def over_the_heads():
    weights = nn.Softmax(dim=1)(queries @ keys.mT)  # warning: SHP908
    torch.einsum("bhqk,bhkd->bhqd", weights, values)


def diffusion_over_a_graph():
    steps = (queries @ keys.mT).softmax(-1)
    values.mT @ steps
    torch.einsum("bhvd,bhvw->bhwd", values, steps)


def codebook():
    table, logits = nn.Embedding(6, 8).weight, torch.randn(2, 6, 5, 7)
    torch.einsum("bnhw,nd->bdhw", F.gumbel_softmax(logits, dim=1), table)
    chosen = F.gumbel_softmax(logits)  # warning: SHP908
    torch.einsum("bnhw,nd->bdhw", chosen, table)


def talking_heads():
    weights = (queries @ keys.mT).softmax(-1)
    torch.einsum("bhij,hg->bgij", weights, nn.Parameter(torch.ones(4, 4)))


def items_assigned_to_slots():
    slots = torch.randn(2, 4, 3, 8)
    (slots @ keys.mT).softmax(-2) @ values
    shares = (queries @ keys.mT).softmax(-2)
    shares / shares.sum(-1, keepdim=True) @ values


def transition_probabilities():
    nodes = torch.randn(10, 3)
    steps = (nodes @ nodes.T).softmax(1)
    torch.randn(5, 10) @ steps
    torch.einsum("bhvd,vw->bhwd", values, steps)


def linear_attention():
    context = torch.einsum("bhnd,bhne->bhde", keys.softmax(-2), values)
    queries.softmax(-1) @ context
