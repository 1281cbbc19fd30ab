from typing import Any

import _shapecheck
import torch


class Distribution:
    def __init__(
        self, batch_shape: Any = (), event_shape: Any = (), validate_args: Any = None
    ) -> None:
        self._batch_shape = torch.Size(batch_shape)
        self._event_shape = torch.Size(event_shape)

    @property
    def batch_shape(self) -> Any:
        return self._batch_shape

    @property
    def event_shape(self) -> Any:
        return self._event_shape


class Shaped(Distribution):
    """A distribution described by one of its samples, whose last axes make up an event."""

    def _describe(self, single: Any, event_rank: int = 0) -> None:
        self._single = self._parameter = single
        self._event_rank = self._parameter_rank = event_rank
        self._batch = _shapecheck.without_last_axes(single, event_rank)
        self._batch_shape = self._batch.shape
        self._event_shape = single.shape[-1:] if event_rank else torch.Size()

    def _take(self, *parameters: Any) -> Any:
        """Describe a distribution over numbers, and give what stands for each parameter."""
        self._describe(_shapecheck.broadcast_parameters(*parameters))
        return _shapecheck.drawn(self._single, ())

    def sample(self, sample_shape: Any = ()) -> Any:
        return _shapecheck.drawn(self._single, sample_shape)

    rsample = sample

    def log_prob(self, value: Any) -> Any:
        return _shapecheck.log_prob(value, self._single, self._batch, self._event_rank)

    cdf = icdf = log_prob

    def entropy(self) -> Any:
        return _shapecheck.drawn(self._batch, ())

    perplexity = entropy

    @property
    def mean(self) -> Any:
        return _shapecheck.drawn(self._single, ())

    mode = stddev = variance = mean


def given(first: Any, second: Any) -> Any:
    """Whichever of two alternative arguments was passed."""
    return second if first is None else first
