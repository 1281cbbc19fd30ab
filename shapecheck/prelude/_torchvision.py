"""What stands in for torchvision's registry of models and their presets. The rest is read."""

from typing import Any as _Any

import _shapecheck
import torch as _torch
from torchvision.transforms import functional as _functional


class ImageClassification(_torch.nn.Module):
    """What `weights.transforms()` gives."""

    def __init__(self, *, crop_size: _Any, resize_size: _Any = 256, **options: _Any) -> None:
        super().__init__()
        self.crop_size = [crop_size]
        self.resize_size = [resize_size]
        self.mean = list(options.get("mean", (0.485, 0.456, 0.406)))
        self.std = list(options.get("std", (0.229, 0.224, 0.225)))
        self.interpolation = self.antialias = _shapecheck.unknown()

    def forward(self, img: _Any) -> _Any:
        img = _functional.center_crop(_functional.resize(img, self.resize_size), self.crop_size)
        if not isinstance(img, _torch.Tensor):
            img = _functional.pil_to_tensor(img)
        img = _functional.convert_image_dtype(img, _torch.float)
        return _functional.normalize(img, self.mean, self.std)


def get_model(name: _Any, **config: _Any) -> _Any:
    module = _shapecheck.module_defining("torchvision.models", name)
    if module is None:
        return _shapecheck.lost("unknown-model", "this model of torchvision's is not known")
    return _shapecheck.installed_member(module, name)(**config)
