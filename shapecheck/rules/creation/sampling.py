"""Tensors of random numbers."""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.broadcasting import broadcast, require_expandable, require_no_overlap
from shapecheck.rules.creation.arguments import as_dims, as_size, chosen_dtype
from shapecheck.rules.creation.filled import like, zeros
from shapecheck.rules.elementwise.operands import contiguous_if_all_are, require_floating
from shapecheck.rules.registry import Form, rule
from shapecheck.rules.require import require
from shapecheck.tensors.dtypes import INT64, Kind
from shapecheck.tensors.elementwise import Operand
from shapecheck.tensors.facts import fits
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Many, UndecidedError


def _of_fractions(tensor: Tensor) -> Tensor:
    require(
        tensor.dtype.kind not in (Kind.BOOL, Kind.INTEGER) or 0 in tensor.dims,
        codes.DTYPE_UNSUPPORTED,
        lambda: f"this distribution gives fractions, which {tensor.dtype} cannot hold",
        "ask for a floating-point dtype",
    )
    return tensor


@rule("torch.rand torch.randn")
def rand(*size: object, dtype: object = None) -> Tensor:
    return _of_fractions(zeros(*size, dtype=dtype))


@rule("torch.rand_like torch.randn_like")
def rand_like(input: Tensor, *, dtype: object = None, memory_format: object = None) -> Tensor:
    return _of_fractions(like(input, dtype=dtype, memory_format=memory_format))


@rule("torch.randint")
def randint(
    *args: object, low: object = 0, high: object = None, size: object = None, dtype: object = None
) -> Tensor:
    if any(isinstance(arg, Many) for arg in args) or (size is None and not args):
        raise UndecidedError
    bounds, size = (args[:-1], args[-1]) if size is None else (args, size)
    _require_choice(*bounds, *([] if high is None else [high]), low=low)
    return Tensor(as_dims(size), chosen_dtype(dtype, INT64))


@rule("torch.randint_like")
def randint_like(
    input: Tensor,
    *bounds: object,
    low: object = 0,
    high: object = None,
    dtype: object = None,
    memory_format: object = None,
) -> Tensor:
    _require_choice(*bounds, *([] if high is None else [high]), low=low)
    return like(input, dtype=dtype, memory_format=memory_format)


def _require_choice(*bounds: object, low: object) -> None:
    low, high = (low, low, *bounds)[-2:]
    if bounds and isinstance(low, int) and isinstance(high, int):
        require(
            low < high,
            codes.INVALID_ARGUMENT,
            lambda: f"there is no integer to draw from {low} up to, but without, {high}",
        )


@rule("torch.randperm")
def randperm(n: object, *, dtype: object = None) -> Tensor:
    size, chosen = as_size(n), chosen_dtype(dtype, INT64)
    is_known = isinstance(size, int) and size > 0 and chosen is INT64
    values = (0, size - 1) if isinstance(size, int) and is_known else None
    return Tensor((size,), chosen, values=values)


@rule("torch.normal")
def normal(
    mean: Operand = 0.0, std: Operand = 1.0, size: object = None, *, dtype: object = None
) -> Tensor:
    if size is not None:
        return _of_fractions(Tensor(as_dims(size), chosen_dtype(dtype)))
    tensors = [operand for operand in (mean, std) if isinstance(operand, Tensor)]
    if not tensors:
        raise UndecidedError
    return Tensor(broadcast(*tensors), tensors[0].dtype, contiguous_if_all_are(*tensors))


@rule("bernoulli")
def bernoulli(input: Tensor, p: object = None) -> Tensor:
    return input.new(layout=contiguous_if_all_are(input))


@rule("torch.poisson")
def poisson(input: Tensor, generator: object = None) -> Tensor:
    return input.new(layout=contiguous_if_all_are(input))


@rule("torch.binomial")
def binomial(count: Tensor, prob: Tensor, generator: object = None) -> Tensor:
    return count.new(broadcast(count, prob), layout=contiguous_if_all_are(count, prob))


@rule("multinomial")
def multinomial(input: Tensor, num_samples: Size, replacement: object = False) -> Tensor:
    require(
        input.has_at_least(1) and len(input.known_tail) <= 2,
        codes.TENSOR_RANK,
        lambda: f"{input} must have 1 or 2 axes to be sampled from",
        "flatten the leading axes, or select the last step with [:, -1]",
    )
    require_floating(input)
    require(
        fits(1, num_samples),
        codes.INVALID_ARGUMENT,
        lambda: f"cannot draw {show_size(num_samples)} samples",
    )
    require(
        replacement is not False or fits(num_samples, input.known_tail[-1]),
        codes.SIZE_MISMATCH,
        lambda: f"cannot draw {show_size(num_samples)} different samples from {input}",
        "pass replacement=True, or draw fewer",
    )
    return Tensor((*input.dims[:-1], num_samples), INT64)


@rule(
    "Tensor.cauchy_ Tensor.exponential_ Tensor.log_normal_ Tensor.normal_ Tensor.uniform_",
    form=Form.IN_PLACE,
)
def draw_fractions(input: Tensor, *parameters: object, **named: object) -> Tensor:
    return draw_integers(_of_fractions(input))


@rule("Tensor.geometric_ Tensor.random_", form=Form.IN_PLACE)
def draw_integers(input: Tensor, *parameters: object, **named: object) -> Tensor:
    require_no_overlap(input)
    return input


@rule("Tensor.bernoulli_", form=Form.IN_PLACE)
def draw_bits(input: Tensor, p: object = 0.5) -> Tensor:
    if isinstance(p, Tensor) and 0 not in input.dims:
        require_expandable(p, input.dims)
    return draw_integers(input)
