import torch
from x_transformers import Encoder, ViTransformerWrapper

model = ViTransformerWrapper(image_size=64, patch_size=16, num_classes=5, attn_layers=Encoder(dim=48, depth=2, heads=4))
images = torch.randn(2, 3, 64, 64)
out = model(images)
