"""State that changes where no line of the program shows a call."""

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset


class Scale(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(8))
        self.register_buffer("mean", torch.zeros(8))


def parameters_pruned_through_data():
    model = Scale()
    for parameter in model.parameters():
        parameter.data = parameter.data[:4]
    return model.weight + torch.ones(4)


def buffers_pruned_through_data():
    model = Scale()
    for _, buffer in model.named_buffers():
        buffer.data = buffer.data[:4]
    return model.mean + torch.ones(4)


def data_updated_keeps_its_shape():
    model = Scale()
    for parameter in model.parameters():
        parameter.data = parameter.data * 0.9 + 0.1 * torch.sign(parameter.data)
    return model.weight + torch.ones(4)  # error: SHP401


def parameters_from_a_double_vector():
    layer = nn.Linear(2, 2)
    nn.utils.vector_to_parameters(torch.ones(6, dtype=torch.float64), layer.parameters())
    return layer(torch.ones(2, dtype=torch.float64))


class Growing(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("table", torch.zeros(0, 3))

    def _load_from_state_dict(self, state, prefix, *rest):
        self.table = torch.zeros_like(state[prefix + "table"])
        super()._load_from_state_dict(state, prefix, *rest)


def resized_while_loading():
    model = nn.Sequential(Growing())
    model.load_state_dict({"0.table": torch.ones(5, 3)})
    return model[0].table + torch.ones(5, 3)


def resized_by_a_loading_hook():
    def resize(module, state, *rest):
        module.mean = torch.zeros_like(state["mean"])

    model = Scale()
    model.register_load_state_dict_pre_hook(resize)
    model.load_state_dict({"weight": torch.ones(8), "mean": torch.ones(3)})
    return model.mean + torch.ones(3)


def rebuilt_when_loading_fails():
    layer = nn.Linear(4, 2)
    try:
        layer.load_state_dict({"weight": torch.ones(2, 6), "bias": torch.ones(2)})
    except RuntimeError:
        layer = nn.Linear(6, 2)
    return layer(torch.ones(6))


def fallback_when_values_are_refused():
    try:
        factor = torch.linalg.cholesky(-torch.eye(3))
    except RuntimeError:
        factor = torch.ones(4)
    return factor + torch.ones(4)


class Saliency:
    def __init__(self, layer):
        self.gradient = torch.zeros(1)[:0]
        layer.register_full_backward_hook(self.keep)

    def keep(self, module, inputs, outputs):
        self.gradient = outputs[0]


def written_by_a_backward_hook():
    layer = nn.Linear(3, 5)
    saliency = Saliency(layer)
    layer(torch.ones(2, 3, requires_grad=True)).sum().backward()
    return saliency.gradient @ torch.ones(5)


class Tracer(nn.Module):
    def __init__(self):
        super().__init__()
        self.gradient = torch.zeros(2)

    def forward(self, x):
        def keep(gradient):
            self.gradient = gradient

        x.register_hook(keep)
        return x


def written_by_a_tensor_hook():
    tracer = Tracer()
    tracer(torch.ones(5, requires_grad=True) * 2).sum().backward()
    return tracer.gradient + torch.ones(5)


def written_by_a_lambda_hook():
    gradients = []
    x = torch.ones(5, requires_grad=True)
    x.register_hook(lambda gradient: gradients.append(gradient))
    x.sum().backward()
    return torch.stack(gradients) + torch.ones(5)


def hooks_cleared():
    layer = nn.Linear(3, 5)
    layer.register_forward_hook(lambda module, inputs, output: output[:2])
    layer._forward_hooks.clear()
    return layer(torch.ones(3)) + torch.ones(5)


class Rows(Dataset):
    def __init__(self):
        self.rows = torch.ones(12, 5)

    def __getitem__(self, index):
        return self.rows[index]


def sampler_of_pairs():
    for pairs in DataLoader(Rows(), batch_size=3, sampler=[[0, 1], [2, 3], [4, 5]]):
        _, _, _ = pairs.shape


def batch_sampler_of_slices():
    for windows in DataLoader(Rows(), batch_sampler=[[slice(0, 4), slice(4, 8)]]):
        _, _, _ = windows.shape


def sampler_of_indices_is_followed():
    sampler = torch.utils.data.SubsetRandomSampler([0, 1, 2, 3])
    for rows in DataLoader(Rows(), batch_size=2, sampler=sampler):
        rows @ torch.ones(4)  # error: SHP101


def slice_keeps_names():
    model = nn.Sequential()
    model.add_module("first", nn.Linear(3, 4))
    model.add_module("second", nn.Linear(4, 5))
    model.add_module("third", nn.Linear(5, 6))
    front = model[:2]
    front.second = nn.Linear(4, 7)
    return front(torch.ones(3)) + torch.ones(7)


def slice_keeps_numbers():
    back = nn.Sequential(nn.Linear(2, 3), nn.Linear(3, 4), nn.Linear(4, 5))[1:]
    back.add_module("1", nn.Linear(6, 4))
    return back(torch.ones(6))


def digits_out_of_order():
    model = nn.Sequential()
    model.add_module("1", nn.Linear(3, 4))
    model.add_module("0", nn.Linear(4, 5))
    return model(torch.ones(3)) + torch.ones(5)


def named_layer_deleted_by_its_place():
    model = nn.Sequential()
    model.add_module("body", nn.Linear(3, 4))
    model.add_module("head", nn.Linear(4, 5))
    del model[-1]
    x = torch.ones(3)
    for layer in model.children():
        x = layer(x)
    return x + torch.ones(4)
