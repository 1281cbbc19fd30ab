"""Bugs in library code, found with no input in sight."""

import torch
import torch.nn.functional as F
from einops import rearrange
from jaxtyping import Float
from torch import Tensor, nn


class FeedForward(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(dim, 4 * dim), nn.GELU(), nn.Linear(dim, dim))

    def forward(self, x):
        return self.net(x)  # error: SHP101


class Unpadded(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3)

    def forward(self, x):
        return F.relu(self.conv(x) + x)  # warning: SHP401


class Norm(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.project = nn.Linear(dim, dim)

    def forward(self, x):
        batch, length, dim = x.shape
        x = self.project(x)
        return x - x.mean(-1)  # warning: SHP907


class Attention(nn.Module):
    def __init__(self, dim, heads=8):
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(dim, 3 * dim)

    def split(self, x):
        parts = self.qkv(x).chunk(3, -1)
        return (rearrange(t, "b n (h d) -> b h n d", h=self.heads) for t in parts)

    def forward(self, x):
        q, k, v = self.split(x)
        return torch.bmm(q, k.transpose(-1, -2))  # error: SHP103

    def merged(self, x):
        q, k, v = self.split(x)
        mixed = (q @ k.mT).softmax(-1) @ v
        return mixed.transpose(1, 2).view(x.size(0), x.size(1), -1)  # warning: SHP202

    def pooled(self, x):
        q, k, v = self.split(x)
        return rearrange(q.mean(1), "b h n d -> b n (h d)")  # error: SHP702


class Tagger(nn.Module):
    def __init__(self, vocabulary, width, tags):
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width)
        self.rnn = nn.LSTM(width, width, bidirectional=True, batch_first=True)
        self.head = nn.Linear(width, tags)

    def forward(self, tokens):
        states, _ = self.rnn(self.embed(tokens))
        return self.head(states)  # error: SHP101


class Up(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.down = nn.Conv2d(channels, 2 * channels, 2, 2)
        self.up = nn.ConvTranspose2d(2 * channels, channels, 2, 2)
        self.mix = nn.Conv2d(channels, channels, 1)

    def forward(self, x):
        return self.mix(torch.cat([x, self.up(self.down(x))], dim=1))  # warning: SHP501


class Excite(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.gate = nn.Linear(4 * channels, 4 * channels)

    def forward(self, x):
        return x * self.gate(self.pool(x))  # error: SHP101


class Stage(nn.Module):
    def __init__(self, inner, outer, norm):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(inner, outer, 1), nn.BatchNorm2d(norm))

    def forward(self, x):
        return self.layers(x)  # error: SHP501


def small_stage(**options):
    return Stage(3, 16, 32, **options)


def asserted_rank(x):
    assert x.ndim == 3
    return x.permute(0, 2, 3, 1)  # error: SHP203


def flattened_after_permuting(x):
    return x.permute(0, 2, 1).view(-1)  # warning: SHP202


def annotated_product(x: Float[Tensor, "batch 8"], weight: Float[Tensor, "4 8"]):
    return x @ weight  # error: SHP101


def annotated_batch(x: Float[Tensor, "*batch length 8"]):
    y = x.mean(-2)  # shape: (..., 8)
    return y @ torch.ones(4)  # error: SHP101


# run: tokens, images = torch.ones(2, 5, 8), torch.ones(2, 4, 6, 6)
# run: FeedForward(8)(tokens)
# run: Unpadded(4)(images)
# run: Norm(8)(torch.ones(8, 8, 8))
# run: Attention(8, 2)(tokens)
# run: Attention(8, 2).merged(tokens)
# run: Attention(8, 2).pooled(tokens)
# run: Tagger(9, 4, 3)(torch.ones(2, 5).long())
# run: Up(4)(images)
# run: Excite(4)(images)
# run: small_stage()(images[:, :3])
# run: asserted_rank(tokens)
# run: flattened_after_permuting(tokens)
# run: annotated_product(tokens[0], torch.ones(4, 8))
# run: annotated_batch(tokens)


class AttentionWithInferredLength(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.width, self.heads, self.size = width, heads, width // heads
        self.project = nn.Linear(width, width)

    def forward(self, x):
        batch = x.size(0)
        x = self.project(x).view(batch, -1, self.heads, self.size).transpose(1, 2)
        mixed = (x @ x.mT).softmax(-1) @ x
        return mixed.transpose(1, 2).view(batch, -1, self.width)  # warning: SHP202


class PackedTagger(nn.Module):
    def __init__(self, words, width, hidden):
        super().__init__()
        self.embed = nn.Embedding(words, width)
        self.lstm = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.tag = nn.Linear(hidden, 2)

    def forward(self, tokens, lengths):
        packed = nn.utils.rnn.pack_padded_sequence(self.embed(tokens), lengths, batch_first=True)
        states, _ = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return self.tag(states)  # error: SHP101


# run: AttentionWithInferredLength(8, 2)(torch.ones(2, 3, 8))
# run: PackedTagger(5, 4, 3)(torch.ones(2, 3).long(), [3, 2])


def decoded_widths(deltas):
    _, _ = deltas.shape
    widths = deltas[:, 2].exp()
    return torch.cat([widths, widths], dim=1)  # error: SHP204


# run: decoded_widths(torch.ones(3, 4))
