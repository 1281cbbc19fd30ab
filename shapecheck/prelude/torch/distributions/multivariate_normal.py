from typing import Any

import _shapecheck

from .distribution import Shaped, given


class MultivariateNormal(Shaped):
    def __init__(
        self,
        loc: Any,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: Any = None,
    ) -> None:
        matrix = given(scale_tril, given(covariance_matrix, precision_matrix))
        self._describe(_shapecheck.multivariate(loc, matrix), 1)
        self.loc = self.mean
