"""Doubt about whether a line is reached hides a failure only where it bears on that failure."""

import contextlib
import random
import sys

import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from unseen import hide

ROW = torch.ones(3)


def after_a_warm_up():
    for step in range(3000):
        if step > 2500:
            ROW.view(2)  # warning: SHP201


def once_the_buffer_is_full():
    memory = []

    def learn():
        if len(memory) < 40:
            return
        ROW.view(2)  # warning: SHP201

    for _ in range(hide(50)):
        memory.append(ROW)
        learn()


def now_and_then():
    for _ in range(hide(200)):
        if random.random() < 0.5:
            ROW.view(2)  # warning: SHP201


def only_the_first_rounds_differ():
    x = torch.ones(2, 3)
    for step in range(3000):
        x = x.permute(1, 0).flatten() if step < 1 else x.view(6)


def whichever_way_it_goes():
    layer = nn.Linear(2, 1)
    if hide(True):
        layer = nn.DataParallel(layer)
    layer(ROW)  # error: SHP101


def handler_of_a_subclass():
    try:
        ROW.view(2)  # error: SHP201
    except torch.cuda.OutOfMemoryError:
        pass


def handler_of_another_class():
    try:
        ROW @ torch.ones(2)  # error: SHP101
    except ValueError:
        pass


def handler_that_raises_again():
    try:
        ROW.view(2)  # error: SHP201
    except RuntimeError as error:
        if "out of memory" in str(error):
            print("skipping the batch")
        else:
            raise


def handler_that_raises_only_other_errors():
    try:
        ROW.view(2)
    except RuntimeError as error:
        if "out of memory" in str(error):
            raise
    try:
        ROW.view(2)
    except RuntimeError as error:
        if "shape" not in str(error):
            sys.exit(1)


@contextlib.contextmanager
def _forgiving():
    try:
        yield
    except RuntimeError:
        pass


def managers_that_swallow():
    with contextlib.suppress(RuntimeError):
        ROW.view(2)
    with _forgiving():
        ROW.view(2)


def manager_of_a_library():
    with hide(contextlib.nullcontext)():
        ROW.view(2)  # warning: SHP201


def distributed_wrapper():
    dist = torch.distributed
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        model = DistributedDataParallel(nn.Linear(2, 1))
        with model.no_sync():
            model(ROW)  # error: SHP101
    finally:
        dist.destroy_process_group()


def tripped_assert():
    width, heads = 770, 12
    assert width % heads == 0  # error: SHP803


def tripped_on_a_rank():
    assert ROW.dim() == 2, "a matrix is expected"  # error: SHP803


def expected_refusal():
    try:
        assert ROW.shape == (2,)
    except AssertionError:
        pass


def through_a_wrapper_or_not():
    def flatten():
        return ROW.view(2)  # error: SHP201

    def wrapper():
        return flatten()

    (wrapper if hide(True) else flatten)()
