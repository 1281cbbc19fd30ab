"""Sizes come through packages, re-exports, star imports, a cycle and a registry."""

import settings
import shared.layers.heads
import torch
from shared import build
from shared.layers import *
from text import model as text_model
from vision.model import Model

x = torch.ones(2, settings.WIDTH)
a = Model()(x)  # shape: (2, 3)
b = text_model.Model()(x)  # shape: (2, 5)
c = Head(7)(x)  # shape: (2, 7)
d = shared.layers.heads.Head(1)(x)  # shape: (2, 1)
build("wide")(x) @ torch.ones(9)


def settings_changed_before_use():
    settings.WIDTH = 6
    Head(2)(torch.ones(6))
    settings.WIDTH = 4


def wrong_width():
    Model()(torch.ones(2, 5))
