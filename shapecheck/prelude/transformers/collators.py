"""The collators of `transformers.data.data_collator`."""

from dataclasses import dataclass
from typing import Any

import _shapecheck
import torch
from _training import is_among

_PADDED = ("input_ids", "attention_mask", "token_type_ids", "special_tokens_mask")
_LABELS = ("label", "label_ids")


def closed(features: Any) -> Any:
    """Rows of tokens, without their unknown columns: copying one of those would blur the rest."""
    first = _shapecheck.known_columns(features[0])
    if first is None or "input_ids" not in first or not _shapecheck.assume("unread-columns"):
        return features
    rows = [_shapecheck.known_columns(feature) or feature for feature in features]
    if "labels" in first or "label" in first:
        return rows
    labels = _shapecheck.lost("unread-file", "the labels of a data set are not read")
    return [{**row, "labels": labels} for row in rows]


def default_data_collator(features: Any, return_tensors: str = "pt") -> Any:
    features = closed(features)
    if not _shapecheck.is_known(features[0]):
        return features[0]
    if not hasattr(features[0], "keys"):
        features = [vars(feature) for feature in features]
    batch = {}
    for key, first in features[0].items():
        values = [feature[key] for feature in features]
        if not _shapecheck.is_known(first) or not (first is None or isinstance(first, str)):
            batch["labels" if key in _LABELS else key] = _stacked(values, key == "label")
    return batch


def _stacked(values: Any, are_numbers: bool = False) -> Any:
    first = values[0]
    if not _shapecheck.is_known(first):
        return _shapecheck.collate(values, len(values))
    if not torch.is_tensor(first):
        return torch.tensor(values)
    if are_numbers:
        dtype = torch.float32 if first.is_floating_point() else torch.int64
        return torch.stack(values).reshape(len(values)).to(dtype)
    return torch.stack(values)


@dataclass
class DefaultDataCollator:
    return_tensors: str = "pt"

    def __call__(self, features: Any, return_tensors: Any = None) -> Any:
        return default_data_collator(features)


class _Batch(dict[str, Any]):
    """As a `BatchEncoding`."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def to(self, device: Any, **options: Any) -> Any:
        self.update({key: value.to(device=device) for key, value in self.items()})
        return self


class _Padding:
    padding: Any = True
    max_length: Any = None
    pad_to_multiple_of: Any = None
    return_tensors: Any = "pt"
    _padded_labels: tuple[str, ...] = ()

    def __call__(self, features: Any, return_tensors: Any = None) -> Any:
        if not _shapecheck.is_known(features[0]):
            return features[0]
        if not is_among(return_tensors or self.return_tensors, "pt"):
            return _shapecheck.unknown()
        return self.torch_call(closed(features))

    def torch_call(self, features: Any) -> Any:
        if not hasattr(features[0], "keys"):
            features = [{"input_ids": feature} for feature in features]
        if not is_among("input_ids" in features[0], True):
            return _shapecheck.lost("unknown-value", "the collator pads other inputs than tokens")
        batch, length = _Batch(), self._length([feature["input_ids"] for feature in features])
        for key in features[0]:
            values = [feature[key] for feature in features]
            if key in _PADDED:
                batch[key] = torch.empty(len(features), length, dtype=torch.int64)
            elif key in self._padded_labels:
                batch["labels"] = self._labels(values, length)
            else:
                batch["labels" if key in _LABELS else key] = _stacked(values)
        return self._complete(batch)

    def _length(self, rows: Any) -> Any:
        """Rows of unknown length are padded to one that is unknown too."""
        if not _shapecheck.is_known(rows[0]):
            return len(rows[0])
        lengths = [len(row) for row in rows]
        if not (_shapecheck.is_known(len(rows)) and _shapecheck.is_known(sum(lengths))):
            return _shapecheck.unknown_size()
        length: Any = max(lengths)
        if not is_among(self.padding, True, "longest"):
            length = self.max_length if is_among(self.padding, "max_length") else None
            if length is None:
                return _shapecheck.unknown_size()
        multiple = self.pad_to_multiple_of or 1
        return (length + multiple - 1) // multiple * multiple

    def _labels(self, rows: Any, length: Any) -> Any:
        return torch.empty(len(rows), length, dtype=torch.int64)

    def _complete(self, batch: Any) -> Any:
        """A tokenizer adds a mask, unless its model takes none."""
        if "attention_mask" not in batch:
            batch["attention_mask"] = torch.empty_like(batch["input_ids"])
        return batch


@dataclass
class DataCollatorWithPadding(_Padding):
    tokenizer: Any
    padding: Any = True
    max_length: Any = None
    pad_to_multiple_of: Any = None
    return_tensors: Any = "pt"


@dataclass
class DataCollatorForTokenClassification(_Padding):
    tokenizer: Any
    padding: Any = True
    max_length: Any = None
    pad_to_multiple_of: Any = None
    label_pad_token_id: int = -100
    return_tensors: Any = "pt"

    _padded_labels = ("label", "labels")


@dataclass
class DataCollatorForSeq2Seq(_Padding):
    tokenizer: Any
    model: Any = None
    padding: Any = True
    max_length: Any = None
    pad_to_multiple_of: Any = None
    label_pad_token_id: int = -100
    return_tensors: Any = "pt"

    _padded_labels = ("label", "labels")

    def _labels(self, rows: Any, length: Any) -> Any:
        return super()._labels(rows, self._length(rows))

    def _complete(self, batch: Any) -> Any:
        hook = "prepare_decoder_input_ids_from_labels"
        if "labels" in batch and _shapecheck.overrides(self.model, hook):
            batch["decoder_input_ids"] = _shapecheck.call_hook(self.model, hook, batch["labels"])
        return super()._complete(batch)


@dataclass
class DataCollatorForLanguageModeling(_Padding):
    tokenizer: Any
    mlm: bool = True
    mlm_probability: Any = 0.15
    pad_to_multiple_of: Any = None
    return_tensors: Any = "pt"

    def _complete(self, batch: Any) -> Any:
        batch.pop("special_tokens_mask", None)
        batch["labels"] = torch.empty_like(batch["input_ids"])
        return super()._complete(batch)
