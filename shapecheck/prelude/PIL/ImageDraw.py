from typing import Any

import _shapecheck


def Draw(im: Any, mode: Any = None) -> Any:
    """Drawing changes neither the size nor the mode."""
    return _shapecheck.unknown()
