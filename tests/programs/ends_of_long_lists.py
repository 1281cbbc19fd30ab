import numpy as np
import torch
from unseen import hide


def states():
    seen = []
    for _ in range(hide(3)):
        seen.append((torch.ones(2, 5), 1.0))
    first = seen[0][0]  # shape: (2, 5)
    last = seen.pop()[0]  # shape: (2, 5)
    rest = seen[-1][0]  # shape: (2, 5)
    return first, last, rest


def growing():
    maps = [torch.ones(1, 4)]
    for _ in range(hide(2)):
        maps.append(torch.cat([maps[-1], maps[0]], 1))
    return maps[0].view(4), maps[-1].view(12)


def drawn():
    some = torch.from_numpy(np.random.choice(hide([1, 2, 3]), 2))  # shape: (2,)
    rows = torch.from_numpy(np.random.default_rng().choice(hide(np.ones((5, 3))), 2))
    return some, rows[0, 2]
