from typing import Any

import _shapecheck


def default_collate(batch: Any) -> Any:
    return collate(batch, len(batch))


def collate(items: Any, count: Any) -> Any:
    """A batch of `count` items, of which `items` are some."""
    first = items[0]
    if _shapecheck.is_leaf(first):
        return _shapecheck.collate(items, count)
    if isinstance(first, dict):
        return {key: collate([item[key] for item in items], count) for key in first}
    if isinstance(first, tuple | list):
        fields = [collate(list(field), count) for field in zip(*items, strict=False)]
        return type(first)(*fields) if hasattr(first, "_fields") else fields
    return _shapecheck.unknown()


def convert(item: Any) -> Any:
    """What becomes of an item that is not batched."""
    if _shapecheck.is_leaf(item):
        return _shapecheck.unbatched(item)
    if isinstance(item, dict):
        return {key: convert(value) for key, value in item.items()}
    if isinstance(item, tuple | list):
        fields = [convert(field) for field in item]
        return type(item)(*fields) if hasattr(item, "_fields") else fields
    return item
