import torch
from unseen import hide

Flattening = hide(type("Base", (), {"__call__": hide(lambda self, x: self.forward(x.flatten()))}))


class Row(Flattening):
    def forward(self, x):
        return x


row = Row()(torch.ones(2, 3))
row.dot(row)
