"""What each family of operators does with devices and gradients, and the exceptions by name.

A family that is not listed takes any mixture, and its result is where all of its operands are.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from shapecheck.rules.placement import destinations, mixing
from shapecheck.rules.placement.operands import Operands, needs_gradient
from shapecheck.rules.registry import Rule, spellings
from shapecheck.tensors.devices import ANY_DEVICE, CPU, CUDA, DEFAULT_CPU, PINNED
from shapecheck.tensors.dtypes import Device
from shapecheck.tensors.scope import scope


def _never(call: Operands) -> bool:
    return False


def _from_first(call: Operands) -> bool:
    return needs_gradient(call.first)


def _from_any(call: Operands) -> bool:
    return scope().tracks_gradients and any(map(needs_gradient, call.all()))


def _if_asked(call: Operands) -> bool:
    return call.kwargs.get("requires_grad") is True


def _unless_refused(call: Operands) -> bool:
    is_positional = len(call.args) > 1 and not call.name.startswith("_shapecheck.")
    return (call.args[1] if is_positional else call.kwargs.get("requires_grad", True)) is True


def _switched(call: Operands) -> bool:
    """Other names for the tensor see the change too, and which they are is not known."""
    if not (is_on := call.name.endswith("requires_grad_") and _unless_refused(call)):
        scope().stop_tracking_gradients()
    return is_on


class Habit(NamedTuple):
    device: Callable[[Operands], Device]  # of the result; it raises if torch refuses the mixture
    gradient: Callable[[Operands], bool] = _never  # whether the result surely requires one


_UNARY = Habit(destinations.of_first, _from_first)
_MIXING = Habit(mixing.together, _from_any)
_LAYER = Habit(mixing.strictly_together, _from_any)
_FACTORY = Habit(destinations.made, _if_asked)
_LIKE = Habit(destinations.like_first, _if_asked)
_FIRST = Habit(destinations.of_first)
_LENIENT = Habit(mixing.agreed)

_UNDIFFERENTIATED = " ".join(
    f"torch.special.{name}"
    for name in "airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 modified_bessel_i0 "
    "modified_bessel_i1 modified_bessel_k0 modified_bessel_k1 scaled_modified_bessel_k0 "
    "scaled_modified_bessel_k1 spherical_bessel_j0".split()
)

_FAMILIES = {
    "arithmetic einsum elementwise.operands joining": _MIXING,
    "elementwise.binary elementwise.ternary indexing.scatter nn.attention": Habit(mixing.together),
    "nn.classification nn.distances nn.losses nn.normalization": Habit(mixing.together),
    "nn.convolution nn.linear products": _LAYER,
    "conversions elementwise.unary flips nn.activations nn.padding nn.pooling": _UNARY,
    "nn.rearranging nn.resampling reductions.scans reductions.totals repeats splitting": _UNARY,
    "views.ordering views.parts views.reshaping views.unit_axes": _UNARY,
    "diagonals einops.transforms elementwise.complex_numbers fourier": _FIRST,
    "linalg.functions reductions.counting reductions.extremes": _FIRST,
    "reductions.sorting views.copies": _FIRST,
    "creation.filled creation.ranges creation.sampling": _FACTORY,
    "images": Habit(destinations.loaded),
}

_EXCEPTIONS = {
    "Tensor.to": Habit(destinations.moved, _from_first),
    "Tensor.cpu": Habit(lambda call: CPU, _from_first),
    "Tensor.cuda": Habit(lambda call: PINNED if scope().presumed else CUDA, _from_first),
    "Tensor.type": Habit(destinations.retyped, _from_first),
    "Tensor.type_as": Habit(destinations.of_other, _from_first),
    "Tensor.requires_grad_ detach_": Habit(destinations.of_first, _switched),
    "detach Tensor.data F.one_hot F.ctc_loss torch.nn.Buffer": _FIRST,
    "Tensor.bernoulli multinomial torch.poisson hash_tensor _shapecheck.unpack": _FIRST,
    "prelu F.prelu": Habit(mixing.agreed, _from_first),
    _UNDIFFERENTIATED: _FIRST,
    "torch.nn.Parameter": Habit(destinations.of_first, _unless_refused),
    "Tensor.__getitem__": Habit(mixing.indexed, _from_first),
    "Tensor.__setitem__": Habit(mixing.stored),
    "max min": Habit(mixing.compared),
    "Tensor.numpy": Habit(mixing.exported),
    "torch.from_numpy": Habit(lambda call: DEFAULT_CPU),
    "torch.tensor torch.as_tensor torch.asarray": Habit(destinations.made_of_data, _if_asked),
    "torch.Tensor": Habit(destinations.of_default_type),
    "torch.normal torch.bernoulli torch.binomial": Habit(destinations.made_or_like_operands),
    "torch.linspace torch.logspace": Habit(
        lambda call: ANY_DEVICE if call.all() else destinations.made(call)
    ),
    "F.cosine_embedding_loss": _LENIENT,
    "torch.set_default_tensor_type": Habit(destinations.new_default),
    "F.embedding torch.embedding _shapecheck.cell _shapecheck.recurrent": _LAYER,
    "F.cross_entropy F.nll_loss F.mse_loss F.l1_loss": _MIXING,
    "F.layer_norm F.group_norm _shapecheck.batch_norm": Habit(mixing.together, _from_first),
    "F.normalize": _UNARY,
    "torch.sparse_coo_tensor": Habit(lambda call: ANY_DEVICE),
    "F.grid_sample index_select torch.cdist index_add Tensor.index_add_": Habit(mixing.together),
    "stft cross kron torch.tensordot torch.complex torch.polar torch.linalg.solve": Habit(
        mixing.together
    ),
    "torch.nn.utils.rnn.pad_sequence equal torch.isin block_diag dist torch.fill": _LENIENT,
    "repeat_interleave torch.searchsorted torch.bucketize F.triplet_margin_with_distance_loss": (
        _LENIENT
    ),
    "_shapecheck.pack": Habit(mixing.packed),
    "_shapecheck.collate": Habit(destinations.loaded),
    "_shapecheck.parameter _shapecheck.parameter_if _shapecheck.filters": Habit(
        destinations.of_layer, _unless_refused
    ),
    "np.array np.asarray np.asanyarray np.ascontiguousarray np.concatenate np.stack np.hstack "
    "np.vstack np.exp np.log np.sqrt np.abs np.argmax np.argmin": Habit(mixing.exported),
}

_BY_FAMILY = {family: habit for names, habit in _FAMILIES.items() for family in names.split()}
_BY_NAME = {
    full: habit
    for names, habit in _EXCEPTIONS.items()
    for name in names.split()
    for full in spellings(name)
}


@cache
def habit_of(rule: Rule) -> Habit | None:
    """None for an operator that has nothing to do with devices."""
    name, family = rule.name, rule.check.__module__.removeprefix("shapecheck.rules.")
    if name in _BY_NAME:
        return _BY_NAME[name]
    if family.startswith("numpy.") or family in ("metadata", "dtype_info", "gradients"):
        return None
    if family.startswith("creation."):
        if name.startswith("Tensor.") or name.endswith("_like"):
            return _LIKE
        if name.endswith("Tensor"):
            device = CUDA if ".cuda." in name else DEFAULT_CPU
            return Habit(lambda call: ANY_DEVICE if "device" in call.kwargs else device)
    return _BY_FAMILY.get(family, _LENIENT)
