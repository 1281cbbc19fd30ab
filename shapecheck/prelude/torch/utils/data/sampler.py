from collections.abc import Iterator
from random import choice
from typing import Any

import _shapecheck

from .dataset import any_index


class Sampler:
    def __init__(self, data_source: Any = None) -> None:
        pass

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class _CountedSampler(Sampler):
    """Gives `num_samples` indices, and which they are is not followed."""

    num_samples: Any

    def __iter__(self) -> Any:
        return (any_index() for _ in _shapecheck.several())

    def __len__(self) -> Any:
        return self.num_samples


class SequentialSampler(_CountedSampler):
    def __init__(self, data_source: Any) -> None:
        self.data_source = data_source

    def __len__(self) -> Any:
        return count_of(self.data_source)


class RandomSampler(_CountedSampler):
    def __init__(
        self,
        data_source: Any,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Any = None,
    ) -> None:
        self.data_source = data_source
        self.replacement = replacement
        self._num_samples = num_samples

    @property
    def num_samples(self) -> Any:
        return count_of(self.data_source) if self._num_samples is None else self._num_samples


class SubsetRandomSampler(_CountedSampler):
    def __init__(self, indices: Any, generator: Any = None) -> None:
        self.indices = indices

    def __iter__(self) -> Any:
        return (_shapecheck.as_index(self.indices[any_index()]) for _ in _shapecheck.several())

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(_CountedSampler):
    def __init__(
        self, weights: Any, num_samples: int, replacement: bool = True, generator: Any = None
    ) -> None:
        self.num_samples = num_samples


class BatchSampler(Sampler):
    def __init__(self, sampler: Any, batch_size: int, drop_last: bool) -> None:
        self.sampler = sampler
        self.batch_size = batch_size
        self.drop_last = drop_last

    def __len__(self) -> Any:
        size = self.batch_size
        return (count_of(self.sampler) + (0 if self.drop_last else size - 1)) // size

    def __iter__(self) -> Iterator[Any]:
        for size, _ in self._sizes():
            yield some_keys(self.sampler, size)

    def _sizes(self) -> Iterator[Any]:
        """The size of each batch and the place of its first item, or None where they vary."""
        size, drop_last = self.batch_size, self.drop_last
        is_plain = _is_plain(self.sampler)
        is_counted = is_plain or _shapecheck.is_listed(self.sampler)
        count = count_of(self.sampler) if is_counted else _shapecheck.unknown_size()
        if _shapecheck.is_known(count) and count == 0:
            return
        if not (_shapecheck.is_known(size) and _shapecheck.is_known(count)):
            yield from _uncounted_sizes(size, drop_last, count if is_plain else None)
            return
        full, rest = count // size, count % size
        if full > 0:
            yield size, 0
        if full > 1:
            for _ in range(1) if full == 2 else _shapecheck.several():
                yield size, None
        if rest > 0 and not _shapecheck.is_known(drop_last):
            for _ in _shapecheck.several():
                yield None, None
        elif rest > 0 and not drop_last:
            yield rest, count - rest


def _uncounted_sizes(size: Any, drop_last: Any, count: Any) -> Iterator[Any]:
    """`count` is None where the sampler may see to it that every batch is full."""
    is_even = count is not None and _shapecheck.surely(count % size == 0)
    usual = size
    if not (is_even or _shapecheck.surely(drop_last) or _shapecheck.surely(size == 1)):
        is_enough = count is not None and _shapecheck.surely(count >= size)
        if is_enough or _shapecheck.assume("full-batch"):
            yield size, None
        is_open = count is not None and _shapecheck.is_known(size)
        if is_open and _shapecheck.surely(not drop_last) and _shapecheck.assume("short-last-batch"):
            for _ in _shapecheck.several():
                yield size, None
            yield _shapecheck.short_batch(size), None
            return
        usual = None
    for _ in _shapecheck.several():
        yield usual, None


def is_made_by(sampler: Any, cls: Any) -> Any:
    """Whether an object surely iterates as this class does."""
    return _shapecheck.surely(isinstance(sampler, cls)) and type(sampler).__iter__ is cls.__iter__


def _is_plain(sampler: Any) -> Any:
    is_builtin = is_made_by(sampler, _CountedSampler) or is_made_by(sampler, SubsetRandomSampler)
    return is_builtin or (is_made_by(sampler, BatchSampler) and _is_plain(sampler.sampler))


def is_empty(sampler: Any) -> Any:
    """A sampler with an `__iter__` of its own need not keep to its length."""
    is_counted = _is_plain(sampler) or _shapecheck.is_listed(sampler)
    return _shapecheck.surely(is_counted) and _shapecheck.surely(count_of(sampler) == 0)


def count_of(source: Any) -> Any:
    is_sized = not _shapecheck.is_known(source) or hasattr(source, "__len__")
    return len(source) if is_sized else _shapecheck.unknown_size()


def any_key(sampler: Any) -> Any:
    """An index, unless the source shows a sampler that gives something else."""
    if not _shapecheck.is_known(sampler) or is_made_by(sampler, _CountedSampler):
        return any_index()
    key = choice(sampler)
    return any_index() if _shapecheck.is_number(key) else key


# A list of unknown length stands in for a longer one than this.
MAX_FETCHED = 64


def some_keys(sampler: Any, size: Any) -> Any:
    key = any_key(sampler)
    is_short = _shapecheck.is_known(size) and size is not None and size <= MAX_FETCHED
    places = range(size) if is_short else _shapecheck.several()
    return [any_index() if _shapecheck.is_number(key) else key for _ in places]
