"""A graph layer: each node adds up the messages that arrive along its edges."""

import torch
from torch import nn


class GraphConvolution(nn.Module):
    def __init__(self, in_features, out_features):
        super().__init__()
        self.message = nn.Linear(in_features, out_features)

    def forward(self, nodes, edges):
        sources, targets = edges
        messages = self.message(nodes)[sources]
        totals = messages.new_zeros(nodes.size(0), messages.size(1))
        return totals.scatter_add(0, targets, messages).relu()


if __name__ == "__main__":
    edges = torch.tensor([[0, 1, 2, 3, 3], [1, 2, 3, 0, 1]])
    print(GraphConvolution(8, 16)(torch.randn(4, 8), edges).shape)
