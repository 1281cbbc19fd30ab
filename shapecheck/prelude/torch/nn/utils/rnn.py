"""Packed sequences."""

from typing import Any

import _shapecheck
import torch


class PackedSequence:
    """Torch's is a named tuple. This one also remembers how many sequences and steps it holds."""

    def __init__(
        self,
        data: Any,
        batch_sizes: Any = None,
        sorted_indices: Any = None,
        unsorted_indices: Any = None,
    ) -> None:
        self.data = data
        self.batch_sizes = batch_sizes
        self.sorted_indices = sorted_indices
        self.unsorted_indices = unsorted_indices
        self.steps = _shapecheck.unknown_size()
        self.batch = _shapecheck.unknown_size()

    def __iter__(self) -> Any:
        return iter((self.data, self.batch_sizes, self.sorted_indices, self.unsorted_indices))

    def __getitem__(self, index: Any) -> Any:
        return (self.data, self.batch_sizes, self.sorted_indices, self.unsorted_indices)[index]

    def to(self, *args: Any, **kwargs: Any) -> Any:
        return self._with_data(self.data.to(*args, **kwargs))

    def padded(self) -> Any:
        return self.data.new_zeros(self.steps, self.batch, *self.data.shape[1:])

    def holding(self, padded: Any) -> Any:
        return self._with_data(padded.new_zeros(self.data.shape[0], padded.shape[-1]))

    def _with_data(self, data: Any) -> Any:
        packed = PackedSequence(data, self.batch_sizes, self.sorted_indices, self.unsorted_indices)
        packed.steps, packed.batch = self.steps, self.batch
        return packed


def pack_padded_sequence(
    input: Any, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> Any:
    data, steps, batch = _shapecheck.pack(input, lengths, batch_first, enforce_sorted)
    order = None if enforce_sorted else torch.zeros(batch, dtype=torch.int64)
    packed = PackedSequence(data, torch.zeros(steps, dtype=torch.int64), order, order)
    packed.steps, packed.batch = steps, batch
    return packed


def pad_packed_sequence(
    sequence: Any, batch_first: bool = False, padding_value: float = 0.0, total_length: Any = None
) -> Any:
    steps = sequence.steps if total_length is None else total_length
    return _shapecheck.unpack(sequence.data, steps, sequence.batch, batch_first)


def pack_sequence(sequences: Any, enforce_sorted: bool = True) -> Any:
    padded = torch.nn.utils.rnn.pad_sequence(sequences)
    return pack_padded_sequence(padded, _shapecheck.unknown(), False, enforce_sorted)
