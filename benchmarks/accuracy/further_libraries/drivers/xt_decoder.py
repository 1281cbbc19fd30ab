import torch
from x_transformers import Decoder, TransformerWrapper

model = TransformerWrapper(num_tokens=100, max_seq_len=32, attn_layers=Decoder(dim=48, depth=2, heads=4))
tokens = torch.randint(0, 100, (3, 7))
out = model(tokens)
