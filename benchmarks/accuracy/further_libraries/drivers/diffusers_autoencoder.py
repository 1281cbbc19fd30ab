import torch
from diffusers import AutoencoderKL

model = AutoencoderKL(block_out_channels=(32,), latent_channels=4)
images = torch.randn(2, 3, 16, 16)
out = model(images)
