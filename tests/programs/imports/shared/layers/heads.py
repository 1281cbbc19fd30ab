import settings
from torch import nn

from .. import register


class Head(nn.Linear):
    def __init__(self, outputs):
        super().__init__(settings.WIDTH, outputs)


@register
def wide():
    from . import Head

    return Head(9)
