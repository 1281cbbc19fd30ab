"""Working code whose state changes in ways that are easy to overlook."""

import contextlib
import copy
import functools
import threading
import types
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn
from torch.nn.utils import parametrize
from unseen import hide


def hook_on_an_unknown_model_fills_a_list():
    model, features = hide(nn.Linear(4, 3)), []
    model.register_forward_hook(lambda module, args, output: features.append(output))
    model(torch.ones(2, 4))
    torch.cat(features)


def callback_rebinds_a_variable():
    state = torch.zeros(1, 2)

    def grow():
        nonlocal state
        state = torch.zeros(1, 5)

    hide(grow)()
    state @ torch.ones(5)


class Collector:
    def __init__(self):
        self.rows = [torch.zeros(3)]

    def add(self, row):
        self.rows.append(row)


def bound_method_as_a_callback():
    collector = Collector()
    hide(collector.add)(torch.ones(3))
    torch.stack(collector.rows).view(2, 3)


def partial_as_a_callback():
    rows = []
    hide(functools.partial(list.append, rows))(torch.ones(3))
    torch.stack(rows)


def thread_fills_a_list():
    rows = []
    worker = threading.Thread(target=lambda out: out.append(torch.ones(3)), args=(rows,))
    worker.start()
    worker.join()
    torch.stack(rows)


def pool_fills_a_list():
    rows = []
    with ThreadPoolExecutor(1) as pool:
        list(pool.map(rows.append, [torch.ones(3)]))
    torch.stack(rows)


def backward_hook_fills_a_list():
    gradients = []
    x = torch.ones(3, requires_grad=True)
    x.register_hook(gradients.append)
    x.sum().backward()
    torch.stack(gradients)


def module_backward_hook_fills_a_list():
    gradients, layer = [], nn.Linear(3, 2)
    layer.register_full_backward_hook(lambda module, before, after: gradients.append(after[0]))
    layer(torch.ones(1, 3, requires_grad=True)).sum().backward()
    torch.cat(gradients)


def hook_inside_a_library_layer():
    layer, seen = nn.TransformerEncoderLayer(8, 2, 16), []
    layer.linear1.register_forward_hook(lambda module, args, output: seen.append(output))
    layer(torch.ones(5, 2, 8))
    torch.cat(seen)


def list_kept_in_an_unknown_container():
    rows, queue = [], deque()
    queue.append(rows)
    queue[0].append(torch.ones(3))
    torch.stack(rows)


def list_stored_on_an_unknown_object():
    rows, holder = [], hide(types.SimpleNamespace())
    holder.rows = rows
    holder.rows.append(torch.ones(3))
    torch.stack(rows)


def list_chosen_by_an_unknown_key():
    groups = {name: [] for name in "abcdefghij"}
    groups[hide("a")].append(torch.ones(3))
    torch.stack(groups["a"])


def list_chosen_by_an_unknown_index():
    groups = [[], []]
    groups[hide(0)].append(torch.ones(3))
    torch.stack(groups[0])


def lists_filled_in_a_long_loop():
    groups = [[] for _ in range(10)]
    for label in hide(range(10)):
        groups[label].append(torch.ones(3))
    torch.stack(groups[0])


def default_dict_of_lists():
    groups = defaultdict(list)
    for name in hide(["a", "a"]):
        groups[name].append(torch.ones(3))
    torch.stack(groups["a"]).view(2, 3)


def _batches(rows):
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) == 2:
            yield batch
            batch.clear()


def generator_reuses_its_list():
    for batch in _batches([torch.ones(3)] * 4):
        torch.stack(batch).view(2, 3)


def generator_stops_before_a_misfit():
    next(torch.ones(2) @ torch.ones(n) for n in (2, 3))
    any(torch.ones(2) @ torch.ones(n) > 0 for n in (2, 3))


def list_grows_while_it_is_walked():
    rows = [torch.ones(1)]
    for row in rows:
        if len(rows) < 3:
            rows.append(row)
    torch.cat(rows).view(3)


@contextlib.contextmanager
def _default_dtype(dtype):
    torch.set_default_dtype(dtype)
    yield
    torch.set_default_dtype(torch.float32)


def manager_changes_the_default_dtype():
    with _default_dtype(torch.float64):
        layer = nn.Linear(3, 2)
    layer(torch.ones(3, dtype=torch.float64))


def parameters_converted_one_by_one():
    layer = nn.Linear(3, 2)
    for parameter in layer.parameters():
        parameter.data = parameter.data.double()
    layer(torch.ones(3, dtype=torch.float64))


def apply_converts():
    model = nn.Sequential(nn.Linear(3, 2))
    model.apply(lambda module: module.double())
    model(torch.ones(3, dtype=torch.float64))


def state_assigned_from_a_checkpoint():
    layer = nn.Linear(3, 2)
    layer.load_state_dict(nn.Linear(3, 2).double().state_dict(), assign=True)
    layer(torch.ones(3, dtype=torch.float64))


def unknown_code_replaces_an_inner_layer():
    head = nn.Sequential(nn.Linear(3, 2))
    model = nn.Sequential(head)
    hide(lambda outer: outer[0].add_module("0", nn.Linear(5, 2)))(model)
    head(torch.ones(5))


class Transposed(nn.Module):
    def forward(self, weight):
        return weight.t()


def parametrization_changes_the_shape():
    layer = nn.Linear(3, 2, bias=False)
    parametrize.register_parametrization(layer, "weight", Transposed(), unsafe=True)
    layer(torch.ones(2))


class Switching(nn.Module):
    width = 2

    def train(self, mode=True):
        self.width = 2 if mode else 3
        return super().train(mode)

    def forward(self, x):
        return x.new_ones(self.width)


def eval_reaches_an_overridden_train():
    model = nn.Sequential(Switching()).eval()
    model(torch.ones(1)) @ torch.ones(3)


def forward_is_replaced():
    layer = nn.Linear(3, 2)
    layer.forward = types.MethodType(lambda self, x: x, layer)
    layer(torch.ones(5))


def shallow_copy_shares_its_layers():
    first = nn.ModuleDict({"head": nn.Linear(3, 2)})
    second = copy.copy(first)
    second["head"] = nn.Linear(5, 2)
    first["head"](torch.ones(5))


def cached_function_returns_one_list():
    @functools.cache
    def rows():
        return []

    rows().append(torch.ones(3))
    torch.stack(rows())


def buffers_table_is_edited():
    layer = nn.Linear(3, 2)
    layer._parameters["weight"] = nn.Parameter(torch.ones(2, 5))
    layer(torch.ones(5))


def layer_popped_from_its_table():
    model = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 2))
    model._modules.popitem()
    model(torch.ones(3)) @ torch.ones(4)


def layer_deleted_by_name():
    model = nn.Sequential()
    model.add_module("body", nn.Linear(3, 4))
    model.add_module("head", nn.Linear(4, 2))
    del model.head
    model(torch.ones(3)) @ torch.ones(4)


def sequential_member_set_by_number():
    model = nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 2))
    setattr(model, hide("1"), nn.Identity())
    model(torch.ones(3)) @ torch.ones(4)


def layer_set_by_a_formatted_name():
    model = nn.Module()
    model.layer1 = nn.Linear(3, 2)
    setattr(model, f"layer{hide(1)}", nn.Linear(5, 2))
    model.layer1(torch.ones(5))


def globals_are_updated():
    globals().update(WIDTH=5)
    torch.ones(WIDTH) @ torch.ones(5)


WIDTH = 3


def rows_changed_by_whoever_takes_them():
    class Rows:
        def __init__(self):
            self.rows = [[torch.zeros(3), 1] for _ in range(20)]

        def __getitem__(self, index):
            return self.rows[index]

    table = Rows()
    for index in range(hide(20)):
        table[index][0] = torch.zeros(4)
    table.rows[0][0].view(4)
