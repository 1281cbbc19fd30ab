"""Annotations that the code honours, in all the ways that people write them."""

# ruff: noqa: F722, F821

import numpy as np
import torch
from jaxtyping import Bool, Float, Float32, Int, Shaped
from torch import Tensor

Image = Float[Tensor, "channels height width"]


def scores(
    q: Float[Tensor, "*batch queries dim"], k: Float[Tensor, "*batch keys dim"]
) -> Float[Tensor, "*batch queries keys"]:
    return q @ k.mT


def masked(x: Float[Tensor, "rows cols"], mask: Bool[Tensor, "#rows cols"]) -> Float[Tensor, "..."]:
    return x.masked_fill(mask, 0.0)


def doubled(x: Float[Tensor, "n d"]) -> Float[Tensor, "n 2*d"]:
    return torch.cat([x, x], dim=1)


def steps(x: "Float[Tensor, 'n']") -> "Float[Tensor, 'n-1']":
    return x[1:] - x[:-1]


def pooled(images: Shaped[Image, "batch"]) -> Float[Tensor, "batch channels"]:
    flat: Float[Tensor, "batch channels height*width"] = images.flatten(2)
    return flat.mean(-1)


def mirrored(x: Float[Tensor, "m n"]) -> Float[Tensor, "m n"]:
    assert x.shape[0] == x.shape[1]
    return x.T


def sized(n: int) -> Float32[Tensor, "{n} _"]:
    return torch.zeros(n, 3)


def embedded(ids: Int[np.ndarray, "n"], table: Float[Tensor, "words d"]) -> Float[Tensor, "n d"]:
    return table[torch.from_numpy(ids)]


a = scores(torch.rand(2, 3, 5, 8), torch.rand(2, 3, 7, 8))  # shape: (2, 3, 5, 7)
b = scores(torch.rand(5, 8), torch.rand(7, 8))  # shape: (5, 7)
c = masked(b, torch.ones(1, 7, dtype=torch.bool))  # shape: (5, 7)
d = doubled(b)  # shape: (5, 14)
e = steps(torch.rand(6))  # shape: (5,)
f = pooled(torch.rand(2, 3, 4, 4))  # shape: (2, 3)
g = mirrored(torch.rand(4, 4))  # shape: (4, 4)
h = sized(5)  # shape: (5, 3)
i = embedded(np.arange(4), b)  # shape: (4, 7)
