"""Samples and densities of the common distributions."""

import torch
from torch import distributions
from torch.distributions import Independent, MultivariateNormal, kl_divergence
from torch.distributions.categorical import Categorical
from torch.distributions.normal import Normal


class Squashed(Normal):
    def log_prob(self, value):
        return super().log_prob(value).sum(-1, keepdim=True)


class Custom(distributions.Distribution):
    def sample(self, sample_shape=()):
        return torch.zeros(9)


policy = Normal(torch.zeros(5, 3), torch.ones(3))
action = policy.rsample()  # shape: (5, 3)
particles = policy.sample((7,))  # shape: (7, 5, 3)
each = policy.log_prob(particles)  # shape: (7, 5, 3)
joint = Independent(policy, 1).log_prob(action)  # shape: (5,)
divergence = kl_divergence(policy, Normal(0.0, 1.0))  # shape: (5, 3)
summed = Squashed(action, 1.0).log_prob(action)  # shape: (5, 1)
own = Custom(validate_args=False).sample()  # shape: (9,)

choice = Categorical(logits=torch.zeros(5, 4))
chosen = choice.sample()  # shape: (5,) int64
surprise = -choice.log_prob(chosen) * choice.entropy()  # shape: (5,) float32

correlated = MultivariateNormal(torch.zeros(5, 3), torch.eye(3))
density = correlated.log_prob(correlated.sample([2]))  # shape: (2, 5)
