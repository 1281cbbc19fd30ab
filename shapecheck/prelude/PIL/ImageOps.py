from typing import Any

import _shapecheck

from .Image import Image


def autocontrast(image: Any, *args: Any, **kwargs: Any) -> Any:
    return image.copy()


equalize = flip = invert = mirror = posterize = solarize = autocontrast


def grayscale(image: Any) -> Any:
    return image.convert("L")


def fit(image: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    return image.resize(size)


pad = fit


def expand(image: Any, border: Any = 0, fill: Any = 0) -> Any:
    return Image(_shapecheck.padded_image(image._pixels, border), image._mode)
