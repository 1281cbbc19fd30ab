from collections.abc import Iterator
from typing import Any

import _shapecheck

from .collate import collate, convert, default_collate
from .dataset import IterableDataset, any_index

__all__ = ["DataLoader", "default_collate"]

# A `collate_fn` gets a list of unknown length in place of a longer one than this.
_MAX_FETCHED = 64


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
        self.batch_size = batch_size if batch_sampler is None else None
        self.num_workers = num_workers
        self.drop_last = drop_last
        self._shuffle = shuffle
        self._sampler = sampler
        self._batch_sampler = batch_sampler
        self._collate_fn = collate_fn

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __len__(self) -> Any:
        if self._batch_sampler is not None:
            return _shapecheck.unknown_size()
        size = 1 if self.batch_size is None else self.batch_size
        return (self._item_count() + (0 if self.drop_last else size - 1)) // size

    def __iter__(self) -> Iterator[Any]:
        size = self.batch_size
        if self._batch_sampler is not None:
            for _ in _shapecheck.several():
                yield self._batch(_shapecheck.unknown_size(), None)
        elif size is None:
            for _ in _shapecheck.several():
                for item in self._some_items():
                    yield convert(item) if self._collate_fn is None else self._collate_fn(item)
        elif isinstance(self.dataset, IterableDataset):
            yield from self._streamed(_shapecheck.batch_length(size, self.drop_last))
        else:
            yield from self._batches(size, self._item_count())

    def _batches(self, size: Any, count: Any) -> Iterator[Any]:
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
        if rest > 0 and not self.drop_last:
            yield self._batch(rest, count - rest)

    def _streamed(self, size: Any) -> Iterator[Any]:
        for _ in _shapecheck.several():
            if self._collate_fn is None:
                for item in self.dataset:
                    yield collate([item], size)
            else:
                yield self._collate_fn([x for _ in _shapecheck.several() for x in self.dataset])

    def _batch(self, size: Any, start: int | None) -> Any:
        """The batch that starts at this index unless it is shuffled, or any batch."""
        dataset = self.dataset
        if self._sampler is not None:
            start = None
        if self._collate_fn is None:
            # Items of unequal shape fail in any order, once several share a batch.
            if start is not None and size > 1:
                return collate([dataset[start], dataset[start + 1]], size)
            return collate([dataset[any_index()]], size)
        if not _shapecheck.is_known(size) or size > _MAX_FETCHED:
            return self._collate_fn([dataset[any_index()] for _ in _shapecheck.several()])
        if start is None or self._shuffle:
            return self._collate_fn([dataset[any_index()] for _ in range(size)])
        return self._collate_fn([dataset[index] for index in range(start, start + size)])

    def _item_count(self) -> Any:
        source = self.dataset if self._sampler is None else self._sampler
        return len(source) if hasattr(source, "__len__") else _shapecheck.unknown_size()

    def _some_items(self) -> Any:
        if isinstance(self.dataset, IterableDataset):
            return self.dataset
        return [self.dataset[any_index() if self._sampler is None else _shapecheck.unknown()]]
