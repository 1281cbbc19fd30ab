import torch
from monai.networks.nets import SegResNet

model = SegResNet(spatial_dims=3, init_filters=8, in_channels=1, out_channels=2)
images = torch.randn(2, 1, 32, 32, 32)
out = model(images)
