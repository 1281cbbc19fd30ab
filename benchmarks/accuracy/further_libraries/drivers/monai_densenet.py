import torch
from monai.networks.nets import DenseNet

model = DenseNet(2, 3, 5, init_features=8, growth_rate=4, block_config=(2, 2))
images = torch.randn(2, 3, 64, 64)
out = model(images)
