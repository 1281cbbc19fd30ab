"""Questions about a tensor, and the values that wrap it."""

from __future__ import annotations

from shapecheck.executor.calls import Call, call
from shapecheck.executor.catalog import samples
from shapecheck.executor.draw import DTYPES, Draw


def _initializers(names: str) -> str:
    return " ".join(f"torch.nn.init.{name}" for name in names.split())


@samples("Tensor.shape Tensor.ndim Tensor.dim Tensor.ndimension numel Tensor.nelement __len__")
@samples("Tensor.is_contiguous Tensor.dtype Tensor.device is_floating_point is_complex")
@samples("Tensor.is_cuda")
@samples("Tensor.tolist Tensor.data torch.nn.Buffer")
def alone(draw: Draw) -> Call:
    return call(draw.tensor(None, DTYPES))


@samples("Tensor.size Tensor.stride")
def of_an_axis(draw: Draw) -> Call:
    input = draw.tensor()
    return call(input, draw.dim(input.ndim)) if draw.chance(0.7) else call(input)


@samples("Tensor.item")
def item(draw: Draw) -> Call:
    return call(draw.tensor((1,) * draw.integer(0, 2), DTYPES))


@samples("torch.nn.Parameter")
def parameter(draw: Draw) -> Call:
    return call(draw.tensor(), **draw.some(requires_grad=False))


@samples(_initializers("uniform_ normal_ trunc_normal_ constant_ ones_ zeros_ eye_ dirac_ sparse_"))
@samples(_initializers("xavier_uniform_ xavier_normal_ kaiming_uniform_ kaiming_normal_"))
@samples(_initializers("orthogonal_"))
def initialized(draw: Draw) -> Call:
    tensor = draw.tensor(draw.sizes(3 if draw.op == "dirac" else 2), contiguous=True)
    return call(tensor, 0.5) if draw.op in ("constant", "sparse") else call(tensor)
