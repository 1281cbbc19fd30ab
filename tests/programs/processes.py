import torch
import torch.distributed as dist
import torch.multiprocessing as mp


def _work(rank, sizes, width):  # never runs
    sizes[0] = width


def children_change_nothing_here():
    sizes = [3]
    mp.start_processes(_work, args=(sizes, 5), nprocs=1, start_method="fork")
    child = mp.get_context("fork").Process(target=_work, args=(0, sizes, 7))
    child.start()
    child.join()
    made = torch.zeros(sizes[0])  # shape: (3,)
    return len(made)


def objects_are_replaced():
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    try:
        widths = [2]
        dist.all_gather_object(widths, 4)
        rank = torch.zeros(dist.get_rank() + 1)  # shape: (1,)
        return torch.ones(widths[0]) @ torch.ones(4), rank
    finally:
        dist.destroy_process_group()
