"""How a rule states what it requires, and the requirements that many rules share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from shapecheck.findings import codes
from shapecheck.findings.codes import Code
from shapecheck.tensors.dtypes import DType, Kind, dtypes_clash
from shapecheck.tensors.facts import agree
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Size
from shapecheck.tensors.tensor import Tensor, show_dims


class ViolationError(Exception):
    """Torch refuses this call. `rename` names the function that would take the same arguments."""

    def __init__(
        self,
        code: Code,
        message: str,
        help: str | None = None,
        *,
        details: Sequence[str] = (),
        rename: str | None = None,
        earlier_site: Any = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.help = help
        self.details = tuple(details)
        self.rename = rename
        self.earlier_site = earlier_site  # of the mistake, if this call only shows it


def require(
    holds: bool | None, code: Code, message: Callable[[], str], help: str | None = None
) -> None:
    """Refuse the call if the answer is a definite no. Unknown (None) passes."""
    if holds is False:
        raise ViolationError(code, message(), help)


def refuse(code: Code, message: str, help: str | None = None) -> NoReturn:
    raise ViolationError(code, message, help)


def warn(violation: ViolationError) -> None:
    """Report a call that probably fails or misleads, and go on."""
    scope().warnings.append(violation)


def require_rank(tensor: Tensor, rank: int, code: Code = codes.TENSOR_RANK) -> None:
    require(tensor.has_rank(rank), code, lambda: f"{tensor} must have {_axes(rank)}")


def require_min_rank(tensor: Tensor, rank: int, code: Code = codes.TENSOR_RANK) -> None:
    require(tensor.has_at_least(rank), code, lambda: f"{tensor} must have at least {_axes(rank)}")


def require_shape(tensor: Tensor, shape: Sequence[Size], code: Code = codes.SIZE_MISMATCH) -> None:
    require(
        tensor.has_rank(len(shape)) and all(map(agree, tensor.shape, shape)),
        code,
        lambda: f"{tensor} must have shape {show_dims(shape)}",
    )


def require_same_dtype(first: Tensor, *others: Tensor | None) -> DType:
    """The dtype that the operands must share, as far as it is known."""
    dtype = first.dtype
    for other in others:
        if other is None or other.dtype is dtype:
            continue
        if dtypes_clash(first.dtype, other.dtype):
            refuse(
                codes.DTYPE_MISMATCH,
                f"{first.name} is {first.dtype} but {other.name} is {other.dtype}",
                "convert one of them with .to(dtype)",
            )
        if dtype.kind is None:
            dtype = other.dtype
    return dtype


def require_kind(tensor: Tensor, *kinds: Kind, code: Code = codes.DTYPE_UNSUPPORTED) -> None:
    require(
        tensor.dtype.kind is None or tensor.dtype.kind in kinds,
        code,
        lambda: (
            f"{tensor.name} is {tensor.dtype} but must be "
            + " or ".join(kind.name.lower() for kind in kinds)
        ),
    )


def axis_of(tensor: Tensor, dim: int, extra: int = 0) -> int:
    """`dim` as a position among the tensor's axes and `extra` new ones. 0-d counts as one axis."""
    count = max(tensor.ndim + extra, 1)
    require(
        -count <= dim < count,
        codes.AXIS_OUT_OF_RANGE,
        lambda: f"dim {dim} is out of range for {tensor}",
        f"dim must lie between {-count} and {count - 1}",
    )
    return dim % count


def axes_of(tensor: Tensor, dims: int | Sequence[int]) -> list[int]:
    """Distinct positions for one or several dims."""
    axes = [axis_of(tensor, dim) for dim in ([dims] if isinstance(dims, int) else dims)]
    require(
        len(set(axes)) == len(axes),
        codes.INVALID_PERMUTATION,
        lambda: f"dims {dims} name an axis of {tensor} twice",
    )
    return axes


def _axes(count: int) -> str:
    return "1 axis" if count == 1 else f"{count} axes"
