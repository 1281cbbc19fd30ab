from __future__ import annotations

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

    def __getitem__(self, index: Any) -> Any:
        for dataset in self.datasets[:-1]:
            if 0 <= index < len(dataset):
                return dataset[index]
            index = any_index()
        return self.datasets[-1][index]

    def __len__(self) -> int:
        return sum([len(dataset) for dataset in self.datasets])


class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Any) -> None:
        self.dataset = dataset
        self.indices = indices

    def __getitem__(self, index: Any) -> Any:
        return self.dataset[_shapecheck.as_index(self.indices[index])]

    def __len__(self) -> int:
        return len(self.indices)


class _RandomIndices:
    def __init__(self, count: int) -> None:
        self._count = count

    def __getitem__(self, index: Any) -> Any:
        return any_index() if isinstance(index, int) else _shapecheck.unknown()

    def __iter__(self) -> Any:
        return (any_index() for _ in _shapecheck.several())

    def __len__(self) -> int:
        return self._count


def any_index() -> Any:
    return _shapecheck.unknown_size() - 1


def random_split(dataset: Any, lengths: Any, generator: Any = None) -> list[Subset]:
    counts = _shapecheck.split_lengths(len(dataset), lengths)
    return [Subset(dataset, _RandomIndices(count)) for count in counts]
