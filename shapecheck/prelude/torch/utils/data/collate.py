from typing import Any

import _shapecheck
from PIL.Image import Image


def default_collate(batch: Any) -> Any:
    return collate(batch, len(batch))


def collate(items: Any, count: Any) -> Any:
    """A batch of `count` items, of which `items` are some."""
    items = _shapecheck.merged_rows(items)
    first = items[0]
    if not _shapecheck.is_known(first):
        return _shapecheck.collate(items, count)
    if isinstance(first, dict):
        return {key: collate([item[key] for item in items], count) for key in first}
    if isinstance(first, tuple | list):
        fields = [collate(list(field), count) for field in zip(*items, strict=False)]
        return type(first)(*fields) if hasattr(first, "_fields") else fields
    return _shapecheck.unknown() if isinstance(first, Image) else _shapecheck.collate(items, count)


def convert(item: Any) -> Any:
    """What becomes of an item that is not batched."""
    if _shapecheck.is_known(item) and isinstance(item, Image):
        return item
    if not _shapecheck.is_known(item) or _shapecheck.is_array(item):
        return _shapecheck.unbatched(item)
    if isinstance(item, dict):
        return {key: convert(value) for key, value in item.items()}
    if isinstance(item, tuple | list):
        fields = [convert(field) for field in item]
        return type(item)(*fields) if hasattr(item, "_fields") else fields
    return item
