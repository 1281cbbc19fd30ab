"""What stands in for torchvision's registry of models, which are read from the library."""

from typing import Any as _Any

import _shapecheck


def get_model(name: _Any, **config: _Any) -> _Any:
    module = _shapecheck.module_defining("torchvision.models", name)
    if module is None:
        return _shapecheck.lost("unknown-model", "this model of torchvision's is not known")
    return _shapecheck.installed_member(module, name)(**config)
