import torch

series = torch.arange(10.0)
last = series.argmax()
series[last : last + 4].view(1)
