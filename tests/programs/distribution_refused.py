"""Parameters and values that do not broadcast."""

import torch
from torch.distributions import Categorical, Normal


def unequal_parameters():
    return Normal(torch.zeros(5, 3), torch.ones(4))  # error: SHP401


def one_hot_for_an_index():
    choice = Categorical(logits=torch.zeros(5, 4))
    return choice.log_prob(torch.zeros(5, 4, dtype=torch.long))  # error: SHP401
