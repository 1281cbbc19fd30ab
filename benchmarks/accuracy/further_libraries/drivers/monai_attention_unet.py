import torch
from monai.networks.nets import AttentionUnet

model = AttentionUnet(2, 3, 2, channels=(4, 8, 16), strides=(2, 2))
images = torch.randn(2, 3, 64, 64)
out = model(images)
