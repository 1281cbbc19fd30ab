from typing import Any

from . import functional
from .base import ImageTransform


class ToTensor(ImageTransform):
    def _transformed(self, img: Any) -> Any:
        return functional.to_tensor(img)


class PILToTensor(ImageTransform):
    def _transformed(self, img: Any) -> Any:
        return functional.pil_to_tensor(img)


class ToPILImage(ImageTransform):
    def __init__(self, mode: Any = None) -> None:
        super().__init__()
        self.mode = mode

    def _transformed(self, img: Any) -> Any:
        return functional.to_pil_image(img, self.mode)


class ConvertImageDtype(ImageTransform):
    def __init__(self, dtype: Any) -> None:
        super().__init__()
        self.dtype = dtype

    def _transformed(self, img: Any) -> Any:
        return functional.convert_image_dtype(img, self.dtype)


class Normalize(ImageTransform):
    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        super().__init__()
        self.mean = mean
        self.std = std
        self.inplace = inplace

    def _transformed(self, img: Any) -> Any:
        return functional.normalize(img, self.mean, self.std)


class Grayscale(ImageTransform):
    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def _transformed(self, img: Any) -> Any:
        return functional.rgb_to_grayscale(img, self.num_output_channels)
