from typing import Any

import _shapecheck
import numpy as np


class _Bunch:
    def __init__(self, data: Any, target: Any, classes: Any) -> None:
        self.data = data
        self.target = target
        self.feature_names = [_shapecheck.unknown() for _ in range(data.shape[1])]
        if classes:
            self.target_names = _shapecheck.unknown_array(classes)

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        setattr(self, key, value)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


def _loaded(width: int, target: Any, classes: int, return_X_y: Any, as_frame: Any) -> Any:
    if as_frame:
        return _shapecheck.lost("unfollowed-call", "`as_frame` is not followed")
    data = _shapecheck.float_matrix(np.empty((len(target), width)))
    return (data, target) if return_X_y else _Bunch(data, target, classes)


def _labels(count: Any, classes: Any) -> Any:
    return _shapecheck.labels(np.empty(count, np.int64), classes)


def load_iris(*, return_X_y: Any = False, as_frame: Any = False) -> Any:
    return _loaded(4, np.array([0] * 50 + [1] * 50 + [2] * 50), 3, return_X_y, as_frame)


def load_wine(*, return_X_y: Any = False, as_frame: Any = False) -> Any:
    return _loaded(13, np.array([0] * 59 + [1] * 71 + [2] * 48), 3, return_X_y, as_frame)


def load_breast_cancer(*, return_X_y: Any = False, as_frame: Any = False) -> Any:
    return _loaded(30, _labels(569, 2), 2, return_X_y, as_frame)


def load_digits(*, n_class: Any = 10, return_X_y: Any = False, as_frame: Any = False) -> Any:
    count = 1797 if n_class == 10 else _shapecheck.unknown_size()
    digits = _loaded(64, _labels(count, n_class), 10, return_X_y, as_frame)
    if not return_X_y:
        digits.images = digits.data.reshape(-1, 8, 8)
    return digits


def load_diabetes(*, return_X_y: Any = False, as_frame: Any = False, scaled: Any = True) -> Any:
    return _loaded(10, np.empty(442), 0, return_X_y, as_frame)


def fetch_california_housing(*, return_X_y: Any = False, as_frame: Any = False, **more: Any) -> Any:
    return _loaded(8, np.empty(20640), 0, return_X_y, as_frame)


def _generated(count: Any, width: Any, classes: Any, options: Any) -> Any:
    if options.get("return_centers") or not options.get("return_X_y", True):
        return _shapecheck.unknown()
    count = _shapecheck.as_index(count) if _shapecheck.is_number(count) else _total(count)
    is_fair = options.get("shuffle", True) and "weights" not in options
    points = _shapecheck.float_matrix(np.empty((count, _shapecheck.as_index(width))))
    return points, _labels(count, classes if is_fair else None)


def _total(counts: Any) -> Any:
    return sum(counts) if _shapecheck.is_known(counts) else _shapecheck.unknown_size()


def make_moons(n_samples: Any = 100, **options: Any) -> Any:
    return _generated(n_samples, 2, 2, options)


make_circles = make_moons


def make_classification(
    n_samples: Any = 100, n_features: Any = 20, *, n_classes: Any = 2, **options: Any
) -> Any:
    return _generated(n_samples, n_features, n_classes, options)


def make_blobs(
    n_samples: Any = 100, n_features: Any = 2, *, centers: Any = None, **options: Any
) -> Any:
    if centers is None:
        centers = 3 if _shapecheck.is_number(n_samples) else len(n_samples)
    elif not _shapecheck.is_number(centers):
        n_features, centers = np.shape(centers)[-1], len(centers)
    return _generated(n_samples, n_features, centers, options)


def make_regression(
    n_samples: Any = 100, n_features: Any = 100, *, n_targets: Any = 1, **options: Any
) -> Any:
    points = _shapecheck.float_matrix(np.empty((n_samples, n_features)))
    targets = np.squeeze(np.empty((n_samples, n_targets)))
    return (points, targets, _shapecheck.unknown()) if options.get("coef") else (points, targets)


def make_swiss_roll(n_samples: Any = 100, **options: Any) -> Any:
    return _shapecheck.float_matrix(np.empty((n_samples, 3))), np.empty(n_samples)


make_s_curve = make_swiss_roll
