from typing import Any

import _shapecheck
import numpy as np


class _Continuous:
    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self

    def rvs(self, *args: Any, size: Any = None, **options: Any) -> Any:
        return _shapecheck.unknown() if size is None else np.empty(size)


beta = norm = truncnorm = uniform = _Continuous()
