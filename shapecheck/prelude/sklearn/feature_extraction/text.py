from typing import Any

import _shapecheck
import numpy as np

from ..base import _Sparse, _Transformer

_PLAIN_OPTIONS = {"binary", "min_df", "max_features", "dtype", "sublinear_tf", "norm", "use_idf"}


class CountVectorizer(_Transformer):
    _dtype: Any = np.int64
    _width: Any = None

    def fit(self, raw_documents: Any, /, *args: Any, **options: Any) -> Any:
        given, count = self._options, None
        if _shapecheck.is_table(raw_documents) and not given.keys() - _PLAIN_OPTIONS:
            limits = given.get("min_df", 1), given.get("max_features")
            count = _shapecheck.table_word_count(raw_documents, *limits)
        self._width = _shapecheck.unknown_size() if count is None else count
        return self

    def _transformed(self, raw_documents: Any) -> Any:
        width = _shapecheck.unknown_size() if self._width is None else self._width
        shape = _shapecheck.as_index(len(raw_documents)), _shapecheck.as_index(width)
        return _Sparse(np.empty(shape, self._options.get("dtype", self._dtype)))


class TfidfVectorizer(CountVectorizer):
    _dtype = np.float64
