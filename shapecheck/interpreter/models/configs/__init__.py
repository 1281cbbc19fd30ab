"""Config files, and the libraries that hold them."""

import importlib
import pkgutil

for _model in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(_model.name)  # which registers its functions
