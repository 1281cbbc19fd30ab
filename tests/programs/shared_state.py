"""Working code whose shapes rest on state that changes where it is easy to overlook."""

import contextlib
import functools

import torch
from torch import nn
from unseen import hide


@functools.lru_cache
def _widths():
    return [4]


@functools.cache
def _table(name):
    return {"width": 4}


def a_cached_result_is_shared():
    _widths().append(6)
    torch.zeros(2, _widths()[-1]) @ torch.zeros(6, 1)
    _table("a")["width"] = 6
    torch.zeros(2, _table("a")["width"]) @ torch.zeros(6, 1)


@functools.lru_cache(maxsize=4)
def _grid(size):
    return torch.zeros(size, size)


def a_cached_tensor_keeps_its_shape():
    grid = _grid(3)  # shape: (3, 3)
    grid @ torch.zeros(4, 1)  # error: SHP101


class _Growing:
    def __init__(self):
        self.width = 2

    def steps(self):
        for _ in range(3):
            self.width += 1
            yield torch.zeros(1, self.width)


def a_generator_runs_between_the_rounds_of_its_consumer():
    growing = _Growing()
    for row in growing.steps():
        row @ torch.zeros(growing.width, 1)


def a_generator_waits_until_it_is_consumed():
    growing = _Growing()
    steps = growing.steps()
    torch.zeros(1, growing.width) @ torch.zeros(2, 1)
    next(steps)


_settings = {"width": 4}


@contextlib.contextmanager
def _width_of(width):
    old, _settings["width"] = _settings["width"], width
    yield
    _settings["width"] = old


@contextlib.contextmanager
def _widened(holder):
    holder.width = 9
    yield holder
    holder.width = 2


def a_manager_changes_state_for_its_block():
    with _width_of(6):
        x = torch.zeros(2, _settings["width"])
    x @ torch.zeros(6, 1)
    growing = _Growing()
    with _widened(growing):
        y = torch.zeros(2, growing.width)
    y @ torch.zeros(9, 1)


def a_conversion_may_return_the_tensor_itself():
    x = torch.zeros(3, 4)
    x.contiguous().t_()
    x @ torch.zeros(3, 1)
    y = torch.zeros(3, 4)
    same = y.to("cpu").float()
    y.unsqueeze_(0)
    torch.bmm(same, torch.zeros(1, 4, 2))


def a_copy_is_reshaped_alone():
    x = torch.zeros(3, 4)
    copy = x.clone()
    copy.t_()
    x @ torch.zeros(3, 1)  # error: SHP101


class _Doubling(type):
    def __call__(cls, width):
        return super().__call__(2 * width)


class _Wide(nn.Module, metaclass=_Doubling):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, 1)

    def forward(self, x):
        return self.layer(x)


class _Wider(_Wide):
    pass


def a_metaclass_decides_what_a_call_builds():
    _Wide(2)(torch.zeros(1, 4))
    _Wider(2)(torch.zeros(1, 4))


def a_handler_sees_part_of_its_block():
    width = 2
    try:
        width = 3
        int(hide("no number"))
        width = 2
    except ValueError:
        pass
    torch.zeros(1, width) @ torch.zeros(3, 1)


def a_swallowed_error_leaves_part_of_its_block():
    width = 2
    with contextlib.suppress(ValueError):
        width = 3
        int(hide("no number"))
        width = 2
    torch.zeros(1, width) @ torch.zeros(3, 1)


class _Plain(nn.Module):
    def forward(self, x):  # never runs
        return x


class _Transposing(nn.Module):
    def forward(self, x):
        return x.t()


def an_object_changes_its_class():
    layer = _Plain()
    layer.__class__ = _Transposing
    layer(torch.zeros(3, 4)) @ torch.zeros(3, 1)


def a_library_function_is_replaced():
    original = torch.mm
    torch.mm = lambda left, right: original(left, right.t())
    torch.mm(torch.zeros(2, 3), torch.zeros(5, 3))
    torch.mm = original


def a_method_of_all_tensors_is_replaced():
    torch.Tensor.view = torch.Tensor.reshape
    torch.zeros(2, 3).t().view(6)
    del torch.Tensor.view
