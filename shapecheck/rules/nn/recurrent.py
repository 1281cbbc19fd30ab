"""Recurrent layers, their cells and packed sequences."""

from __future__ import annotations

from collections.abc import Sequence

from shapecheck.findings import codes
from shapecheck.rules.nn.arguments import items, setting, truth
from shapecheck.rules.nn.linear import require_features
from shapecheck.rules.nn.operands import layer_name, require_batch_or_single, shared_dtype
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require, require_min_rank, require_rank
from shapecheck.tensors.dtypes import ANY_DTYPE, INT64, DType, promote
from shapecheck.tensors.facts import agree, at_most, differs, either, equal, exceeds, fits
from shapecheck.tensors.layout import ASSUMED_CONTIGUOUS, OPAQUE, dense_strides, layout_of
from shapecheck.tensors.sizes import Size, opaque
from shapecheck.tensors.tensor import Tensor, show_dims, show_size, tensor_behind, unknown_tensor
from shapecheck.tensors.unknowns import Lead, UndecidedError, Unknown

State = Tensor | tuple[Tensor, ...]


@rule("_shapecheck.recurrent")
def recurrent(
    input: Tensor | Unknown,
    hx: object,
    weight: Tensor,
    mode: str,
    hidden_size: object,
    num_layers: object,
    bidirectional: object,
    batch_first: object,
    proj_size: object,
) -> tuple[Tensor, State]:
    """`nn.RNN`, `nn.GRU` and `nn.LSTM`. An unknown input may be packed, so nothing proves it."""
    input = tensor_behind(input) if isinstance(input, Unknown) else input
    hidden, both_ways = _known(hidden_size), truth(bidirectional)
    projected = setting(proj_size)
    width = hidden if projected == 0 else projected if isinstance(projected, int) else opaque()
    directions = opaque() if both_ways is None else 1 + both_ways
    widths = (width, hidden) if mode == "LSTM" else (width,)
    given = _given_states(hx, len(widths), weight)
    for state in given:
        if state is not None and state.rank in (2, 3) and input.rank is None:
            input.has_rank(state.ndim)
    require_batch_or_single(input, 2, "length, features", weight)
    require_rank(weight, 2, codes.LAYER_SETUP)
    require_features(input, weight.shape[1], weight, "input_size")
    dtype = _dtype(input, given, weight)
    layers = _known(num_layers) * directions
    first = False if input.rank == 2 else truth(batch_first)
    dims = (*input.dims[:-1], width * directions)
    if input.rank is None:
        return Tensor(dims, dtype, OPAQUE), _state([(Lead(), size) for size in widths], dtype)
    batch: list[Size] = []
    if input.rank == 3:
        batch = [either(*input.shape[:2]) if first is None else input.shape[not first]]
    shapes = [(layers, *batch, size) for size in widths]
    for state, shape in zip(given, shapes, strict=True):
        if state is not None:
            _require_state(state, shape, input, weight, first)
    layout = OPAQUE if first is None else ASSUMED_CONTIGUOUS
    if first:
        shape = (*input.shape[:2], width * directions)
        layout = layout_of(shape, dense_strides(shape, (1, 0, 2)), assumed=True)
    return Tensor(dims, dtype, layout), _state(shapes, dtype)


@rule("_shapecheck.cell")
def cell(input: Tensor, hx: object, weight: Tensor, hidden_size: object, is_lstm: bool) -> State:
    require_batch_or_single(input, 1, "features", weight, usually_batched=False)
    require_rank(weight, 2, codes.LAYER_SETUP)
    require_features(input, weight.shape[1], weight, "input_size")
    hidden = _known(hidden_size)
    dims = (*input.dims[:-1], hidden)
    given = _given_states(hx, 1 + is_lstm, weight)
    if hx is not None and given[0] is None and input.rank in (1, None):
        dims = (Lead(), hidden)  # a state that is not known may be the square one described below
    for state in given:
        if state is not None and input.rank is None:
            if state.rank != 1 and _may_be_square(state, hidden):
                dims = (Lead(), hidden)  # the input may be the single one described below
        elif state is not None:
            if input.rank == 1 and state.rank != 1 and _may_be_square(state, hidden):
                raise UndecidedError  # torch takes its rows for the features, and broadcasts
            _require_state(state, (*input.shape[:-1], hidden), input, weight, None)
    dtype, last = _dtype(input, given, weight), given[-1]
    may_promote = is_lstm and hx is not None and (last is None or last.dtype.kind is None)
    return _state([dims] * (1 + is_lstm), ANY_DTYPE if may_promote else dtype)


def _may_be_square(state: Tensor, size: Size) -> bool:
    return state.rank in (2, None) and not any(differs(own, size) for own in state.known_tail)


def _dtype(input: Tensor, states: Sequence[Tensor | None], weight: Tensor) -> DType:
    """The hidden state meets a weight, but an LSTM's cell state only promotes the result."""
    dtype, hidden, last = shared_dtype(input, weight), states[0], states[-1]
    if hidden is not None:
        shared_dtype(hidden, weight)
    return dtype if last is None or last.dtype.kind is None else promote(dtype, last.dtype)


def _known(value: object) -> Size:
    size = setting(value)
    return opaque() if size is None else size


def _state(shapes: Sequence[Sequence[Size | Lead]], dtype: DType) -> State:
    states = tuple(Tensor(dims, dtype, ASSUMED_CONTIGUOUS) for dims in shapes)
    return states if len(states) > 1 else states[0]


def _given_states(hx: object, count: int, weight: Tensor) -> Sequence[Tensor | None]:
    given = items(hx)
    if count == 1:
        require(
            given is None,
            codes.HIDDEN_STATE,
            lambda: f"{layer_name(weight)} takes one state but gets a sequence of them",
            "only an LSTM takes a pair (h, c)",
        )
        given = (hx,)
    elif isinstance(hx, Tensor) and hx.rank is not None:
        require(
            agree(hx.shape[0], 2) if hx.rank else False,
            codes.HIDDEN_STATE,
            lambda: f"{layer_name(weight)} takes a pair of states but gets {hx}",
            "pass (h, c)",
        )
        given = (Tensor(hx.shape[1:], hx.dtype, OPAQUE),) * 2
    if given is None or len(given) != count:
        return [None] * count
    return [state if isinstance(state, Tensor) else None for state in given]


def _require_state(
    state: Tensor, shape: Sequence[Size], input: Tensor, weight: Tensor, first: bool | None
) -> None:
    if state.has_rank(len(shape)) and all(map(agree, state.shape, shape)):
        return
    remedy = None
    if len(shape) == 3:
        remedy = "a state is (layers * directions, batch, hidden size), even with batch_first=True"
        if first is False and state.rank == 3 and equal(state.shape[1], input.shape[0]):
            remedy = "the input is read as (length, batch, features) unless batch_first=True"
    refuse(
        codes.HIDDEN_STATE,
        f"for {input}, {layer_name(weight)} needs a state of shape {show_dims(shape)} "
        f"but gets {state}",
        remedy,
    )


@rule("_shapecheck.pack")
def pack(
    input: Tensor, lengths: object, batch_first: object, enforce_sorted: object
) -> tuple[Tensor, Size, Size]:
    """The packed data, the length of the longest sequence, and the number of sequences."""
    require_min_rank(input, 2, codes.LAYER_RANK)
    given, first = items(lengths), truth(batch_first)
    count = opaque() if given is None else len(given)
    known = [length for length in given or () if isinstance(length, int)]
    is_listed = bool(known) and len(known) == count
    longest: Size = max(known) if is_listed else opaque()
    if isinstance(lengths, Tensor):
        require_rank(lengths, 1)
        count, longest = lengths.shape[0], lengths.values[1] if lengths.values else longest
    if input.rank is None:
        features = input.known_tail[2:]
        return Tensor((Lead(), *features), input.dtype), longest, count
    if first is not None:
        batch = input.shape[not first]
        require(
            # Sorting picks the sequences that have a length, and drops the others.
            agree(count, batch) if truth(enforce_sorted) else fits(count, batch),
            codes.SIZE_MISMATCH,
            lambda: (
                f"there are {show_size(count)} lengths for {show_size(batch)} sequences in {input}"
            ),
            None if first else "the input is (length, batch, ...) unless batch_first=True",
        )
        count = batch if equal(count, batch) else count
        if exceeds(longest, input.shape[first]):
            return unknown_tensor(input.dtype), longest, count  # torch packs what there is
    steps = input.shape[:2] if first is None else [input.shape[first]]
    total = sum(known) if is_listed and all(at_most(longest, s) for s in steps) else opaque()
    return Tensor((total, *input.shape[2:]), input.dtype), longest, count


@rule("_shapecheck.unpack")
def unpack(
    data: Tensor, steps: object, batch: object, batch_first: object
) -> tuple[Tensor, Tensor]:
    """The padded sequences and their lengths."""
    length, count, first = _known(steps), _known(batch), truth(batch_first)
    lengths = Tensor((count,), INT64)
    if data.rank is None:
        return Tensor((Lead(), *data.known_tail[1:]), data.dtype, OPAQUE), lengths
    front = (opaque(), opaque()) if first is None else (count, length) if first else (length, count)
    return Tensor((*front, *data.shape[1:]), data.dtype, OPAQUE), lengths
