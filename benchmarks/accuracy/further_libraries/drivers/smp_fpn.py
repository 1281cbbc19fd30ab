import torch
from segmentation_models_pytorch import FPN

model = FPN("resnet18", encoder_weights=None, classes=5)
images = torch.randn(2, 3, 64, 64)
out = model(images)
