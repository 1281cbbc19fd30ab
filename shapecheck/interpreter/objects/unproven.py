"""Using an unknown value, which may be a tensor, an array or anything else until its use shows."""

from __future__ import annotations

from shapecheck.certainty import assumptions
from shapecheck.interpreter.objects import calls, forgetting, moving, tensor_calls
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import OPEN, Derived, External, Keywords, Value, queries
from shapecheck.rules.conversions import CASTS
from shapecheck.rules.numpy.dtypes import as_dtype
from shapecheck.rules.placement.destinations import destination, of_type
from shapecheck.rules.registry import all_rules
from shapecheck.tensors.devices import ANY_DEVICE, CALLERS, CUDA, for_parts
from shapecheck.tensors.dtypes import ANY_DTYPE, BY_NAME, DType
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Unknown
from shapecheck.tensors.whereabouts import whereabouts

SHARED_ATTRIBUTES = frozenset({"shape", "ndim"})
TORCH_ONLY_METHODS = frozenset(
    (
        "amax amin bmm chunk clamp contiguous dim expand_as index_select log_softmax "
        "masked_fill masked_fill_ mm narrow new_empty new_full new_ones new_tensor new_zeros "
        "numel permute relu repeat_interleave rsqrt scatter_ scatter_add scatter_add_ sigmoid "
        "softmax topk type_as unbind unflatten unsqueeze unsqueeze_ view_as"
    ).split()
)
# Once a value is known to have a shape, these show that it is no NumPy array.
NOT_NUMPY_METHODS = frozenset(
    (
        "abs bool ceil clamp_max clamp_min clone cos cuda detach double exp expand float floor "
        "gather half int log log1p long matmul neg norm pow reciprocal scatter sign sin size split "
        "sqrt square t tanh to"
    ).split()
)
ARRAY_METHODS = frozenset(
    (
        "all any argmax argmin argsort clip conj cumprod cumsum diagonal dot item max mean min "
        "nonzero prod ravel repeat reshape resize round sort squeeze std sum swapaxes take tolist "
        "trace transpose var view"
    ).split()
)
_TELLING = TORCH_ONLY_METHODS | SHARED_ATTRIBUTES | {"reshape", "view"}
TORCH_KEYWORDS = frozenset({"dim", "keepdim", "start_dim"})
# Containers, batches and modules have these too.
COMMON_METHODS = frozenset(
    (
        "add all any clone cpu cuda detach double float half max min mode sort split to type "
        "unique values"
    ).split()
)
# What these give is not on the device of their tensor.
_LEAVING = frozenset("cpu dim item keys ndimension nelement numel numpy size stride tolist".split())


def may_be_tensor(frame: Frame, value: External, attribute: str) -> bool:
    """Whether what a library returned is being used as tensors are."""
    return value.is_result and (attribute in _TELLING or value in frame.run.narrowed)


def attribute_of(frame: Frame, owner: Unknown, name: str) -> Value:
    run = frame.run
    if name in SHARED_ATTRIBUTES and not owner.is_number:
        return tensor_calls.attribute_of(frame, tensor_behind(owner), name)
    label = f"{owner.name}.{name}" if owner.name else name if name == "device" else None
    return run.derive("member", owner, name, run.unknowns.versions.get(owner, 0), name=label)


def call_method(frame: Frame, method: Derived, args: list[Value], kwargs: Keywords) -> Value:
    owner, name = method.operands[:2]
    if name == "size" and owner.tensor is None and not _is_users_method(frame, name):
        return _as_tensor(frame, owner, name, args, kwargs)
    if _shows_tensor(frame, owner, name, args, kwargs):
        frame.run.heap.write(frame.run.narrowed, owner, tensor_behind(owner))
        return _as_tensor(frame, owner, name, args, kwargs)
    if name == "reshape" and not _is_users_method(frame, name):
        return array_like(_as_tensor(frame, owner, name, args, kwargs))
    if name in ("to", "cuda", "cpu", "detach", "clone") and owner.from_caller:
        return _placed(frame, Unknown(owner.name, from_caller=True), owner, name, args, kwargs)
    if name == "numpy" and not (args or kwargs) and for_parts(whereabouts(owner)) is not ANY_DEVICE:
        moving.note_exported(frame, [tensor_behind(owner)])
    note_changed(frame.run, owner)
    result = forgetting.unknown_call(frame, method, args, kwargs)
    if isinstance(result, Unknown) and not _is_users_method(frame, name):
        result.cast_to = _dtype_after(owner, name, [*args, *kwargs.values()])
    return _placed(frame, result, owner, name, args, kwargs)


def _placed(
    frame: Frame, result: Value, owner: Unknown, method: str, args: list[Value], kwargs: Keywords
) -> Value:
    if type(result) is not Unknown or f"Tensor.{method}" not in all_rules():
        return result
    device = CUDA if method == "cuda" else None
    if method in ("to", "type_as"):
        named = {key: tensor_calls.lower(frame, value) for key, value in kwargs.items()}
        device = destination([tensor_calls.lower(frame, arg) for arg in args[:1]], named)
        device = ANY_DEVICE if OPEN in kwargs else device
    elif method == "type" and args and type(args[0]) is not DType:
        device = of_type(tensor_calls.lower(frame, args[0]))
    elif method in _LEAVING:
        device = ANY_DEVICE
    result.device = device or (
        ANY_DEVICE if for_parts(whereabouts(owner)) is ANY_DEVICE else CALLERS
    )
    return result


def _dtype_after(owner: Unknown, method: str, arguments: list[Value]) -> DType:
    """Modules and batches have these methods too, so the result need not be a tensor."""
    named = [argument for argument in arguments if type(argument) is DType]
    if method in ("to", "type", "astype") and named:
        return named[0]
    if method == "astype" and arguments and type(arguments[0]) is str:
        return as_dtype(arguments[0])
    if method in CASTS.split() and not arguments:
        return BY_NAME[method]
    is_moved = method == "to" and all(map(tensor_calls.is_device, arguments[:1]))
    keeps = is_moved or method in ("cuda", "cpu", "detach", "clone", "copy")
    return owner.cast_to if keeps else ANY_DTYPE


def array_like(result: Value) -> Value:
    """A result that has this shape whether the operands were tensors or arrays."""
    if type(result) is not Tensor:
        return result
    value = Unknown(loss=result.loss)
    value.tensor = result.new(dtype=ANY_DTYPE, layout=result.layout)
    value.tensor.loss = result.loss
    value.tensor.reordered_at = result.reordered_at
    return value


def note_changed(run: Run, owner: Unknown) -> None:
    """Attributes and items read from now on may differ from those read before."""
    run.unknowns.versions[owner] = run.unknowns.versions.get(owner, 0) + 1


def _as_tensor(
    frame: Frame, owner: Unknown, name: str, args: list[Value], kwargs: Keywords
) -> Value:
    method = tensor_calls.attribute_of(frame, tensor_behind(owner), name)
    return calls.call(frame, method, args, kwargs)


def _is_users_method(frame: Frame, name: str) -> bool:
    return name in queries.method_names(frame.module.source)


def _shows_tensor(
    frame: Frame, owner: Unknown, name: str, args: list[Value], kwargs: Keywords
) -> bool:
    if f"Tensor.{name}" not in all_rules() or owner.is_number:
        return False
    has_shape = owner.tensor is not None
    if _is_users_method(frame, name) and not has_shape:
        return False
    if name in TORCH_ONLY_METHODS or not TORCH_KEYWORDS.isdisjoint(kwargs):
        return "torch" in queries.imported_roots(frame.module.source) or has_shape
    if name == "view" and (len(args) > 1 or args == [-1]):
        return True
    if name == "transpose" and len(args) == 2 and owner.tensor and (owner.tensor.rank or 2) != 2:
        return True
    if has_shape and name in NOT_NUMPY_METHODS:
        return True
    in_layer = frame.function is not None and frame.function.node.name == "forward"
    if not (in_layer and (has_shape or (owner.from_caller and name not in COMMON_METHODS))):
        return False
    return not _suits_array(name, args) or (
        not _handles_arrays(frame) and frame.run.assume(assumptions.TENSOR_ARGUMENT)
    )


def _suits_array(method: str, args: list[Value]) -> bool:
    if method == "flatten":
        return not args
    if method == "transpose" and len(args) == 2:
        return all(type(axis) is not int or -2 <= axis < 2 for axis in args)
    return method in ARRAY_METHODS


def _handles_arrays(frame: Frame) -> bool:
    """Whether the function converts arrays to tensors, and so may well be given one."""
    assert frame.function is not None
    called = queries.names_called(frame.module.source, frame.function.node)
    return not called.isdisjoint(("from_numpy", "as_tensor", "astype", "ascontiguousarray"))


def index_array(frame: Frame, tensor: Tensor, index: Value) -> Value:
    """Index something that has a shape. Only basic indexing means the same for every library."""
    parts = index if type(index) is tuple else (index,)
    is_basic = all(
        part is None or part is ... or type(part) is int or (type(part) is slice and not part.step)
        for part in parts
    )
    if is_basic:
        return array_like(tensor_calls.special(frame, "__getitem__", tensor, index))
    return Unknown()
