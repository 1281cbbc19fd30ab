"""What the samples of layers have in common."""

from __future__ import annotations

import re
from typing import Any

from shapecheck.executor.calls import Call, Operand, call, program
from shapecheck.executor.draw import Draw


def layer(draw: Draw, settings: Call, *inputs: Any, then: str = "", **options: Any) -> Call:
    """Build the layer that the sample is for and call it. `then` is a method such as `.eval()`."""
    variables: dict[str, Any] = {}

    def listed(prefix: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        positional = {f"{prefix}{place}": value for place, value in enumerate(args)}
        variables.update(positional, **{f"{prefix}_{name}": kwargs[name] for name in kwargs})
        return ", ".join([*positional, *(f"{name}={prefix}_{name}" for name in kwargs)])

    built = f"nn.{draw.op}({listed('setting', settings.args, settings.kwargs)}){then}"
    return program(f"{built}({listed('input', inputs, options)})", **variables)


def in_each_rank(names: str, ranks: str = "123") -> str:
    """`F.conv1d F.conv2d F.conv3d` for `F.conv`."""
    return " ".join(f"{name}{rank}d" for name in names.split() for rank in ranks)


def spatial_rank(draw: Draw) -> int:
    return int(re.findall(r"(\d)d", draw.op)[0])


def per_axis(draw: Draw, low: int, high: int) -> int | tuple[int, ...]:
    """A setting such as a stride: one number, or one for each spatial axis."""
    return draw.integer(low, high) if draw.chance() else draw.sizes(spatial_rank(draw), low, high)


def maybe_batch(draw: Draw) -> tuple[int, ...]:
    return draw.sizes(int(draw.chance(0.8)), high=3)


def image(draw: Draw, channels: int | None = None, low: int = 3, high: int = 7) -> Operand:
    sizes = draw.sizes(spatial_rank(draw), low, high)
    return draw.tensor((*maybe_batch(draw), channels or draw.size(1, 3), *sizes))


def maybe(draw: Draw, shape: tuple[int, ...]) -> Operand | None:
    """An optional parameter."""
    return draw.positive(shape) if draw.chance(0.7) else None


def reduction(draw: Draw, legacy: bool = True) -> dict[str, Any]:
    if legacy and draw.chance(0.2):
        return draw.some(size_average=draw.chance(), reduce=draw.chance())
    return {"reduction": draw.one_of("none", "none", "mean", "sum")} if draw.chance(0.8) else {}


def applied(draw: Draw, input: Operand, *args: Any, **kwargs: Any) -> Call:
    """A call of a function, or of the layer that is built from the same settings."""
    return (
        layer(draw, call(*args, **kwargs), input)
        if is_layer(draw)
        else call(input, *args, **kwargs)
    )


def is_layer(draw: Draw) -> bool:
    return draw.op[0].isupper()
