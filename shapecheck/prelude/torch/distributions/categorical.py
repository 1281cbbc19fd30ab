from typing import Any

import _shapecheck

from .distribution import Shaped, given


class Categorical(Shaped):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        weights = _shapecheck.broadcast_parameters(given(probs, logits))
        self._describe(_shapecheck.without_last_axes(weights, 1))
        self._single = self._single.long()
        self.probs = self.logits = self._parameter = weights
        self._parameter_rank = 1

    def sample(self, sample_shape: Any = ()) -> Any:
        choices = _shapecheck.labels(super().sample(sample_shape), self._parameter.shape[-1])
        return _shapecheck.sampled(choices)

    @property
    def mean(self) -> Any:
        return self.entropy()

    stddev = variance = mean
