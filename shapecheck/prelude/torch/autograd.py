"""Custom autograd functions, of which only the forward pass is followed."""

from typing import Any

import _shapecheck


class _Context:
    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


class Function:
    setup_context: Any = None
    forward: Any

    @classmethod
    def apply(cls, *args: Any) -> Any:
        if cls.setup_context is None:
            return cls.forward(_Context(), *args)
        return cls.forward(*args)
