from ..functional import (
    center_crop,
    crop,
    hflip,
    pad,
    pil_to_tensor,
    resize,
    resized_crop,
    rgb_to_grayscale,
    rotate,
    to_pil_image,
    vflip,
)

__all__ = [
    "center_crop",
    "crop",
    "hflip",
    "pad",
    "pil_to_tensor",
    "resize",
    "resized_crop",
    "rgb_to_grayscale",
    "rotate",
    "to_pil_image",
    "vflip",
]
