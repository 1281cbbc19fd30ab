"""Lightning. All of its packages and modules are synonyms of this one."""

from typing import Any

from .callback import Callback
from .command_line import LightningArgumentParser, LightningCLI
from .data import LightningDataModule
from .fabric import Fabric
from .hyperparameters import AttributeDict, HyperparametersMixin
from .module import LightningModule
from .trainer import Trainer

__all__ = [
    "AttributeDict",
    "Callback",
    "Fabric",
    "HyperparametersMixin",
    "LightningArgumentParser",
    "LightningCLI",
    "LightningDataModule",
    "LightningModule",
    "Trainer",
]


def rank_zero_only(fn: Any, default: Any = None) -> Any:
    return fn


rank_zero_only.rank = 0  # type: ignore[attr-defined]
