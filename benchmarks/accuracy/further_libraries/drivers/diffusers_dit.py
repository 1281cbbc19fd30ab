import torch
from diffusers import DiTTransformer2DModel

model = DiTTransformer2DModel(num_attention_heads=2, attention_head_dim=12, num_layers=2, sample_size=8)
latents = torch.randn(3, 4, 8, 8)
steps = torch.randint(0, 10, (3,))
labels = torch.randint(0, 10, (3,))
out = model(latents, steps, labels)
