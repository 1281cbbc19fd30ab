from typing import Any

import _shapecheck
import numpy as np

from .base import _Sparse, _Transformer


class StandardScaler(_Transformer):
    def inverse_transform(self, X: Any, copy: Any = None) -> Any:
        """Older versions take a vector too."""
        return _shapecheck.float_matrix(X) if np.ndim(X) == 2 else _shapecheck.unknown()


MinMaxScaler = MaxAbsScaler = RobustScaler = Normalizer = StandardScaler
QuantileTransformer = PowerTransformer = StandardScaler


def _count(data: Any) -> Any:
    return _shapecheck.category_count(data.values if _shapecheck.is_table(data) else data)


class LabelEncoder(_Transformer):
    _count: Any = None

    def fit(self, y: Any, /, *args: Any, **options: Any) -> Any:
        self._count = _count(y)
        self.classes_ = _shapecheck.unknown_array(self._count)
        return self

    def fit_transform(self, y: Any, /, *args: Any, **options: Any) -> Any:
        return np.asarray(_shapecheck.encoded(y, self.fit(y)._count, True))

    def _transformed(self, y: Any) -> Any:
        return np.asarray(_shapecheck.encoded(y, len(self.classes_), False))


class OneHotEncoder(_Transformer):
    _width: Any = None

    def fit(self, X: Any, /, *args: Any, **options: Any) -> Any:
        others = self._options.keys() - {"sparse", "sparse_output", "handle_unknown", "dtype"}
        self._width = None if others else _count(X)
        return self

    def _transformed(self, X: Any) -> Any:
        width = _shapecheck.unknown_size() if self._width is None else self._width
        dense = _shapecheck.float_matrix(X, width).astype(self._options.get("dtype", np.float64))
        is_sparse = self._options.get("sparse_output", self._options.get("sparse", True))
        return _Sparse(dense) if is_sparse else dense
