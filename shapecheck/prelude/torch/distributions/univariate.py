from typing import Any

import _shapecheck

from .distribution import Shaped, given


class _LocationAndScale(Shaped):
    def __init__(self, loc: Any, scale: Any, validate_args: Any = None) -> None:
        self.loc = self.scale = self._take(loc, scale)


class Cauchy(_LocationAndScale):
    pass


class Gumbel(_LocationAndScale):
    pass


class Laplace(_LocationAndScale):
    pass


class LogNormal(_LocationAndScale):
    pass


class HalfNormal(Shaped):
    def __init__(self, scale: Any, validate_args: Any = None) -> None:
        self.scale = self._take(scale)


class Exponential(Shaped):
    def __init__(self, rate: Any, validate_args: Any = None) -> None:
        self.rate = self._take(rate)


class Poisson(Shaped):
    def __init__(self, rate: Any, validate_args: Any = None) -> None:
        self.rate = self._take(rate)


class Gamma(Shaped):
    def __init__(self, concentration: Any, rate: Any, validate_args: Any = None) -> None:
        self.concentration = self.rate = self._take(concentration, rate)


class Geometric(Shaped):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self.probs = self.logits = self._take(given(probs, logits))


class StudentT(Shaped):
    def __init__(
        self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: Any = None
    ) -> None:
        both = _shapecheck.broadcast_parameters(loc, scale)
        self.df = self.loc = self.scale = self._take(df, both)
