"""What a name says about code that is not followed. Each guess is a widespread convention."""

from __future__ import annotations

import re
from functools import cache

_REPORTS = re.compile(
    r"_*(log$|log_|warn|print|info$|debug$|error$|save|write|dump|watch|summar|plot|imshow|show"
    r"|add_(graph|scalar|image|histogram)|profile|\w*Checkpoint)"
)
_VARIES = re.compile(r"(numpy\.)?random\.|time\.|datetime\.|torch\.distributed\.get_rank")
_EXPECTS_ERRORS = re.compile(
    r"raises|suppress|expect|(ignore|catch)_?(err|exc)|ExitStack|(?<![a-z])patch\b", re.I
)
_SIZE = re.compile(
    r"^[bcdhlntw]$|(^|_)(dims?|sizes?|shape|channels|chans|features|heads?|width|height|length)($|_)"
    r"|_len$|embd|d_model|hidden|groups|patch",
    re.IGNORECASE,
)
_TRAINS = re.compile(r"(\w*_)?(fit|train|learn|optimize|main|run|launch|spawn|cli)", re.I)
_OBJECTIVE = re.compile(r"_loss|cross_entropy|kl_div")
_WIDTH = re.compile(r"(dim|channels|chs|features|heads|d_model|hidden_size|_classes|embd)$")
_BATCH_SIZE = re.compile(r"(train_|mini_?)?batch_?(size)?|bs", re.IGNORECASE)
_PAIRED = re.compile(
    r"(^|_)(in|out|input|output|src|tgt|height|img|image|[hwxy])(_|$)|^(in|out)planes"
)
_AMOUNT = re.compile(
    r"(^|_)(n|d|num)(_|$)|size|dim|head|len|count|depth|ch|hid|width|feat|plane|unit|emb|filter",
    re.IGNORECASE,
)
_WINDOW = re.compile(r"stride|kernel|pad|dilation|groups|patch|im(g|age)_?size|resolution")
_ROUNDS = re.compile(r"layer|depth|block|stage|epoch|step|iter|interval|worker|seed|gpu", re.I)
_KEEPS_SHAPE = re.compile(r"(\w+_)?(norm|layernorm|LayerNorm|ln|bn|drop|dropout|drop_path)_?\d*")
_FILLS_WEIGHTS = re.compile(
    r"\w*(init_weights?|initialize_weights|reset_parameters|named_apply|trunc_normal_|post_init)"
)
_DRAWS_WEIGHTS = re.compile(r"\w*[a-z]_init(ializer?)?_?|_?init(ialize)?_weights?_?")
_STAYS_ON_THE_CPU = re.compile(
    r"len(s|g|$|_)|size|shape|thw|count|(^|_)num|^n_|cpu|(^|_)(np|meta(data)?s?|infos?)($|_)",
    re.I,
)
_LEAVES_THE_GPU = re.compile(r"tokeniz|process|transform$|extractor|match|assign|numpy|list", re.I)
_TENSOR = re.compile(
    r"[xy]|(\w+_)?(label|target|mask|logit|image|img|input|pred|feat|embedding|token|action)s?"
    r"|\w+_(ids|states?)|y_\w+|obs|gt"
)
_SETTINGS = frozenset("accelerator args cfg conf config configs hparams opt options opts".split())
_PLACE_SWITCH = re.compile(r"cuda|gpu|cpu|device", re.IGNORECASE)
_PREPARES = re.compile(
    r"data|collat|transforms?($|_|\.)|augment|process|extraction|tokeniz|load|save|export|convert"
    r"|init|reset|setup|from_|visual|plot|draw|show|render|test_(?!step)|cpu|numpy|onnx",
    re.IGNORECASE,
)


def draws_weights(function: str) -> bool:
    return _DRAWS_WEIGHTS.fullmatch(function) is not None


def stays_on_the_cpu(name: str) -> bool:
    """Lengths, sizes and metadata are often kept there on purpose, beside tensors on a GPU."""
    return _STAYS_ON_THE_CPU.search(name) is not None


def may_leave_the_gpu(function: str) -> bool:
    return stays_on_the_cpu(function) or _LEAVES_THE_GPU.search(function) is not None


def is_tensor(name: str) -> bool:
    return _TENSOR.fullmatch(name) is not None


def holds_settings(name: str) -> bool:
    return name.rpartition(".")[2] in _SETTINGS


def chooses_device(option: str) -> bool:
    return _PLACE_SWITCH.search(option) is not None


def prepares(name: str) -> bool:
    """Whether code makes data or weights ready, or shows results, as is done on the CPU."""
    return _PREPARES.search(name) is not None


def fills_weights(function: str) -> bool:
    return _FILLS_WEIGHTS.fullmatch(function) is not None


def only_reports(function: str) -> bool:
    return _REPORTS.match(function) is not None


def keeps_shape(layer: str) -> bool:
    """A normalization or dropout layer returns the shape that it gets."""
    return _KEEPS_SHAPE.fullmatch(layer) is not None


def is_device(name: str) -> bool:
    return name.lower().endswith("device") and "type" not in name.lower()


def varies_by_run(dotted: str) -> bool:
    """Whether a library's function tells the time, a random number or which process this is."""
    return _VARIES.match(dotted) is not None


def expects_errors(manager: str) -> bool:
    """Also true of a manager that swaps parts of the program, as those of tests do."""
    return _EXPECTS_ERRORS.search(manager) is not None


def is_size(name: str) -> bool:
    return _SIZE.search(name) is not None


def may_train(function: str) -> bool:
    return _TRAINS.match(function) is not None


@cache
def is_objective(operator: str) -> bool:
    return operator.startswith("torch.") and _OBJECTIVE.search(operator) is not None


def is_width(name: str) -> bool:
    return _WIDTH.search(name) is not None


def is_batch_size(option: str) -> bool:
    return _BATCH_SIZE.fullmatch(option) is not None


def is_paired(option: str) -> bool:
    """Whether a size is named as one of a pair, such as inputs and outputs, or an image's sides."""
    return _PAIRED.search(option) is not None


def is_amount(option: str) -> bool:
    """Whether its name says that it is a width, or a count of something."""
    return is_width(option) or is_paired(option) or _AMOUNT.search(option) is not None


def shapes_window(option: str) -> bool:
    return _WINDOW.search(option) is not None


def is_count_of_rounds(option: str) -> bool:
    return _ROUNDS.search(option) is not None


def is_batched(argument: str) -> bool:
    return argument.endswith(("states", "features", "logits", "embeds", "pixel_values"))


def is_batch_axis(variable: str) -> bool:
    return variable in ("B", "b", "bsz") or is_batch_size(variable)
