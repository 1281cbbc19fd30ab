from typing import Any

import _shapecheck
import torch
from PIL.Image import Image, fromarray


def is_pil(value: Any) -> Any:
    return _shapecheck.is_known(value) and isinstance(value, Image)


def _changed(change: Any, img: Any, *args: Any) -> Any:
    """Apply a rule to a tensor of images, or to the pixels of a PIL image."""
    if is_pil(img):
        return Image(change(img._pixels, *args))
    return change(img, *args) if _shapecheck.is_image_tensor(img) else _shapecheck.unknown_like(img)


def pil_to_tensor(pic: Any) -> Any:
    return _shapecheck.drawn(pic._pixels, ()) if is_pil(pic) else _shapecheck.unknown_like(pic)


def to_tensor(pic: Any) -> Any:
    return _shapecheck.scaled_image(pic._pixels if is_pil(pic) else _shapecheck.channels_first(pic))


def to_pil_image(pic: Any, mode: Any = None) -> Any:
    if _shapecheck.is_array(pic):
        return fromarray(pic, mode)
    if mode is None and _shapecheck.is_image_tensor(pic):
        return Image(_shapecheck.bytes_image(pic))
    return fromarray(None, mode)


def convert_image_dtype(image: Any, dtype: Any = torch.float32) -> Any:
    is_tensor = _shapecheck.is_image_tensor(image)
    return _shapecheck.retyped_image(image, dtype) if is_tensor else _shapecheck.unknown()


def normalize(tensor: Any, mean: Any, std: Any, inplace: bool = False) -> Any:
    return _shapecheck.normalized_image(tensor, mean, std, False)


def resize(
    img: Any, size: Any, interpolation: Any = None, max_size: Any = None, antialias: Any = True
) -> Any:
    return _changed(_shapecheck.resized_image, img, size, max_size)


def center_crop(img: Any, output_size: Any) -> Any:
    return _changed(_shapecheck.cropped_image, img, output_size)


def crop(img: Any, top: int, left: int, height: int, width: int) -> Any:
    return center_crop(img, (height, width))


def resized_crop(
    img: Any, top: int, left: int, height: int, width: int, size: Any, *args: Any, **kwargs: Any
) -> Any:
    return resize(crop(img, top, left, height, width), size)


def five_crop(img: Any, size: Any) -> Any:
    return tuple([center_crop(img, size) for _ in range(5)])


def ten_crop(img: Any, size: Any, vertical_flip: bool = False) -> Any:
    return five_crop(img, size) * 2


def get_image_size(img: Any) -> Any:
    return list(img.size) if is_pil(img) else [img.shape[-1], img.shape[-2]]


def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Any:
    return _changed(_shapecheck.padded_image, img, padding)


def rgb_to_grayscale(img: Any, num_output_channels: int = 1) -> Any:
    change = _shapecheck.recolored_image if is_pil(img) else _shapecheck.grey_tensor
    return _changed(change, img, num_output_channels)


def hflip(img: Any, *args: Any, **kwargs: Any) -> Any:
    return _changed(_shapecheck.drawn, img, ())


def rotate(
    img: Any, angle: Any, interpolation: Any = None, expand: bool = False, *args: Any, **kwargs: Any
) -> Any:
    return center_crop(img, None) if expand else hflip(img)


to_grayscale = rgb_to_grayscale
vflip = affine = perspective = gaussian_blur = erase = hflip
invert = posterize = solarize = autocontrast = equalize = hflip
adjust_brightness = adjust_contrast = adjust_saturation = hflip
adjust_hue = adjust_gamma = adjust_sharpness = hflip
