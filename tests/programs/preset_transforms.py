"""The transforms that come with torchvision's weights."""

import torch
from PIL import Image
from torchvision.models import EfficientNet_B0_Weights


def presets_crop_pictures_and_batches():
    prepare = EfficientNet_B0_Weights.DEFAULT.transforms()
    one = prepare(Image.new("RGB", (50, 40)))  # shape: (3, 224, 224) float32
    several = prepare(torch.zeros(2, 3, 30, 40))  # shape: (2, 3, 224, 224) float32
