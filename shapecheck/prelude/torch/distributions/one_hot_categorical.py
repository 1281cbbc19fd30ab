from typing import Any

import _shapecheck

from .distribution import Shaped, given


class OneHotCategorical(Shaped):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self.probs = self.logits = _shapecheck.broadcast_parameters(given(probs, logits))
        self._describe(self.probs, 1)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    pass
