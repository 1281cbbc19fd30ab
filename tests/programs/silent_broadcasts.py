"""A column against a vector: by accident, and on purpose."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

inputs, targets, labels = torch.randn(8, 4), torch.randn(8), torch.randint(0, 2, (8,))
regressor, classifier = nn.Linear(4, 1), nn.Linear(4, 2)


def squared_error():
    ((regressor(inputs) - targets) ** 2).mean()  # warning: SHP902


def accuracy_of_a_threshold():
    (labels == (regressor(inputs).sigmoid() > 0.5).long()).sum()  # warning: SHP902


def accuracy_of_a_kept_axis():
    classifier(inputs).argmax(1, keepdim=True).eq(labels).sum()  # warning: SHP902


def noise_on_a_product():
    inputs @ torch.randn(4, 1) + 0.1 * torch.randn(8)  # warning: SHP902


def chosen_values_against_their_targets():
    classifier(inputs).gather(1, labels[:, None]) - targets  # warning: SHP902


def targets_stored_as_a_column():
    column = torch.from_numpy(np.zeros(8).reshape(-1, 1)).float()
    regressor(inputs).squeeze(1) - column  # warning: SHP902


def both_sides_adapted():
    column = targets.unsqueeze(1)
    regressor(inputs).squeeze() - column  # warning: SHP902


def one_mistake_in_several_terms():
    chance = regressor(inputs).sigmoid()
    hits = targets * chance.log()  # warning: SHP902
    (hits + (1 - targets) * (1 - chance).log()).mean()


def one_mistake_before_a_loss():
    goal = targets + 0.9 * regressor(inputs)  # warning: SHP902
    F.mse_loss(regressor(inputs), goal)


def one_mistake_after_a_loss():
    predictions = regressor(inputs)
    F.mse_loss(predictions, targets)  # warning: SHP901
    (predictions - targets).abs().mean()


def shapes_agree():
    regressor(inputs).squeeze(1) - targets
    regressor(inputs) - targets[:, None]
    regressor(inputs[:1]) - targets[:1]


def outer_differences():
    scores = regressor(inputs).squeeze(1)
    scores[:, None] - scores
    scores.unsqueeze(1) - targets
    others = regressor(inputs + 1)
    others.view(-1, 1) - scores
    column = others.squeeze(1).unsqueeze(1)
    column - scores
    targets.view(-1, 1) - scores
    labels.reshape(8, 1).float() == labels


def pairwise_ranking():
    scores = regressor(inputs)
    scores - scores.squeeze(1)
    scores.tanh() - scores.tanh().view(-1)
    scores - scores.detach()[:, 0]


def squared_distances():
    norms = (inputs * inputs).sum(1, keepdim=True)
    norms + (inputs * inputs).sum(1) - 2 * inputs @ inputs.t()
    inputs.max(1, keepdim=True).values - targets


def sizes_that_are_equal_by_chance():
    gate = regressor(inputs)
    gate * nn.Parameter(torch.randn(8))
    gate * torch.ones(8)
    gate - torch.linspace(0, 1, 8)
    nn.Linear(4, 8)(inputs).argmax(1, keepdim=True) == torch.arange(8)


def lessons_in_broadcasting():
    torch.ones(8, 1) + torch.ones(8)
    torch.randn(8, 1) - targets
    torch.tensor([[1.0], [2.0]]) * torch.tensor([3.0, 4.0])


def softmax_of_one_score():
    regressor(inputs).softmax(-1)  # warning: SHP904
    regressor(inputs).softmax(0)


def graph_attention_scores():
    nodes, source, target = torch.randn(6, 4), nn.Linear(4, 1), nn.Linear(4, 1)
    return source(nodes) + target(nodes).squeeze(1)


def warning_that_a_test_expects():
    with pytest.warns(UserWarning):
        F.mse_loss(torch.randn(6, 1), torch.randn(6))


def softmax_over_one_candidate():
    best = torch.randn(6, 4).topk(1).values.softmax(-1)
    queries, context = torch.randn(2, 4, 6, 8), torch.randn(2, 4, 1, 8)
    return best, (queries @ context.mT).softmax(-1)


def kept_sum_against_a_flat_prediction():
    surprise = classifier(inputs).sum(1, keepdim=True)
    surprise - regressor(inputs)
    surprise.squeeze(1) - regressor(inputs).view(-1)
    surprise - regressor(inputs).view(-1)  # warning: SHP902


def squeezed_map_against_stored_targets():
    column = torch.from_numpy(np.zeros((8, 1))).float()
    nn.Conv2d(3, 1, 4)(torch.randn(8, 3, 4, 4)).squeeze() - column  # warning: SHP902
