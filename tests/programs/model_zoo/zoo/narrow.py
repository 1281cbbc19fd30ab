from torch import nn


def narrow():
    return nn.Linear(4, 3)
