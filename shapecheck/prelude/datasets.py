"""Hugging Face data sets. None is read: a column is known where the code makes it."""

from typing import Any

import _shapecheck
import torch
from pandas import DataFrame


def _unread() -> Any:
    return _shapecheck.lost("unread-file", "the contents of a Hugging Face data set are not read")


class _Row(dict[Any, Any]):
    """The columns that the code has made, among others."""

    batched = False

    def __getitem__(self, name: Any) -> Any:
        unread = [_unread() for _ in _shapecheck.several()] if self.batched else _unread()
        return self.get(name, unread)


def _map_row(function: Any, row: Any, options: Any) -> Any:
    return function(_Row(row), **options)


def _map_batch(function: Any, row: Any, options: Any) -> Any:
    batch = _Row({name: [value for _ in _shapecheck.several()] for name, value in row.items()})
    batch.batched = True
    made = function(batch, **options)
    return made and {name: next(iter(column)) for name, column in made.items()}


def _formatted(value: Any, kind: Any) -> Any:
    """Arrow keeps lists of numbers, from which a format makes new tensors."""
    if not _shapecheck.is_known(value):
        return value
    if kind == "torch" and isinstance(value, list):
        return torch.tensor(value).to(dtype=_shapecheck.unknown())
    if kind == "torch" and isinstance(value, torch.Tensor):
        return value if value.dtype == torch.int64 else value.to(dtype=_shapecheck.unknown())
    if kind is None and isinstance(value, torch.Tensor) and value.dim() == 1:
        is_ids = value.dtype == torch.int64
        return _shapecheck.token_list(value.shape[0]) if is_ids else _shapecheck.unknown()
    return value if kind is None and isinstance(value, list) else _shapecheck.unknown()


class Dataset:
    """It also stands for a `DatasetDict`, whose splits are taken to be alike."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._row: Any = {}
        self._kind: Any = None
        self._shown: Any = None
        self._has_splits = False
        self._length = _shapecheck.unknown_size()

    def _with(self, row: Any) -> Any:
        other = Dataset()
        other._row, other._kind, other._shown = row, self._kind, self._shown
        other._has_splits = self._has_splits
        return other

    def __len__(self) -> Any:
        return self._length

    def __getattr__(self, name: str) -> Any:
        return _unread()

    def __getitem__(self, key: Any) -> Any:
        if self._has_splits:
            split = self._with(self._row)
            split._has_splits = False
            return split
        if not _shapecheck.is_number(key):
            return _unread()
        names = self._row if self._shown is None else self._shown
        row = {name: _formatted(self._row.get(name, _unread()), self._kind) for name in names}
        return {**_shapecheck.unknown(), **row} if self._shown is None else row

    def __setitem__(self, key: Any, split: Any) -> None:
        self._row = _unread()

    def __iter__(self) -> Any:
        return _unread() if self._has_splits else (self[0] for _ in _shapecheck.several())

    def map(self, function: Any = None, *args: Any, **options: Any) -> Any:
        if args or any(options.get(n) for n in ("with_indices", "with_rank", "input_columns")):
            return _unread()
        apply = _map_batch if options.get("batched") else _map_row
        made = apply(function, self._row, options.get("fn_kwargs") or {})
        kept = self.remove_columns(options.get("remove_columns") or ())._row
        return self._with({**kept, **(made or {})})

    def remove_columns(self, column_names: Any) -> Any:
        names = [column_names] if isinstance(column_names, str) else column_names
        if not _shapecheck.is_known(names):  # as a rule these are all that there are
            return self._with({})
        return self._with({name: value for name, value in self._row.items() if name not in names})

    def rename_column(self, original_column_name: Any, new_column_name: Any) -> Any:
        row = {**self._row}
        row[new_column_name] = row.pop(original_column_name, _unread())
        return self._with(row)

    def set_format(self, type: Any = None, columns: Any = None, **options: Any) -> None:
        self._kind = _shapecheck.unknown() if options else "torch" if type == "pt" else type
        self._shown = [columns] if isinstance(columns, str) else columns

    def with_format(self, *args: Any, **kwargs: Any) -> Any:
        other = self._with(self._row)
        other.set_format(*args, **kwargs)
        return other

    def set_transform(self, *args: Any, **kwargs: Any) -> None:
        self._row = _unread()

    def to_pandas(self) -> Any:
        return DataFrame._of(_unread())

    def train_test_split(self, *args: Any, **kwargs: Any) -> Any:
        splits = self._with(self._row)
        splits._has_splits = True
        return splits

    def _some_rows(self, *args: Any, **kwargs: Any) -> Any:
        return self._with(self._row)

    shuffle = select = filter = sort = take = skip = shard = _some_rows
    reset_format = set_transform

    @staticmethod
    def from_dict(*args: Any, **kwargs: Any) -> Any:
        return Dataset()

    from_pandas = from_list = from_dict


def load_dataset(*args: Any, split: Any = None, **kwargs: Any) -> Any:
    if split is not None and not _shapecheck.surely(isinstance(split, str)):
        return _unread()
    dataset = Dataset()
    dataset._has_splits = split is None
    return dataset
