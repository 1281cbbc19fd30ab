from typing import Any

from .distribution import Shaped, given


class Bernoulli(Shaped):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self.probs = self.logits = self._take(given(probs, logits))
