"""The registry of codes. Numbers and names are public and never change meaning."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Code:
    number: str
    name: str
    summary: str
    on_by_default: bool = True


CODES: dict[str, Code] = {}


def _code(number: int, name: str, summary: str, on_by_default: bool = True) -> Code:
    code = CODES[f"SHP{number:03}"] = Code(f"SHP{number:03}", name, summary, on_by_default)
    return code


SYNTAX_ERROR = _code(1, "syntax-error", "The file is not valid Python.")
UNREADABLE_FILE = _code(2, "unreadable-file", "The file cannot be read or decoded.")
OVER_LIMIT = _code(3, "over-limit", "The file is too large or too deeply nested to check.")
INTERNAL_ERROR = _code(4, "internal-error", "shapecheck itself failed on this file.")
UNUSED_SUPPRESSION = _code(5, "unused-suppression", "A suppression hides nothing.", False)
UNCHECKED_RUN = _code(6, "unchecked-run", "A run was not checked as far as its loss.", False)
UNREADABLE_DECLARATION = _code(7, "unreadable-declaration", "A declaration cannot be read.")

INNER_SIZE = _code(101, "inner-size", "The sizes that a product sums over differ.")
BATCH_SIZE = _code(102, "batch-size", "The batch axes of a product do not match.")
PRODUCT_RANK = _code(103, "product-rank", "An operand of a product has the wrong rank.")
MATRIX_SHAPE = _code(104, "matrix-shape", "A matrix has a shape that the operation cannot take.")

ELEMENT_COUNT = _code(201, "element-count", "The new shape holds another number of elements.")
VIEW_STRIDES = _code(202, "view-strides", "The strides do not allow this view.")
INVALID_PERMUTATION = _code(203, "invalid-permutation", "The axes given are not a valid order.")
AXIS_OUT_OF_RANGE = _code(204, "axis-out-of-range", "The tensor has no such axis.")
EXPAND_SIZE = _code(205, "expand-size", "The tensor cannot be expanded or repeated to this shape.")
SPLIT_SIZE = _code(206, "split-size", "The pieces asked for do not fit the axis.")
UNPACK_COUNT = _code(
    207, "unpack-count", "A shape or tensor is unpacked into too many or few names."
)
TENSOR_RANK = _code(208, "tensor-rank", "A tensor has a rank that the operation cannot take.")

INDEX_RANK = _code(301, "index-rank", "An index has the wrong rank, or there are too many.")
INDEX_SIZE = _code(302, "index-size", "An index does not fit the tensors that it connects.")
INDEX_DTYPE = _code(303, "index-dtype", "An index or mask has the wrong dtype.")
INDEX_VALUE = _code(304, "index-value", "An index lies outside its axis.")
MASK_SHAPE = _code(
    305, "mask-shape", "A boolean mask does not match the axes that it selects from."
)

BROADCAST = _code(401, "broadcast", "The shapes do not broadcast.")
IN_PLACE_SHAPE = _code(402, "in-place-shape", "A result does not fit the tensor it is written to.")
CONCAT_SIZE = _code(403, "concat-size", "Tensors to be joined differ in shape.")
SIZE_MISMATCH = _code(404, "size-mismatch", "A size is not the one that the operation needs.")

LAYER_FEATURES = _code(501, "layer-features", "A layer gets the wrong number of features.")
LAYER_RANK = _code(502, "layer-rank", "A layer gets an input of the wrong rank.")
WINDOW_SIZE = _code(503, "window-size", "A kernel, window or padding does not fit the input.")
LOSS_TARGET = _code(504, "loss-target", "A loss's target does not match its input.")
HIDDEN_STATE = _code(505, "hidden-state", "A recurrent layer's state has the wrong shape.")
ATTENTION_SHAPE = _code(506, "attention-shape", "Queries, keys, values and masks do not match.")
LAYER_SETUP = _code(507, "layer-setup", "A layer's sizes contradict each other.")
STATE_DICT_MISMATCH = _code(508, "state-dict-mismatch", "Saved weights do not fit the model.")

DTYPE_MISMATCH = _code(601, "dtype-mismatch", "Operands that need one dtype have different ones.")
DTYPE_CAST = _code(602, "dtype-cast", "A result cannot be stored in the target's dtype.")
DTYPE_UNSUPPORTED = _code(603, "dtype-unsupported", "The operation does not take this dtype.")
DEVICE_MISMATCH = _code(604, "device-mismatch", "A tensor is not on the device where it is needed.")
ATTACHED_GRADIENT = _code(
    605, "attached-gradient", "A tensor that requires a gradient is turned into a NumPy array."
)

EINSUM_PATTERN = _code(701, "einsum-pattern", "An einsum equation does not fit its operands.")
EINOPS_PATTERN = _code(702, "einops-pattern", "An einops pattern does not fit its input.")
ANNOTATION_MISMATCH = _code(703, "annotation-mismatch", "A tensor contradicts its annotation.")
STALE_SHAPE_COMMENT = _code(
    704, "stale-shape-comment", "The code contradicts a shape in a comment.", False
)

INVALID_ARGUMENT = _code(801, "invalid-argument", "torch refuses this argument.")
OVERLAPPING_WRITE = _code(802, "overlapping-write", "An expanded tensor is written in place.")
FAILING_CHECK = _code(803, "failing-check", "The code's own check on sizes is certain to fail.")

LOSS_BROADCAST = _code(901, "loss-broadcast", "A loss broadcasts its input against its target.")
ACCIDENTAL_OUTER = _code(902, "accidental-outer", "A column meets a vector and becomes a square.")
SCRAMBLED_AXES = _code(903, "scrambled-axes", "A reshape stands where a transpose was meant.")
SINGLE_SOFTMAX = _code(904, "single-softmax", "Softmax runs over an axis of size 1.")
COINCIDENT_SIZES = _code(
    905, "coincident-sizes", "The code works only if two unrelated sizes are equal.", False
)
MISSING_TRANSPOSE = _code(906, "missing-transpose", "A product sums a length against a width.")
DROPPED_KEEPDIM = _code(907, "dropped-keepdim", "A reduced tensor lines up with the wrong axes.")
UNSUMMED_SOFTMAX = _code(908, "unsummed-softmax", "Softmax runs over an axis that is not summed.")
BATCH_AS_SEQUENCE = _code(909, "batch-as-sequence", "A layer takes the batch for the sequence.")
DISCARDED_RESULT = _code(910, "discarded-result", "A moved or reshaped tensor is thrown away.")
