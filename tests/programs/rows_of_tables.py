import random
from collections import namedtuple

import numpy as np
import torch

Step = namedtuple("Step", "state reward")


def transposed():
    memory = []
    for _ in range(5000):
        memory.append(Step(np.ones(4), random.random()))
    batch = Step(*zip(*memory, strict=True))
    states = torch.tensor(np.array(batch.state))  # shape: (?, 4)
    return states


def a_row_that_is_read():
    rows = [[1.0, 2.0, 3.0] for _ in range(20)]
    row = torch.tensor(rows[random.randrange(20)])  # shape: (3,)
    return row


def a_row_that_is_changed():
    rows = [[1.0] for _ in range(20)]
    rows[random.randrange(1)].append(2.0)
    torch.tensor(rows[0]).view(2)


def a_row_that_is_changed_under_a_name():
    rows = [[1.0] for _ in range(20)]
    row = rows[random.randrange(1)]
    row += [2.0]
    torch.tensor(rows[0]).view(2)


def fill(bucket):
    bucket.append(1.0)


def buckets_that_a_helper_fills():
    buckets = [[] for _ in range(20)]
    fill(buckets[random.randrange(1)])
    torch.tensor(buckets[0]).view(1)


def a_row_that_a_helper_changes():
    rows = [[1.0] for _ in range(20)]
    fill(rows[random.randrange(1)])
    torch.tensor(rows[0]).view(2)


def some_labels_only():
    rows = [[label, "name"] for label in range(20)]
    torch.nn.functional.one_hot(torch.tensor([rows[random.randrange(3)][0]]), 3)
