from collections.abc import Iterator
from random import choice
from typing import Any

import _shapecheck

from .collate import collate, convert, default_collate
from .dataset import IterableDataset, any_index
from .sampler import _CountedSampler

__all__ = ["DataLoader", "default_collate"]

# A `collate_fn` gets a list of unknown length in place of a longer one than this.
_MAX_FETCHED = 64


def _is(option: Any, default: Any) -> Any:
    """An option that is passed at all, and unknown, is taken not to be its default."""
    return _shapecheck.is_known(option) and option is default


def _is_custom(sampler: Any) -> Any:
    is_given = _shapecheck.is_known(sampler) and sampler is not None
    return is_given and not isinstance(sampler, _CountedSampler)


class DataLoader:
    def __init__(
        self,
        dataset: Any,
        batch_size: Any = 1,
        shuffle: Any = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Any = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        self.dataset = dataset
        self.batch_size: Any = batch_size if _is(batch_sampler, None) else None
        self.num_workers = num_workers
        self.drop_last = drop_last
        self._shuffle = shuffle
        self._sampler = sampler
        self._batch_sampler = batch_sampler
        self._is_batched = not _is(batch_size, None)
        default = default_collate if self._is_batched else convert
        self.collate_fn = default if _is(collate_fn, None) else collate_fn

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __len__(self) -> Any:
        if not _is(self._batch_sampler, None):
            return _shapecheck.unknown_size()
        size = self.batch_size if self._is_batched else 1
        return (self._item_count() + (0 if self.drop_last else size - 1)) // size

    def __iter__(self) -> Iterator[Any]:
        size = self.batch_size
        if not _is(self._batch_sampler, None):
            for _ in _shapecheck.several():
                yield self._batch(_shapecheck.unknown_size(), None)
        elif not self._is_batched:
            for _ in _shapecheck.several():
                for item in self._some_items():
                    yield self.collate_fn(item)
        elif isinstance(self.dataset, IterableDataset):
            yield from self._streamed(size)
        else:
            yield from self._batches(size, self._item_count())

    def _batches(self, size: Any, count: Any) -> Iterator[Any]:
        if _shapecheck.is_known(count) and count == 0:
            return
        if not (_shapecheck.is_known(size) and _shapecheck.is_known(count)):
            for _ in _shapecheck.several():
                yield self._batch(_shapecheck.batch_length(size, self.drop_last), None)
            return
        full, rest = count // size, count % size
        if full > 0:
            yield self._batch(size, 0)
        if full > 1:
            for _ in range(1) if full == 2 else _shapecheck.several():
                yield self._batch(size, None)
        if rest > 0 and _shapecheck.is_known(self.drop_last) and not self.drop_last:
            yield self._batch(rest, count - rest)

    def _streamed(self, size: Any) -> Iterator[Any]:
        for _ in _shapecheck.several():
            if _is(self.collate_fn, default_collate):
                for item in self.dataset:
                    yield collate([item], _shapecheck.batch_length(size, self.drop_last))
            else:
                yield self.collate_fn([x for _ in _shapecheck.several() for x in self.dataset])

    def _batch(self, size: Any, start: int | None) -> Any:
        """The batch that starts at this index unless it is shuffled, or any batch."""
        dataset = self.dataset
        if not _is(self._sampler, None):
            start = None
        if _is(self.collate_fn, default_collate):
            # Items of unequal shape fail in any order, once several share a batch.
            if start is not None and size > 1:
                return collate([dataset[start], dataset[start + 1]], size)
            return collate([dataset[self._any_key()]], size)
        if not _shapecheck.is_known(size) or size > _MAX_FETCHED:
            return self.collate_fn([dataset[self._any_key()] for _ in _shapecheck.several()])
        if start is None or self._shuffle:
            return self.collate_fn([dataset[self._any_key()] for _ in range(size)])
        return self.collate_fn([dataset[index] for index in range(start, start + size)])

    def _any_key(self) -> Any:
        """An index, unless the source shows a sampler that gives something else."""
        key = None
        if _is_custom(self._sampler):
            key = choice(self._sampler)
        elif _is_custom(self._batch_sampler):
            key = choice(choice(self._batch_sampler))
        return any_index() if key is None or _shapecheck.is_number(key) else _shapecheck.unknown()

    def _item_count(self) -> Any:
        source = self.dataset if _is(self._sampler, None) else self._sampler
        return len(source) if hasattr(source, "__len__") else _shapecheck.unknown_size()

    def _some_items(self) -> Any:
        if isinstance(self.dataset, IterableDataset):
            return self.dataset
        if _shapecheck.is_known(count := self._item_count()) and count == 0:
            return []
        return [self.dataset[any_index() if _is(self._sampler, None) else _shapecheck.unknown()]]
