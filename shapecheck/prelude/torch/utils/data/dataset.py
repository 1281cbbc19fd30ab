from __future__ import annotations

from random import random
from typing import Any

import _shapecheck


class Dataset:
    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __add__(self, other: Any) -> Any:
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    def __add__(self, other: Any) -> Any:
        return _shapecheck.unknown()


class TensorDataset(Dataset):
    def __init__(self, *tensors: Any) -> None:
        _shapecheck.require_same_length(tensors)
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Any, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return len(self.tensors[0])


class ConcatDataset(Dataset):
    def __init__(self, datasets: Any) -> None:
        self.datasets = list(datasets)
        if _shapecheck.surely(not self.datasets):  # torch refuses this, so the data is elsewhere
            self.datasets = [_shapecheck.lost("missing-file", "a ConcatDataset gets no data sets")]

    def __getitem__(self, index: Any) -> Any:
        if not _shapecheck.is_known(index) and _shapecheck.is_any_index(index):
            for dataset in self.datasets[:-1]:
                if len(dataset) and random() < 0.5:  # comparing the index would narrow its range
                    return dataset[any_index()]
            return self.datasets[-1][any_index()]
        if _shapecheck.is_known(index) and index < 0:
            index += len(self)
        for dataset in self.datasets[:-1]:
            if 0 <= index < len(dataset):
                return dataset[index]
            index = index - len(dataset) if _shapecheck.is_known(index) else any_index()
        return self.datasets[-1][index]

    def __len__(self) -> int:
        return sum([len(dataset) for dataset in self.datasets])


class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Any) -> None:
        self.dataset = dataset
        self.indices = indices

    def __getitem__(self, index: Any) -> Any:
        if _shapecheck.surely(isinstance(index, list)):
            return self.dataset[[self.indices[place] for place in index]]
        return self.dataset[self._key(index)]

    def _key(self, index: Any) -> Any:
        key = self.indices[index]
        return _shapecheck.as_index(key) if _shapecheck.is_number(index) else key

    @property
    def __getitems__(self) -> Any:
        fetch = getattr(self.dataset, "__getitems__", None)
        if not _shapecheck.is_known(fetch) or fetch is None:
            return None
        return lambda indices: fetch([self._key(index) for index in indices])

    def __len__(self) -> int:
        return len(self.indices)


class _RandomIndices:
    def __init__(self, count: int) -> None:
        self._count = count

    def __getitem__(self, index: Any) -> Any:
        if not _shapecheck.surely(isinstance(index, slice)):
            return any_index() if _shapecheck.is_number(index) else _shapecheck.unknown()
        is_counted = _shapecheck.is_known(self._count)
        return [any_index() for _ in (range(self._count)[index] if is_counted else self)]

    def __iter__(self) -> Any:
        return (any_index() for _ in _shapecheck.several())

    def __len__(self) -> int:
        return self._count


def any_index() -> Any:
    return _shapecheck.any_index()


def random_split(dataset: Any, lengths: Any, generator: Any = None) -> list[Subset]:
    counts = _shapecheck.split_lengths(len(dataset), lengths)
    return [Subset(dataset, _RandomIndices(count)) for count in counts]
