import torch
from monai.networks.nets import UNet

model = UNet(3, 1, 2, channels=(4, 8, 16), strides=(2, 2), num_res_units=2)
images = torch.randn(2, 1, 32, 32, 32)
out = model(images)
