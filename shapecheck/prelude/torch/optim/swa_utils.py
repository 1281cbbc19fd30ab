import copy
from typing import Any

from torch import nn


class AveragedModel(nn.Module):
    def __init__(self, model: Any, device: Any = None, *args: Any, **options: Any) -> None:
        super().__init__()
        self.module = copy.deepcopy(model)
        self._has_unknown_keys = True
        if device is not None:
            self.module.to(device)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Any) -> None:
        pass


def update_bn(loader: Any, model: Any, device: Any = None) -> None:
    pass
