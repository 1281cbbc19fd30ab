from typing import Any

import _shapecheck

from .sampler import _CountedSampler


class DistributedSampler(_CountedSampler):
    def __init__(self, dataset: Any, *args: Any, **kwargs: Any) -> None:
        self.dataset = dataset
        self.num_samples = _shapecheck.unknown_size()

    def set_epoch(self, epoch: int) -> None:
        pass
