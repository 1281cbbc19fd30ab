"""The decorator of transformers' configs, which only validates."""

from typing import Any


def strict(cls: Any = None, **options: Any) -> Any:
    return strict if cls is None else cls


def as_validated_field(validator: Any) -> Any:
    return lambda default=None, **options: default
