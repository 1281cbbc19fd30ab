"""Working code that is right only because of its conditions."""

import itertools
import random

import torch
import torch.nn.functional as F
from torch import nn
from unseen import hide


def first_round_differs():
    total = None
    for step in range(hide(3)):
        row = torch.ones(1, 4)
        total = row if step == 0 else torch.cat([total, row])
    total.view(3, 4)


def accumulator_starts_as_a_number():
    total = 0
    for x in hide([torch.ones(2, 3)]):
        total = total + x.view(2, 3)
    total.view(6)


def acts_once_the_buffer_is_full():
    rows = []
    for step in range(hide(8)):
        rows.append(torch.ones(3))
        if step % 4 == 3:
            torch.stack(rows).view(4, 3)
            rows = []


def acts_after_warming_up():
    history = torch.zeros(0, 3)
    for step in range(5000):
        if step >= 4990:
            _ = history.view(10, 3)
        elif step < 10:
            history = torch.cat([history, torch.ones(1, 3)])


def halves_until_it_fits():
    x = torch.ones(1, 1, 64, 64)
    while x.shape[-1] > hide(8):
        x = F.avg_pool2d(x, 2)
    x.view(64)


def loop_surely_runs():
    x = torch.ones(2, 3)
    for _ in hide([0]):
        x = x.new_ones(2, 5)
    x @ torch.ones(5)


def list_surely_filled():
    rows = []
    for row in hide([1, 2]):
        if row > 1:
            rows.append(torch.ones(3))
    torch.stack(rows)


def related_conditions():
    mode = hide("wide")
    x = torch.ones(5) if mode == "wide" else torch.ones(3)
    if mode != "wide":
        x @ torch.ones(3)
    if mode in ("wide",):
        x @ torch.ones(5)
    if mode.startswith("w"):
        x @ torch.ones(5)


def condition_asked_twice():
    is_wide = hide(lambda: True)
    layer = nn.Linear(5, 2) if is_wide() else nn.Linear(3, 2)
    if is_wide():
        layer(torch.ones(5))
    else:
        layer(torch.ones(3))


def choices_that_go_together():
    layer = nn.Linear(5, 2) if hide(True) else nn.Linear(3, 2)
    layer(torch.ones(5))


def width_and_layer_chosen_together():
    width, layer = random.choice([(5, nn.Linear(5, 2)), (3, nn.Linear(3, 2))])
    layer(torch.ones(width))
    pairs = [(5, nn.Linear(5, 2)), (3, nn.Linear(3, 2))]
    random.shuffle(pairs)
    for width, layer in pairs:
        layer(torch.ones(width))


def parallel_lists_with_one_index():
    layers, inputs = [nn.Linear(5, 2), nn.Linear(3, 2)], [torch.ones(5), torch.ones(3)]
    for index in range(hide(2)):
        layers[index](inputs[index])


def parallel_dicts_with_one_key():
    layers, widths = {"a": nn.Linear(5, 2), "b": nn.Linear(3, 2)}, {"a": 5, "b": 3}
    for key in hide("ab"):
        layers[key](torch.ones(widths[key]))


def cycled_together():
    layers, widths = itertools.cycle([nn.Linear(5, 2), nn.Linear(3, 2)]), itertools.cycle([5, 3])
    for _, layer, width in zip(range(6), layers, widths):
        layer(torch.ones(width))


def guard_on_values():
    x = torch.ones(2, 3)
    if x.sum() < 0:
        x = x.t()
    x @ torch.ones(3)


def guard_on_a_dtype():
    x, y = torch.ones(3), torch.ones(3).double()
    if str(x.dtype) != str(y.dtype):
        y = y.float()
    x @ y


def guard_on_layer_classes():
    x = torch.ones(2, 3, 4, 4)
    for layer in (nn.BatchNorm2d(3), nn.Conv2d(3, 3, 1), nn.LSTM(4, 4), nn.MaxPool2d(1)):
        bases = (
            nn.modules.batchnorm._NormBase,
            nn.modules.conv._ConvNd,
            nn.modules.pooling._MaxPoolNd,
        )
        if isinstance(layer, bases):
            layer(x)
        elif isinstance(layer, nn.RNNBase):
            layer(x[0])
        else:
            x.view(5)


def search_with_else():
    for width in hide([2, 3]):
        if width == 3:
            x = torch.ones(3)
            break
    else:
        x = torch.ones(1, 2)
    x @ torch.ones(3)


def fallback_in_a_caller():
    def strict(x):
        return x.view(-1)

    try:
        strict(torch.ones(2, 3).t())
    except RuntimeError:
        pass


def finally_runs_before_the_result_is_used():
    rows = []

    def fill():
        try:
            return rows
        finally:
            rows.append(torch.ones(3))

    torch.stack(fill())


def finally_after_a_conditional_return():
    rows = []

    def fill():
        try:
            if hide(True):
                return
        finally:
            rows.append(torch.ones(3))

    fill()
    torch.stack(rows)


def manager_cuts_the_block_short():
    import contextlib

    x = torch.ones(3)
    with contextlib.suppress(ValueError):
        hide(int)("x")
        x = torch.ones(2)
    x @ torch.ones(3)


def iterator_is_used_up():
    rows = iter([torch.ones(2), torch.ones(3), torch.ones(3)])
    for _ in rows:
        break
    torch.stack(list(rows))


def zip_of_one_iterator():
    sizes = iter([2, 3, 4, 5])
    for rows, columns in zip(sizes, sizes):
        torch.ones(rows + 1) @ torch.ones(columns)


def iterator_unpacked_after_next():
    sizes = iter([1, 2, 3])
    next(sizes)
    torch.ones(*sizes).view(2, 3)


def ordered_dict_is_reordered():
    from collections import OrderedDict

    layers = OrderedDict(head=nn.Linear(4, 2), body=nn.Linear(3, 4))
    layers.move_to_end("head")
    nn.Sequential(layers)(torch.ones(3))


def negative_rounding():
    size = hide(torch.ones(5)).shape[0]
    torch.ones(int((size - 6) / 2) + 1).view(1)
    torch.ones(round(2.5), round(7, -1)).view(20)


def guard_on_attributes():
    layer, x = nn.Conv2d(3, 3, 1), torch.ones(2, 3)
    for name in ("transposed", "output_padding", "reset_parameters", "_parameters", "_apply"):
        if not hasattr(layer, name):
            x.view(5)
