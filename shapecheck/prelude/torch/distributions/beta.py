from typing import Any

from .distribution import Shaped


class Beta(Shaped):
    def __init__(self, concentration1: Any, concentration0: Any, validate_args: Any = None) -> None:
        self.concentration1 = self.concentration0 = self._take(concentration1, concentration0)
