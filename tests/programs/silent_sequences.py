"""Sequence-first layers against batch-first data, and the other way round."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from unseen import hide

loader = DataLoader(TensorDataset(torch.randint(9, (20, 10))), batch_size=8)
embed = nn.Embedding(9, 4)


def batches_from_a_loader():
    for (tokens,) in loader:
        x = embed(tokens)
        nn.LSTM(4, 6, batch_first=True)(x)
        nn.LSTM(4, 6)(x.transpose(0, 1))
        nn.LSTM(4, 6)(x)  # warning: SHP909
        nn.GRU(4, 6, batch_first=True)(x.transpose(0, 1))  # warning: SHP909
        nn.TransformerEncoderLayer(4, 2, 8)(x)  # warning: SHP909


def the_order_is_not_shown():
    nn.LSTM(4, 6)(torch.randn(8, 10, 4))
    for (x,) in DataLoader(TensorDataset(torch.randn(16, 8, 4)), batch_size=8):
        nn.LSTM(4, 6)(x)


def items_are_the_steps():
    for (tokens,) in loader:
        nn.GRU(4, 6)(embed(tokens)[:, :1])
        nn.GRU(4, 6)(embed(tokens), torch.zeros(1, 10, 6))


def named_batch(x):
    batch_size, length, _ = x.shape
    attention = nn.MultiheadAttention(4, 2)
    steps = x.transpose(0, 1)
    attention(steps, steps, steps)
    return attention(x, x, x)  # warning: SHP909


def heads_in_place_of_the_length():
    keys = torch.zeros(2, hide(4), 4, 8)
    queries = keys.transpose(1, 2)
    F.scaled_dot_product_attention(queries, queries, queries)
    F.scaled_dot_product_attention(queries, keys, queries)  # warning: SHP906


# run: named_batch(torch.ones(2, 3, 4))
