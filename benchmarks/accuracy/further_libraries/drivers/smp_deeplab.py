import torch
from segmentation_models_pytorch import DeepLabV3Plus

model = DeepLabV3Plus("resnet18", encoder_weights=None, classes=5)
images = torch.randn(2, 3, 64, 64)
out = model(images)
