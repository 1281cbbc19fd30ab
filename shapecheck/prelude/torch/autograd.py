"""Gradients, and custom autograd functions, of which only the forward pass is followed."""

from typing import Any

import _shapecheck
import torch


def grad(outputs: Any, inputs: Any, grad_outputs: Any = None, *args: Any, **options: Any) -> Any:
    _shapecheck.note_trained(outputs)
    is_plain = len(args) < 3 and "allow_unused" not in options and "is_grads_batched" not in options
    if is_plain and isinstance(outputs, torch.Tensor):
        _shapecheck.differentiate(outputs, grad_outputs)
    if is_plain and isinstance(inputs, torch.Tensor):
        return (_gradient_of(inputs),)
    if is_plain and _shapecheck.is_known(inputs):
        return tuple([_gradient_of(tensor) for tensor in inputs])
    return _shapecheck.unknown()


def _gradient_of(tensor: Any) -> Any:
    return torch.empty_like(tensor, memory_format=_shapecheck.unknown())


class _Context:
    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()


class Function:
    setup_context: Any = None
    forward: Any

    def __call__(self, *args: Any) -> Any:
        """As functions were written until torch 1.3."""
        with torch.no_grad():
            return self.forward(*args)

    def save_for_backward(self, *tensors: Any) -> None:
        pass

    mark_dirty = mark_non_differentiable = save_for_backward

    @classmethod
    def apply(cls, *args: Any) -> Any:
        with torch.no_grad():
            if cls.setup_context is None:
                return cls.forward(_Context(), *args)
            return cls.forward(*args)


class InplaceFunction(Function):
    pass
