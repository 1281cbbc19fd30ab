from typing import Any

import _shapecheck


class _Transformer:
    """Gives a matrix of floats with as many columns, unless a subclass says otherwise."""

    _gives_arrays = True

    def __init__(self, *args: Any, **options: Any) -> None:
        self._options = options

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def set_output(self, *, transform: Any = None) -> Any:
        self._gives_arrays = False
        return self

    def fit(self, X: Any, /, *args: Any, **options: Any) -> Any:
        return self

    def transform(self, X: Any, copy: Any = None) -> Any:
        return self._transformed(X) if self._gives_arrays else _shapecheck.unknown()

    def fit_transform(self, X: Any, /, *args: Any, **options: Any) -> Any:
        return self.fit(X).transform(X)

    def _transformed(self, X: Any) -> Any:
        return _shapecheck.float_matrix(X)


class _Sparse:
    def __init__(self, dense: Any) -> None:
        self._dense = dense
        self.shape = dense.shape

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def toarray(self) -> Any:
        return self._dense.copy()
