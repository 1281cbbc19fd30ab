from typing import Any

import _shapecheck

from .base import _Transformer


class PCA(_Transformer):
    def __init__(self, n_components: Any = None, **options: Any) -> None:
        self.n_components = n_components

    def _transformed(self, X: Any) -> Any:
        count = self.n_components
        return _shapecheck.float_matrix(X, _shapecheck.unknown_size() if count is None else count)
