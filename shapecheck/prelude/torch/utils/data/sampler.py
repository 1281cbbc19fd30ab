from typing import Any

import _shapecheck


class Sampler:
    def __init__(self, data_source: Any = None) -> None:
        pass

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class _CountedSampler(Sampler):
    num_samples: int

    def __iter__(self) -> Any:
        return _shapecheck.unknown()

    def __len__(self) -> int:
        return self.num_samples


class SequentialSampler(_CountedSampler):
    def __init__(self, data_source: Any) -> None:
        self.num_samples = len(data_source)


class RandomSampler(_CountedSampler):
    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Any = None,
    ) -> None:
        self.num_samples = len(data_source) if num_samples is None else num_samples


class SubsetRandomSampler(_CountedSampler):
    def __init__(self, indices: Any, generator: Any = None) -> None:
        self.indices = indices
        self.num_samples = len(indices)


class WeightedRandomSampler(_CountedSampler):
    def __init__(
        self, weights: Any, num_samples: int, replacement: bool = True, generator: Any = None
    ) -> None:
        self.num_samples = num_samples


class BatchSampler(_CountedSampler):
    def __init__(self, sampler: Any, batch_size: int, drop_last: bool) -> None:
        self.sampler = sampler
        self.batch_size = batch_size
        self.drop_last = drop_last
        self.num_samples = _shapecheck.unknown_size()
