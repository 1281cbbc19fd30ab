from typing import Any

import _shapecheck


def _part(data: Any, rows: Any) -> Any:
    if not _shapecheck.is_known(data):
        return _shapecheck.unknown_like(data)
    if _shapecheck.is_table(data):
        return data.iloc[rows]
    if _shapecheck.is_tensor_or_array(data):
        return data[rows]
    if isinstance(data, (list, tuple, range)):
        return [data[_shapecheck.any_index()] for _ in _shapecheck.several()]
    return _shapecheck.unknown()


def _count(arrays: Any) -> Any:
    for data in arrays:
        if _shapecheck.is_known(data):
            return len(data)
    return _shapecheck.unknown_size()


def train_test_split(
    *arrays: Any,
    test_size: Any = None,
    train_size: Any = None,
    random_state: Any = None,
    shuffle: Any = True,
    stratify: Any = None,
) -> Any:
    train, test = _shapecheck.split_sizes(_count(arrays), train_size, test_size)
    sides = [_shapecheck.random_rows(count, shuffle) for count in (train, test)]
    return [_part(data, rows) for data in arrays for rows in sides]


class KFold:
    def __init__(self, n_splits: Any = 5, **options: Any) -> None:
        self.n_splits = n_splits

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        for _ in _shapecheck.several():
            yield tuple([_shapecheck.random_rows(_shapecheck.unknown_size()) for _ in range(2)])


class StratifiedKFold(KFold):
    pass


GroupKFold = RepeatedKFold = RepeatedStratifiedKFold = StratifiedKFold
ShuffleSplit = StratifiedShuffleSplit = TimeSeriesSplit = StratifiedKFold
