import torch

torch.manual_seed(0)
torch.nn.Embedding(999, 2)(torch.randint(1000, (2,)))
