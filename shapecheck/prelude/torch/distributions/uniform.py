from typing import Any

from .distribution import Shaped


class Uniform(Shaped):
    def __init__(self, low: Any, high: Any, validate_args: Any = None) -> None:
        self.low = self.high = self._take(low, high)
