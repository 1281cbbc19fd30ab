import torch
from diffusers import UNet2DModel

model = UNet2DModel(
    sample_size=64,
    block_out_channels=(32, 64),
    layers_per_block=1,
    down_block_types=("DownBlock2D", "AttnDownBlock2D"),
    up_block_types=("AttnUpBlock2D", "UpBlock2D"),
)
images = torch.randn(2, 3, 64, 64)
steps = torch.randint(0, 10, (2,))
out = model(images, steps)
