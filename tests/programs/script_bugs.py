"""Mistakes that training scripts make, as people write them."""

import argparse
import os
import time
from contextlib import contextmanager

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.utils.data import DataLoader, Dataset, TensorDataset
from unseen import hide

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _mlp(*sizes):
    layers = []
    for inner, outer in zip(sizes, sizes[1:]):
        layers += [nn.Linear(inner, outer), nn.ReLU()]
    return nn.Sequential(*layers[:-1]).to(device)


def optimizer_and_scheduler_leave_the_model_alone():
    net = _mlp(4, 8, 3)
    optimizer = optim.Adam(net.parameters(), lr=1e-3)
    scheduler = optim.lr_scheduler.StepLR(optimizer, 1)
    data = TensorDataset(torch.randn(20, 4), torch.randint(0, 3, (20, 1)))
    for epoch in range(1, 11):
        net.train()
        for step, (x, y) in enumerate(DataLoader(data, batch_size=8, shuffle=True)):
            x, y = x.to(device), y.to(device)
            optimizer.zero_grad()
            F.cross_entropy(net(x), y).backward()  # error: SHP504
        scheduler.step()


def validates_every_few_epochs():
    net = _mlp(4, 8, 3)
    for epoch in range(100):
        net(torch.randn(8, 4, device=device)).sum().backward()
        if (epoch + 1) % 10 == 0:
            with torch.no_grad():
                net(torch.randn(8, 5))  # error: SHP101


def resumes_if_a_checkpoint_exists():
    net = _mlp(4, 8, 3)
    if os.path.exists("no such checkpoint"):
        net.load_state_dict(torch.load("no such checkpoint"))
    if torch.cuda.device_count() > 1:
        net = nn.DataParallel(net)
    net(torch.randn(8, 5))  # error: SHP101


def interrupted_by_the_keyboard():
    net = _mlp(4, 8, 3)
    try:
        while True:
            net(torch.randn(8, 5))  # error: SHP101
    except KeyboardInterrupt:
        pass


@contextmanager
def _timed(name):
    start = time.time()
    try:
        yield
    finally:
        print(name, time.time() - start)


def inside_a_timer():
    with _timed("step"):
        _mlp(4, 3)(torch.randn(8, 5))  # error: SHP101


class Windows(Dataset):
    def __init__(self, series, width):
        self.series, self.width = series, width

    def __len__(self):
        return len(self.series) - self.width

    def __getitem__(self, index):
        return self.series[index : index + self.width], self.series[index + self.width]


def double_data_from_numpy():
    loader = DataLoader(Windows(np.sin(np.linspace(0, 9, 100)), 10), batch_size=5)
    for x, y in loader:
        _mlp(10, 1)(x)  # error: SHP601


def windows_without_a_feature_axis():
    loader = DataLoader(Windows(torch.randn(100), 10), batch_size=5)
    x, y = next(iter(loader))
    nn.LSTM(1, 8, batch_first=True)(x)  # error: SHP101


def windows_built_in_a_loop():
    series = np.arange(200, dtype=np.float32)
    x = np.array([series[i : i + 10] for i in range(len(series) - 10)])
    _mlp(12, 1)(torch.from_numpy(x))  # error: SHP101


def one_sample_for_batch_norm():
    net = nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8))
    net(torch.randn(1, 4))  # error: SHP501


def image_with_channels_last():
    image = torch.from_numpy(np.zeros((32, 32, 3), np.uint8)).float().div(255).unsqueeze(0)
    nn.Conv2d(3, 8, 3)(image)  # error: SHP501


def unknown_data_reshaped():
    x = torch.tensor(hide(np.zeros((5, 784))), dtype=torch.float32).view(-1, 1, 28, 28)
    features = F.max_pool2d(nn.Conv2d(1, 8, 3)(x), 2)
    nn.Linear(8 * 14 * 14, 10)(features.view(features.size(0), -1))  # error: SHP101


def sequence_logits_with_classes_last():
    logits = nn.Linear(8, 50)(torch.randn(4, 12, 8))
    nn.CrossEntropyLoss()(logits, torch.randint(0, 50, (4, 12)))  # error: SHP504


def text_with_a_vocabulary():
    text = "to be or not to be"
    vocabulary = {word: index for index, word in enumerate(sorted(set(text.split())))}
    tokens = torch.tensor([vocabulary[word] for word in text.split()])
    nn.Embedding(len(vocabulary) - 1, 8)(tokens)  # error: SHP304


def decoding_grows_past_its_table():
    positions, tokens = torch.zeros(8, 4), torch.zeros(1, 1, dtype=torch.long)
    for _ in range(12):
        x = nn.Embedding(5, 4)(tokens) + positions[: tokens.size(1)]  # error: SHP401
        tokens = torch.cat([tokens, x[:, -1].argmax(-1, keepdim=True)], dim=1)


class Trainer:
    def __init__(self, args):
        self.__dict__.update(vars(args))
        self.net = _mlp(self.features, self.hidden, 1)

    def fit(self):
        losses = []
        for _ in range(self.epochs):
            scores = self.net(torch.randn(self.batch, self.features, device=device))
            labels = torch.ones(self.batch, device=device)
            losses.append(F.binary_cross_entropy_with_logits(scores, labels))  # error: SHP504


def options_reach_a_trainer():
    parser = argparse.ArgumentParser()
    for name, default in dict(features=4, hidden=8, batch=16, epochs=2).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    Trainer(parser.parse_args()).fit()


def seeds_and_logs():
    import logging

    net = _mlp(4, 3)
    logging.getLogger(__name__).info("%s", net)
    print(sum(p.numel() for p in net.parameters() if p.requires_grad))
    for module in net.modules():
        if isinstance(module, nn.Linear):
            nn.init.xavier_uniform_(module.weight)
            module.bias.data.fill_(0)
    with torch.autocast("cpu", enabled=False):
        net(torch.ones(2, 5))  # error: SHP101


def mask_of_the_wrong_length():
    attention = nn.MultiheadAttention(8, 2)
    x = torch.randn(4, 10, 8)
    attention(x, x, x, key_padding_mask=torch.zeros(4, 10, dtype=torch.bool))  # error: SHP506


def too_few_pieces():
    gates = torch.rand(2, 12)
    i, f, o, g = gates.split(4, dim=1)  # error: SHP207


def too_many_rows():
    x, y = torch.rand(5, 2)  # error: SHP207
