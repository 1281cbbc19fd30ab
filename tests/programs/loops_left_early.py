"""What a training loop carries from round to round is not lost when it is left early."""

import torch
from torch import nn

net = nn.Linear(4, 2)
seen, losses, kept, steps = torch.zeros(0, 2), [], [], 0


def grow():
    global wide
    wide = torch.zeros(steps + 1)


wide = torch.zeros(1)
for epoch in range(5):
    out = net(torch.randn(3, 4))
    loss = out.sum()
    loss.backward()
    losses.append(loss.item())
    kept.append(torch.zeros(epoch + 1))
    seen = torch.cat([seen, out.detach()])
    grow()
    steps += 1
last = out  # shape: (3, 2)
seen @ torch.ones(2, 7) + torch.ones(15, 7)
torch.tensor(losses) + torch.ones(5)
kept[-1] + torch.ones(5)
wide @ torch.ones(5)


def state_from_the_first_epoch():
    state = torch.zeros(3, 4)
    for _ in range(50):
        for _ in range(2):
            out = net(torch.randn(3, 4) + state)  # error: SHP401
            out.sum().backward()
        state = out.detach()
