"""Image processors that resize or crop to a fixed size."""

from typing import Any

import _shapecheck
import torch

from .tokenizing import BatchEncoding

_FIXED = ("ViTImageProcessor", "ViTFeatureExtractor")
_CROPPING = ("BitImageProcessor", "CLIPImageProcessor", "CLIPFeatureExtractor")


class ImageProcessor:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._kind = None

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:
        source = pretrained_model_name_or_path
        settings = _shapecheck.pretrained_settings(source, kwargs, "preprocessor_config")
        if not _shapecheck.is_known(settings):
            return settings
        processor = ImageProcessor()
        settings.update(kwargs)
        kind = settings.get("image_processor_type", settings.get("feature_extractor_type"))
        if kind is None:
            config = _shapecheck.pretrained_settings(source, kwargs, "config")
            kind = _FIXED[0] if config.get("model_type") == "vit" else None
        processor._kind = kind
        processor._take(settings)
        return processor

    def _take(self, settings: Any) -> None:
        for name in ("do_resize", "do_center_crop"):
            setattr(self, name, settings.get(name, True))
        for name in ("size", "crop_size"):
            size = settings.get(name, _shapecheck.unknown())
            is_square = isinstance(size, int) and (name == "crop_size" or self._kind in _FIXED)
            if isinstance(size, int):
                size = {"height": size, "width": size} if is_square else _shapecheck.unknown()
            setattr(self, name, size)

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __call__(
        self, images: Any = None, *args: Any, return_tensors: Any = None, **kw: Any
    ) -> Any:
        size = None
        if self._kind in _FIXED and self.do_resize:
            size = self.size
        elif self._kind in _CROPPING and self.do_center_crop:
            size = self.crop_size
        if size is None or args or kw or return_tensors != "pt":
            return _shapecheck.lost("unfollowed-call", "this preprocessing is not followed")
        rows = (
            len(images)
            if _shapecheck.surely(isinstance(images, list))
            else _shapecheck.unknown_size()
        )
        channels = _shapecheck.unknown_size()
        return BatchEncoding(
            {"pixel_values": torch.empty(rows, channels, size["height"], size["width"])}
        )

    preprocess = __call__

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        _shapecheck.note_written(save_directory)
