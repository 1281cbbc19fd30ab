from typing import Any

from .distribution import Shaped


class Normal(Shaped):
    def __init__(self, loc: Any, scale: Any, validate_args: Any = None) -> None:
        self.loc = self.scale = self._take(loc, scale)
