from typing import Any

import _shapecheck
import numpy as np
import torch

# A subclass that has one of these reads other files than the standard ones.
_LOADING = (
    "_check_exists _check_integrity _load_data _load_legacy_data base_folder download filename "
    "find_classes make_dataset mirrors processed_folder raw_folder resources split_list "
    "test_file test_list train_list training_file url"
).split()


def some_label(count: Any, first: int = 0) -> Any:
    if count is None:
        return _shapecheck.as_label(None)
    return _shapecheck.as_label(_shapecheck.labels(torch.empty(2, dtype=torch.int64), count, first))


class VisionDataset(torch.utils.data.Dataset):
    _class_count: Any = None  # None once the labels may be others
    _first_label = 0
    _listed: Any = None

    def __init__(
        self,
        root: Any = None,
        transforms: Any = None,
        transform: Any = None,
        target_transform: Any = None,
    ) -> None:
        self.root = root
        self.transform = transform
        self.target_transform = target_transform

    def _is_standard(self) -> bool:
        return not any(hasattr(type(self), name) for name in _LOADING)

    def _label(self, index: Any) -> Any:
        """An index that the code chose may stand for some of the classes only."""
        is_fair = _shapecheck.is_any_index(index)
        return some_label(self._class_count if is_fair else None, self._first_label)

    def _labelled(self, image: Any, label: Any) -> tuple[Any, Any]:
        return (
            image if self.transform is None else self.transform(image),
            label if self.target_transform is None else self.target_transform(label),
        )


def _read_labels(self: Any) -> Any:
    self._class_count = None
    return _shapecheck.unknown()


def _write_labels(self: Any, labels: Any) -> None:
    self._class_count = None


def changeable_labels() -> Any:
    """An attribute through which code may change the labels, or leave some of them out."""
    return property(_read_labels, _write_labels)


def _read_list(self: Any) -> Any:
    self._class_count = None
    if self._listed is None:
        self._listed = [_shapecheck.unknown_size() for _ in _shapecheck.several()]
    return self._listed


def _write_list(self: Any, labels: Any) -> None:
    self._class_count, self._listed = None, labels


def listed_labels() -> Any:
    """Changeable labels that start as a list of integers."""
    return property(_read_list, _write_list)


def _read_array(self: Any) -> Any:
    self._class_count = None
    if self._listed is None:
        self._listed = np.empty(len(self.data), self._label_type)
    return self._listed


def array_of_labels() -> Any:
    return property(_read_array, _write_list)


def alias(name: str) -> Any:
    return property(lambda self: getattr(self, name), lambda self, new: setattr(self, name, new))


def class_names(count: Any) -> Any:
    if count is None:
        return _shapecheck.unknown()
    return [_shapecheck.unknown()] * count
