import torch
from monai.networks.nets import UNETR

model = UNETR(1, 2, (32, 32, 32), feature_size=4, hidden_size=48, mlp_dim=80, num_heads=4)
images = torch.randn(2, 1, 32, 32, 32)
out = model(images)
