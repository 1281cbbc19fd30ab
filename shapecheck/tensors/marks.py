"""What a tensor's axes are for, as far as the checks for silent bugs follow it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple


class Softmax(NamedTuple):
    axis: int  # counted from the end
    site: Hashable
    of_scores: bool  # it was applied to the result of a product
    is_choice: bool  # it picks one entry, as `gumbel_softmax` does


class Marks(NamedTuple):
    """Plain values only: remembered calls compare and copy them as they are."""

    softmax: Softmax | None = None
    scrambled_at: tuple[Hashable, ...] = ()  # views since which the work was only elementwise
    batch: int | None = None  # how many items the loader's batch has that it stems from
