"""A package laid out as model libraries are: star imports, registries and default settings."""

import torch
import zoo

x = torch.ones(2, 4)
named_like_its_module = zoo.narrow()(x)  # shape: (2, 3)
with_registered_settings = zoo.create("stacked")(x)  # shape: (2, 6)
with_a_registered_block = zoo.create("gated_net")(x)  # shape: (2, 8)
