from dataclasses import dataclass

import torch
from unseen import hide


class Scaled:
    def __init__(self, size):
        self.size = size

    def __mul__(self, other):
        return self.size * other.size

    def __rmul__(self, count):
        return 0


def an_unknown_left_operand_has_the_first_word():
    product = torch.ones(hide(Scaled(2)) * Scaled(3))
    repeated = torch.ones(2 * Scaled(3))  # shape: (0,)
    return product.view(2, 3), repeated


def fields_that_unknown_code_has_seen():
    @dataclass
    class Base:
        rows: int = 2

    hide(Base.__dataclass_fields__)

    @dataclass
    class Wider(Base):
        columns: int = 3

    sizes = Wider(4)
    table = torch.ones(sizes.rows, sizes.columns)  # shape: (4, 3)
    return table
