import torch
from torch import nn


class Counted(nn.Module):
    def forward(self, x):
        return x / torch.arange(1, x.size(-1) + 1)  # warning: SHP604


class Tabled(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.table = nn.Embedding(16, width)

    def forward(self, x):
        return x + self.table(torch.arange(x.size(1)))  # warning: SHP604


class Masked(nn.Module):
    def forward(self, x, lengths):
        mask = torch.arange(x.size(1)) < lengths.unsqueeze(1)
        return x * mask.to(x.device) + torch.ones(x.size(1), device=x.device)


class Described(nn.Module):
    def forward(self, x, img_metas, info):
        scale = img_metas["scale"].float() * torch.ones(2)
        return x * torch.cat([scale, info["offset"].float()]).to(x.device)


class Crossed(nn.Module):
    def __init__(self, depth, size):
        super().__init__()
        self.weights = nn.ParameterList(nn.Parameter(torch.randn(size, size)) for _ in range(depth))

    def forward(self, x):
        x = x.reshape(x.shape[0], -1)
        for weight in self.weights:
            x = torch.matmul(x, weight)
        return x


class Told(nn.Module):
    def __init__(self, device="cpu"):
        super().__init__()
        self.device = device

    def forward(self, x):
        return x + torch.ones(x.size(-1), device=self.device)


def prior_loss(scores):
    return (scores.softmax(dim=-1) - torch.full((4,), 0.25)).abs().mean()  # warning: SHP604


def normalize(image):
    return image.permute(1, 2, 0) - torch.tensor([0.5, 0.5, 0.5])


# run: Counted().cuda()(torch.ones(2, 4, device="cuda"))
# run: Tabled(4).cuda()(torch.ones(2, 3, 4, device="cuda"))
# run: Masked().cuda()(torch.ones(2, 4, device="cuda"), torch.tensor([4, 2]))
# run: Described()(torch.ones(3).cuda(), {"scale": torch.ones(1)}, {"offset": torch.ones(1)})
# run: Crossed(2, 4).cuda()(torch.ones(2, 4, device="cuda"))
# run: Told("cuda").cuda()(torch.ones(2, 4, device="cuda"))
# run: prior_loss(torch.ones(2, 4, device="cuda"))
# run: normalize(torch.ones(3, 2, 2))
