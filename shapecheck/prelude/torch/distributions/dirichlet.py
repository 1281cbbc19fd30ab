from typing import Any

import _shapecheck

from .distribution import Shaped


class Dirichlet(Shaped):
    def __init__(self, concentration: Any, validate_args: Any = None) -> None:
        self.concentration = concentration
        self._describe(_shapecheck.broadcast_parameters(concentration), 1)
