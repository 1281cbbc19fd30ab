import torch
import torch.nn.functional as F
from torch import nn

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Heads(nn.Module):
    def __init__(self, holder):
        super().__init__()
        self.body = nn.Linear(4, 4)
        self.heads = holder([nn.Linear(4, 2), nn.Linear(4, 2)])

    def forward(self, x):
        return self.heads[0](self.body(x))  # error: SHP604


class Shifted(nn.Module):
    def __init__(self):
        super().__init__()
        self.shift = torch.zeros(4)
        self.register_buffer("scale", torch.ones(4))

    def forward(self, x):
        x = x * self.scale
        return x + self.shift  # error: SHP604


def layers_in_a_plain_list():
    Heads(nn.ModuleList).to(device)(torch.ones(3, 4, device=device))
    Heads(list).to(device)(torch.ones(3, 4, device=device))


def attribute_that_is_no_buffer():
    Shifted().cuda()(torch.ones(3, 4).cuda())


def dropped_result():
    x = torch.ones(3, 4)
    x.to(device)
    nn.Linear(4, 2).to(device)(x)  # error: SHP604


def model_left_behind():
    nn.Linear(4, 2)(torch.ones(3, 4).to(device))  # error: SHP604


def targets_left_behind():
    logits = nn.Linear(4, 2, device="cuda")(torch.ones(3, 4, device="cuda:0"))
    F.cross_entropy(logits, torch.zeros(3, dtype=torch.long))  # error: SHP604


def joined():
    x = torch.ones(2, 3, device=device)
    torch.cat([x, torch.zeros_like(x), x.new_ones(2, 3), torch.ones(2, 3).type_as(x)])
    torch.cat([x, torch.ones(2, 3)])  # error: SHP604


def legacy_type():
    x = torch.ones(3).cuda().type(torch.FloatTensor)
    x + torch.ones(3, device=device)  # error: SHP604


def made_in_a_block():
    with torch.device(device):
        x = torch.ones(3)
    x + torch.ones(3)  # error: SHP604


def array_off_the_cpu():
    torch.ones(3, device=device).numpy()  # error: SHP604


def lengths_on_the_gpu():
    x, lengths = torch.ones(5, 2, 3, device=device), torch.tensor([5, 4], device=device)
    nn.utils.rnn.pack_padded_sequence(x, lengths)  # error: SHP604


def one_helper_is_one_mistake():
    hidden = torch.zeros(3)
    x = torch.ones(3, device=device)
    x + hidden  # error: SHP604
    x * hidden.relu()
