# $ fit --config model.yaml
# $ fit -c model.yaml --model.width 9 --data.size=5 --model.head.init_args.out_features 6
# $ fit --model.width 2 --model.head Head --model.head.out_features 7
# $ fit -c model.yaml --model.depth 2
# $ fit
import sys

import lightning
from lightning.pytorch.cli import LightningCLI
from probe import report
from torch import nn


class Head(nn.Linear):
    def __init__(self, out_features: int):
        super().__init__(1, out_features)


class Task(lightning.LightningModule):
    def __init__(
        self,
        width: int,
        head: nn.Module,
        size: int,
        classes: int,
        rate: float = 1.0,
        pair: tuple[int, int] = (1, 1),
    ):
        super().__init__()
        self.values = width, head.out_features, size, classes, rate, pair


class Data(lightning.LightningDataModule):
    def __init__(self, size: int = 3):
        super().__init__()
        self.classes = 2 * size


class Program(LightningCLI):
    def add_arguments_to_parser(self, parser):
        parser.link_arguments("data.size", "model.size")
        parser.link_arguments("data.classes", "model.classes", apply_on="instantiate")

    def before_fit(self):
        report(*self.model.values, self.trainer.max_steps)
        sys.exit()


Program(
    Task, Data, trainer_defaults={"max_steps": 4, "logger": False}, seed_everything_default=False
)
