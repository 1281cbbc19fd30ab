from torch import nn

from .registry import BLOCKS, register, register_block

widths = {"stacked": 6, "gated_net": 8}
register_block("plain", nn.Linear)


@register
def stacked(width):
    return nn.Linear(4, width)


@register
def gated_net(width):
    return BLOCKS["plain"](4, width)
