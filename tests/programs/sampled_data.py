"""Shapes that reach a layer through random choices and hand-made batches."""

import random
from collections import deque, namedtuple

import numpy as np
import torch
from torch import nn
from unseen import hide


def replay_buffer():
    memory = [(torch.randn(4), 1, 0.5) for _ in range(40)]
    states, actions, rewards = zip(*random.sample(memory, 8))
    batch = torch.stack(states)  # shape: (8, 4)
    chosen = torch.LongTensor(actions)  # shape: (8,)
    return nn.Linear(5, 2)(batch)  # error: SHP101


def replay_buffer_filled_in_a_loop():
    memory = deque(maxlen=1000)
    for _ in range(hide(20)):
        memory.append((torch.randn(4), random.randrange(2), random.random()))
    states, actions, rewards = zip(*random.sample(memory, 8))
    chosen = torch.LongTensor(actions)  # shape: (8,)
    gains = torch.FloatTensor(rewards)  # shape: (8,)
    return nn.Linear(5, 2)(torch.stack(states))  # error: SHP101


def any_item_of_a_long_list():
    samples = [torch.randn(3, 5) for _ in range(30)]
    sample = samples[random.randrange(30)]  # shape: (3, 5)
    several = torch.stack(random.choices(samples, k=6))  # shape: (6, 3, 5)


def items_that_differ():
    samples = [torch.randn(length, 5) for length in range(2, 30)]
    sample = random.choice(samples)  # shape: (?, 5)


def windows_at_random_offsets():
    data = torch.randint(0, 50, (1000,))
    starts = torch.randint(len(data) - 16, (4,))
    x = torch.stack([data[i : i + 16] for i in starts])  # shape: (4, 16)
    y = torch.stack([data[i + 1 : i + 17] for i in starts.tolist()])  # shape: (4, 16)


def decoding_until_the_end_token():
    cell, hidden = nn.GRUCell(4, 6), torch.zeros(1, 6)
    for _ in range(5):
        hidden = cell(torch.ones(1, 4), hidden)
        if hidden.argmax().item() == 99:
            break
        hidden @ torch.ones(4)  # warning: SHP101


def gradient_penalty():
    x = torch.randn(8, 3, 4, requires_grad=True)
    (slope,) = torch.autograd.grad((x * x).sum(), x)  # shape: (8, 3, 4)
    both = torch.autograd.grad(outputs=(x * x).sum(), inputs=[x], create_graph=True)
    return both[0].view(8, 10)  # error: SHP201


def closure_of_an_optimizer():
    layer, x = nn.Linear(3, 2), torch.ones(5, 4)
    optimizer = torch.optim.LBFGS(layer.parameters())

    def closure():
        return layer(x).sum()  # error: SHP101

    optimizer.step(closure)


def biases_of_a_factorization():
    users, biases = nn.Embedding(9, 4), nn.Embedding(9, 1)
    ids = torch.zeros(6, dtype=torch.long)
    offset = biases(ids) + biases(ids)
    return (users(ids) * users(ids)).sum(1) + offset  # warning: SHP902


Transition = namedtuple("Transition", "state action")


def sampled_records():
    memory = [Transition(torch.zeros(4), 1) for _ in range(20)]
    states = torch.stack(Transition(*zip(*random.sample(memory, 8))).state)  # shape: (8, 4)


def records_kept_in_a_loop():
    memory = deque(maxlen=100)
    for _ in range(hide(20)):
        memory.append(Transition(torch.zeros(4), random.randrange(2)))
    states = torch.stack(Transition(*zip(*random.sample(memory, 8))).state)  # shape: (8, 4)


def normalized_series():
    series = np.linspace(0, 20, 150)
    scaled = torch.from_numpy(series / (series.max() - series.min()))  # shape: (150,) float64


def policy_gradient():
    policy = torch.distributions.Categorical(logits=torch.rand(1, 3))
    log_probs = torch.stack([policy.log_prob(policy.sample()) for _ in range(12)])
    return log_probs * torch.rand(12)  # warning: SHP902


def attention_over_a_bag():
    bag = torch.rand(random.randint(4, 9), 8)
    return nn.Linear(8, 1)(bag).softmax(1)  # warning: SHP904
