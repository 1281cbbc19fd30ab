import torch
from vit_pytorch.cross_vit import CrossViT

model = CrossViT(
    image_size=48,
    num_classes=10,
    sm_dim=28,
    lg_dim=44,
    sm_patch_size=8,
    lg_patch_size=16,
    depth=1,
    lg_enc_depth=1,
    cross_attn_depth=1,
    sm_enc_mlp_dim=60,
    lg_enc_mlp_dim=72,
)
images = torch.randn(3, 3, 48, 48)
out = model(images)
