"""Every guess that the checker makes. `docs/findings.md` lists them from here."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Grade(Enum):
    USUAL = "usual"  # a failure that needs it is a warning, which names it
    HINT = "hint"  # it only fills `--show-shapes`


@dataclass(frozen=True, eq=False)
class Assumption:
    name: str
    grade: Grade
    text: str  # completes "this assumes that"


ASSUMPTIONS: dict[str, Assumption] = {}


def _usual(name: str, text: str) -> Assumption:
    return ASSUMPTIONS.setdefault(name, Assumption(name, Grade.USUAL, text))


def _hint(name: str, text: str) -> Assumption:
    return ASSUMPTIONS.setdefault(name, Assumption(name, Grade.HINT, text))


# Sizes and tensors that an unseen caller passes.
PLURAL_SIZES = _usual("plural-sizes", "the sizes that a caller chooses are at least 2")
LARGE_INPUT = _usual("large-input", "the input is large enough for every stride to shorten it")
FREE_BATCH = _usual("free-batch", "the batch size is not tied to a width of the model")
FREE_LENGTH = _usual("free-length", "the batch size and the length are not tied to the heads")
SOME_RANK = _usual("some-rank", "the input has five axes at most; no such rank works")
CONTIGUOUS_ARGUMENT = _usual("contiguous-argument", "the caller passes a contiguous tensor")
BATCHED_INPUT = _usual("batched-input", "the input of a convolution or recurrent layer is batched")
TENSOR_ARGUMENT = _usual("tensor-argument", "an argument of `forward` is a tensor, not an array")
DOCUMENTED_RANK = _usual("documented-rank", "an argument has the axes that its documentation lists")
WIDTH_IS_NUMBER = _usual("width-is-number", "a width that a caller passes is one number")
MODULE_ON_GPU = _usual("module-on-gpu", "a module, its inputs and an unknown `device` are on a GPU")
MODULE_ON_CPU = _usual("module-on-cpu", "code that follows its input to a device is run on the CPU")
SHAPE_HAS_AXES = _usual("shape-has-axes", "a tensor that is made with an unknown shape has axes")
DEFAULT_OPTIONS = _usual("default-options", "the options are left at their defaults")
OTHER_OPTION = _usual("other-option", "an option gets another value that the code offers")

# What a run is given.
UNSET_VARIABLE = _usual("unset-variable", "an environment variable that no command sets is unset")
DEFAULTS_BESIDE_REQUIRED = _hint(
    "defaults-beside-required", "a script that needs some options keeps its other defaults"
)
DECLARED_TENSOR = _usual("declared-tensor", "a declared value is a tensor, not an array")

# Whether a line is reached, and with what.
BRANCH_TAKEN = _usual("branch-taken", "the branch that leads here is sometimes taken")
WINDOW_FITS = _usual("window-fits", "a window at an offset drawn from data lies within the data")
EVERY_VALUE_DRAWN = _usual(
    "every-value-drawn", "each label or id of the data comes up in some batch"
)
KEPT_PARAMETER = _usual(
    "kept-parameter", "a sum that is assigned to a parameter's `.data` has the parameter's shape"
)

# Data loaders.
BATCHED_LOADER = _usual("batched-loader", "a loader's batch size, which is not known, is not None")
FULL_BATCH = _usual("full-batch", "a data set of unknown length fills at least one batch")
SHORT_LAST_BATCH = _usual(
    "short-last-batch", "the last batch is short, as it usually is without `drop_last=True`"
)
ABOUT_REAL_SIZES = frozenset({LARGE_INPUT, FREE_BATCH, FREE_LENGTH})  # no tiny sample has them
ABOUT_LOADERS = frozenset({BATCHED_LOADER, FULL_BATCH, SHORT_LAST_BATCH})

# Strides.
PLURAL_BATCH = _usual("plural-batch", "a batch of unknown size holds several items")
KEPT_FORMAT = _usual("kept-format", "a layer that gets a channels-last image returns one")

# Code that is not followed.
NAMED_DEVICE = _usual("named-device", "a value named `device` is a device")
KEPT_DEVICE = _usual("kept-device", "a call that is not followed leaves tensors on their device")
REPORTING_CALL = _usual("reporting-call", "a call that logs, plots or saves changes nothing")
PLAIN_INITIALIZER = _usual("plain-initializer", "a call that fills weights changes no layer")
NO_AUTOCAST = _usual("no-autocast", "autocast is off wherever the code is not seen to turn it on")
PLAIN_MANAGER = _usual("plain-manager", "a context manager that is not read lets errors through")
WATCHING_CALLBACK = _usual("watching-callback", "a trainer's unread callback changes no layer")
PLAIN_DECORATOR = _usual("plain-decorator", "a library's class decorator returns its class")

# Texts and pretrained models.
TEXTS_FIT = _usual("texts-fit", "no text is longer than the length that it is padded to")
UNREAD_COLUMNS = _usual(
    "unread-columns", "the columns of a data set that are not read give a model only its labels"
)
PADDING_OCCURS = _usual("padding-occurs", "some text is short enough to be padded")

ONE_TEXT = _hint("one-text", "what a data set tokenizes for one item is one text")
SHAPE_KEEPING_LAYER = _hint(
    "shape-keeping-layer", "a layer named as a norm or dropout keeps shapes"
)
PLAIN_BASE = _hint("plain-base", "a base class that cannot be read calls `forward` and no more")
SMALL_OPERAND = _hint("small-operand", "a mask or residual of unknown rank adds no axis")
COMMENTED_RANK = _hint("commented-rank", "a vaguer note on an argument lists all of its axes")
SQUARE_KERNEL = _hint("square-kernel", "a kernel size from a caller is one number")


HINTS = frozenset(each for each in ASSUMPTIONS.values() if each.grade is Grade.HINT)
