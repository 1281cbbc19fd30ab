"""Gradients."""

from __future__ import annotations

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import programs
from shapecheck.executor.draw import Draw


@programs("Tensor.backward Tensor.grad")
def backward(draw: Draw) -> Call:
    x = draw.tensor(draw.shape(), "float32")
    call = draw.one_of("sum().backward()", "backward(g)", "sum(-1).backward(gradient=g.sum(-1))")
    return program(
        _with_weights(f"[(w * 2).{call}, w.grad + g][1]"), x=x, g=draw.tensor(x.shape, "float32")
    )


@programs("Tensor.backward")
def single_number(draw: Draw) -> Call:
    x = draw.tensor((1,) * draw.integer(0, 2), "float32")
    use = draw.one_of("(w * 2).backward()", "torch.autograd.grad(w * 2, w)[0]")
    return program(_with_weights(use), x=x)


def _with_weights(expression: str) -> str:
    return f"(lambda w: {expression})(x.clone().requires_grad_())"
