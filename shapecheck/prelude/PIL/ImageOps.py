from typing import Any


def autocontrast(image: Any, *args: Any, **kwargs: Any) -> Any:
    return image.copy()


equalize = flip = invert = mirror = posterize = solarize = autocontrast


def grayscale(image: Any) -> Any:
    return image.convert("L")


def fit(image: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    return image.resize(size)


pad = fit
