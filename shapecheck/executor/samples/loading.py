"""Datasets, samplers and data loaders."""

from __future__ import annotations

from typing import Any

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import NUMPY_DTYPES, Draw

PREAMBLE = """
from collections import namedtuple
from torch.utils.data import *
Pair = namedtuple("Pair", "first second")
"""
ITEMS = (
    "x[i]",
    "(x[i], i % 2, 0.5, True)",
    "{'a': x[i], 'b': [a[i], 'name']}",
    "Pair(a[i], x[i])",
    "x[: i + 1]",
)
OPTIONS = ("", "", "shuffle=True", "drop_last=True", "collate_fn=lambda b: default_collate(b)")
READINGS = ("next(iter(loader))", "list(loader)[-1]", "list(loader)", "len(loader)")


def _named(names: str) -> str:
    return " ".join(f"torch.utils.data.{name}" for name in names.split())


def _loaded(draw: Draw, dataset: str, options: str = "", classes: str = "", **more: Any) -> Call:
    count, size = draw.size(2, 9), None if draw.chance(0.1) else draw.size(1, 4)
    options = options or (draw.choice(OPTIONS) if size else "")
    source = (
        f"{PREAMBLE}{classes}\ndata = {dataset}\n"
        f"loader = DataLoader(data, batch_size=n, {options})\n"
        f"out = {draw.choice(READINGS)}"
    )
    return program(
        source,
        x=draw.tensor((count, *draw.shape(0, 3)), ("float32", "int64")),
        a=draw.array((count, *draw.shape(0, 2)), NUMPY_DTYPES),
        n=size,
        **more,
    )


@programs(_named("Dataset DataLoader default_collate"))
def custom_dataset(draw: Draw) -> Call:
    classes = f"""
class Items(Dataset):
    def __len__(self):
        return len(x)
    def __getitem__(self, i):
        return {draw.choice(ITEMS)}
"""
    return _loaded(draw, "Items()", classes=classes)


@programs(_named("IterableDataset"))
def stream(draw: Draw) -> Call:
    classes = f"""
class Stream(IterableDataset):
    def __iter__(self):
        for i in range(len(x)):
            yield {draw.choice(ITEMS)}
"""
    return _loaded(draw, "Stream()", classes=classes)


@programs(_named("TensorDataset Subset ConcatDataset random_split"))
def derived_dataset(draw: Draw) -> Call:
    whole = "TensorDataset(x, torch.from_numpy(a))"
    dataset = {
        "TensorDataset": whole,
        "Subset": f"Subset({whole}, {draw.one_of('[1, 0, 1]', 'range(2)', 'np.arange(2)')})",
        "ConcatDataset": draw.one_of(f"{whole} + {whole}", f"ConcatDataset([{whole}] * 3)"),
        "random_split": draw.one_of(
            f"random_split({whole}, [len(x) - k, k])[{draw.integer(0, 1)}]",
            f"random_split({whole}, [0.5, 0.3, 0.2])[{draw.integer(0, 2)}]",
        ),
    }[draw.op]
    return _loaded(draw, dataset, k=draw.size(1, 2))


SAMPLERS = {
    "SequentialSampler": "data",
    "RandomSampler": "data, True, k",
    "SubsetRandomSampler": "[0, 1] * k",
    "WeightedRandomSampler": "[0.5, 0.5], k",
    "DistributedSampler": "data, 2, 0",
}


@programs(_named(" ".join(SAMPLERS)))
def sampled(draw: Draw) -> Call:
    options = f"sampler={draw.op}({SAMPLERS[draw.op]}), drop_last={draw.chance(0.3)}"
    return _loaded(draw, "TensorDataset(x)", options, k=draw.size())


@programs(_named("BatchSampler"))
def batch_sampler(draw: Draw) -> Call:
    role = draw.one_of("batch_sampler", "batch_size=None, sampler", "sampler")
    kind = draw.one_of("BatchSampler", "BatchSampler", "Halved", "Sized")
    inner = draw.one_of("SequentialSampler(x)", "RandomSampler(x)", "[0, 1, 0]", "Endless(x)")
    dataset = draw.one_of("Keyed()", "Bulk()", "Subset(Bulk(), [1, 0] * 5)")
    dataset = "Keyed()" if kind == "Sized" else draw.one_of("TensorDataset(x)", dataset)
    source = f"""{PREAMBLE}{CUSTOM_PARTS}
batches = {kind}({inner}, n, {draw.chance(0.3)})
loader = DataLoader({dataset}, {role}=batches)
{draw.one_of("", "", "batches.batch_size = 2")}
out = {draw.choice(READINGS)}
"""
    return program(source, x=draw.tensor((draw.size(2, 9), *draw.shape(1, 2))), n=draw.size(1, 4))


CUSTOM_PARTS = """
class Halved(BatchSampler):
    def __iter__(self):
        for indices in super().__iter__():
            yield indices[:1]
class Sized(BatchSampler):
    def __iter__(self):
        for indices in super().__iter__():
            yield [(index, 5) for index in indices]
class Endless(SequentialSampler):
    def __iter__(self):
        yield from [0] * 12
class Keyed(Dataset):
    def __len__(self):
        return len(x)
    def __getitem__(self, key):
        return torch.ones(key[1]) if isinstance(key, tuple) else x[key]
class Bulk(Keyed):
    def __getitems__(self, keys):
        return [torch.ones(7) for _ in keys]
"""


@programs(_named("Subset ConcatDataset random_split"))
def indexed_dataset(draw: Draw) -> Call:
    whole = "TensorDataset(x)"
    indices = draw.one_of("[1, 0, 1]", "range(3)", "np.arange(3)", "torch.arange(3)")
    dataset = {
        "Subset": f"Subset({whole}, {indices})",
        "ConcatDataset": f"{whole} + TensorDataset(torch.ones(2, 9)) + {whole}",
        "random_split": f"random_split({whole}, [len(x) - 1, 1])[0]",
    }[draw.op]
    key = draw.one_of(str(draw.integer(-7, 7)), "1", ":", ":2", "1:", "[0, 1]")
    return program(
        f"{PREAMBLE}out = ({dataset})[{key}]", x=draw.tensor((draw.size(3, 6), *draw.shape(0, 2)))
    )
