"""Pretrained models and checkpoints: what their prelude cannot say in plain Python."""

import importlib
import pkgutil

for _model in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(_model.name)  # which registers its functions
