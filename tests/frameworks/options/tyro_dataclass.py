# $ --name a
# $ --name a --num_envs 8 --no-cuda --net.sizes 3 4 5 --net.no-bias --mode BIG --limit 2 --pair 1 2
# $ --name=a --net.act tanh --limit None
# $ --name a --net.act gelu
# $ --num-envs 2
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import tyro
from probe import report


class Mode(Enum):
    BIG = "b"
    SMALL = "s"


@dataclass
class Net:
    sizes: tuple[int, ...] = (1,)
    bias: bool = True
    act: Literal["relu", "tanh"] = "relu"


@dataclass
class Options:
    name: str
    num_envs: int = 4
    cuda: bool = True
    net: Net = field(default_factory=lambda: Net(sizes=(2, 2)))
    mode: Mode = Mode.SMALL
    limit: float | None = 1.0
    pair: tuple[int, float] = (0, 0.0)


o = tyro.cli(Options)
report(o.name, o.num_envs, o.cuda, o.net.sizes, o.net.bias, o.net.act, o.mode.name, o.limit, o.pair)
