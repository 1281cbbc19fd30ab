from collections.abc import Iterator
from random import choice
from typing import Any

import _shapecheck

from .collate import collate, convert, default_collate
from .dataset import IterableDataset
from .sampler import (
    MAX_FETCHED,
    BatchSampler,
    RandomSampler,
    SequentialSampler,
    any_key,
    count_of,
    is_empty,
    is_made_by,
    some_keys,
)

__all__ = ["DataLoader", "default_collate"]


def _is(option: Any, default: Any) -> Any:
    """False for an unknown option, which is then followed as far as any value of it allows."""
    return _shapecheck.is_known(option) and option is default


def _item(dataset: Any, key: Any) -> Any:
    """Indexing a list of dicts at an unknown place would lose them all."""
    if not _shapecheck.is_known(key) and _shapecheck.surely(type(dataset) is list):
        return _shapecheck.some_row(dataset)
    return dataset[key]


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
        self.pin_memory = pin_memory
        self.drop_last = drop_last
        if _is(sampler, None):
            is_in_order = _shapecheck.surely(not shuffle)
            sampler = SequentialSampler(dataset) if is_in_order else RandomSampler(dataset)
        if _is(batch_sampler, None) and not _is(batch_size, None):
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        self.sampler = sampler
        self.batch_sampler = batch_sampler
        default = convert if _is(batch_sampler, None) else default_collate
        self.collate_fn = default if _is(collate_fn, None) else collate_fn

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __len__(self) -> Any:
        return count_of(self.sampler if _is(self.batch_sampler, None) else self.batch_sampler)

    def __iter__(self) -> Iterator[Any]:
        batches, size = self.batch_sampler, self.batch_size
        is_stream = isinstance(self.dataset, IterableDataset)
        is_sized = _shapecheck.is_known(size) or _shapecheck.surely(size is not None)
        if not (is_sized or _shapecheck.assume("batched-loader")):
            for _ in _shapecheck.several():
                yield _shapecheck.lost("unknown-value", "the batch size of a loader is not known")
        elif _is(batches, None):
            for _ in _shapecheck.several():
                for item in self._some_items(is_stream):
                    yield self.collate_fn(item)
        elif _shapecheck.surely(is_stream):
            yield from self._streamed(size)
        elif is_made_by(batches, BatchSampler):
            for count, start in batches._sizes():
                yield self._batch(batches.sampler, count, start)
        else:
            for _ in _shapecheck.several():
                keys = [choice(choice(batches))] if _shapecheck.is_known(batches) else batches
                yield self._batch(keys, None, None)

    def _streamed(self, size: Any) -> Iterator[Any]:
        for _ in _shapecheck.several():
            if _is(self.collate_fn, default_collate):
                for item in self.dataset:
                    yield collate([item], _shapecheck.batch_length(size, self.drop_last))
            else:
                yield self.collate_fn([x for _ in _shapecheck.several() for x in self.dataset])

    def _batch(self, sampler: Any, size: Any, start: Any) -> Any:
        """The batch that starts at this index unless it is shuffled, or any batch."""
        dataset = self.dataset
        size = _shapecheck.unknown_size() if _is(size, None) else size
        fetch = getattr(dataset, "__getitems__", None)
        if _shapecheck.is_known(fetch) and fetch:
            return self.collate_fn(fetch(some_keys(sampler, size)))
        is_in_order = _shapecheck.surely(type(sampler) is SequentialSampler)
        is_whole = is_in_order or _shapecheck.surely(type(sampler) is RandomSampler)
        if _is(self.collate_fn, default_collate):
            # Items of unequal shape fail in any order, once several share a batch.
            is_pair = is_whole and start is not None and size > 1
            if is_pair and _shapecheck.surely(start + 1 < count_of(dataset)):
                return collate([dataset[start], dataset[start + 1]], size)
            return collate([_item(dataset, any_key(sampler))], size)
        if start is not None and is_in_order and size <= MAX_FETCHED:
            return self.collate_fn([dataset[index] for index in range(start, start + size)])
        return self.collate_fn([_item(dataset, key) for key in some_keys(sampler, size)])

    def _some_items(self, is_stream: Any) -> Any:
        if _shapecheck.surely(is_stream):
            return self.dataset
        if is_empty(self.sampler):
            return []
        is_known = _shapecheck.is_known(self.sampler)
        return [self.dataset[any_key(self.sampler) if is_known else _shapecheck.unknown()]]
