from typing import Any

import _shapecheck


def resize(image: Any, output_shape: Any, *args: Any, **options: Any) -> Any:
    if not _shapecheck.is_array(image) or not _shapecheck.is_listed(output_shape):
        return _shapecheck.unknown_like(image)
    return _shapecheck.unknown_array(*output_shape, *image.shape[len(output_shape) :])
