"""Custom autograd functions, of which only the forward pass is followed."""

from typing import Any

import _shapecheck


class Function:
    setup_context: Any = None
    forward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        if cls.setup_context is None:
            return cls.forward(_shapecheck.unknown(), *args)
        return cls.forward(*args)
