import argparse
from pathlib import Path

import torch
import torch.nn.functional as F
import yaml
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--config", type=Path, required=True)
parser.add_argument("--heads", type=int, default=4)
args = parser.parse_args()
config = yaml.safe_load(args.config.read_text())

model = nn.Sequential(
    nn.Linear(config["features"], config["width"]),
    nn.TransformerEncoderLayer(config["width"], args.heads, batch_first=True),
    nn.Linear(config["width"], 1),
)
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(config["steps"]):
    history, target = torch.randn(8, 24, config["features"]), torch.randn(8, 24, 1)
    loss = F.mse_loss(model(history), target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
