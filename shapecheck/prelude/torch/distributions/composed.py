"""Distributions that are made of others."""

from typing import Any

import _shapecheck

from .distribution import Distribution, Shaped, given


class RelaxedBernoulli(Shaped):
    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self.temperature = temperature
        self.probs = self.logits = self._take(given(probs, logits))


class RelaxedOneHotCategorical(Shaped):
    def __init__(
        self, temperature: Any, probs: Any = None, logits: Any = None, validate_args: Any = None
    ) -> None:
        self.temperature = temperature
        self.probs = self.logits = _shapecheck.broadcast_parameters(given(probs, logits))
        self._describe(self.probs, 1)


class MixtureSameFamily(Distribution):
    def __init__(
        self, mixture_distribution: Any, component_distribution: Any, validate_args: Any = None
    ) -> None:
        self.mixture_distribution = mixture_distribution
        self.component_distribution = component_distribution
        self._batch_shape = component_distribution.batch_shape[:-1]
        self._event_shape = component_distribution.event_shape
        self._axis = -1 - len(self._event_shape)

    def sample(self, sample_shape: Any = ()) -> Any:
        return self.component_distribution.sample(sample_shape).sum(self._axis)

    def log_prob(self, x: Any) -> Any:
        each = self.component_distribution.log_prob(x.unsqueeze(self._axis))
        return (each + self.mixture_distribution.logits).logsumexp(-1)

    @property
    def mean(self) -> Any:
        return self.component_distribution.mean.sum(self._axis)

    stddev = variance = mean


class TransformedDistribution(Distribution):
    """Followed only if each transform works on single numbers."""

    def __init__(self, base_distribution: Any, transforms: Any, validate_args: Any = None) -> None:
        self.base_dist = base_distribution
        self.transforms = transforms if _shapecheck.is_listed(transforms) else [transforms]
        is_plain = all(_keeps_shape(each) for each in self.transforms)
        lost = _shapecheck.lost("unfollowed-call", "a distribution's transform is not followed")
        self._like = base_distribution if _shapecheck.surely(is_plain) else lost
        self._batch_shape, self._event_shape = self._like.batch_shape, self._like.event_shape

    def sample(self, sample_shape: Any = ()) -> Any:
        return self._like.sample(sample_shape)

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self._like.rsample(sample_shape)

    def log_prob(self, value: Any) -> Any:
        return self._like.log_prob(value)


def _keeps_shape(transform: Any) -> Any:
    return _shapecheck.is_known(transform) and isinstance(transform, _Elementwise)


class _Elementwise:
    def __init__(self, cache_size: int = 0) -> None:
        pass

    def __call__(self, x: Any) -> Any:
        return x.exp()

    def log_abs_det_jacobian(self, x: Any, y: Any) -> Any:
        return x.exp()

    @property
    def inv(self) -> Any:
        return self


class ExpTransform(_Elementwise):
    pass


class SigmoidTransform(_Elementwise):
    pass


class TanhTransform(_Elementwise):
    pass
