"""What stands in for transformers' machinery. The models themselves are read from the library.

A name that is bound here replaces that name in every module of the package.
"""

# ruff: noqa: F401
from typing import Any as _Any

import _shapecheck

from . import auto as _auto
from . import images as _images
from . import tokenizing as _tokenizing
from .attention import (
    ALL_ATTENTION_FUNCTIONS,
    Cache,
    DynamicCache,
    EncoderDecoderCache,
    create_bidirectional_mask,
    create_causal_mask,
    create_sliding_window_causal_mask,
)
from .auto import AutoConfig
from .configs import PreTrainedConfig, PretrainedConfig, SubConfigSpec
from .decorators import (
    OutputRecorder,
    auto_docstring,
    can_return_tuple,
    capture_outputs,
    check_model_inputs,
    deprecate_kwarg,
)
from .decorators import ignored as _ignored
from .helpers import (
    ACT2FN,
    ROPE_INIT_FUNCTIONS,
    GradientCheckpointingLayer,
    apply_chunking_to_forward,
    get_activation,
    maybe_autocast,
    slice_logits_to_keep,
    torch_int,
)
from .modeling import GenerationMixin, PreTrainedModel
from .outputs import ModelOutput
from .tokenizing import BatchEncoding

_DECORATORS = "dynamic_rope_update filter_output_hidden_states merge_with_config_defaults"
_DECORATOR_MAKERS = (
    "add_code_sample_docstrings add_end_docstrings add_start_docstrings "
    "add_start_docstrings_to_model_forward force_accelerate_hooks replace_return_docstrings "
    "use_kernel_forward_from_hub use_kernel_func_from_hub use_kernelized_func"
)
_OFF_WHILE_CHECKING = (
    "is_deepspeed_zero3_enabled is_fsdp_managed_module is_torchdynamo_compiling is_tracing"
)
# Long to read, and their source fixes no shape.
_SHAPELESS = (
    "Adafactor AdamW BitsAndBytesConfig GenerationConfig GPTQConfig TextIteratorStreamer "
    "TextStreamer check_min_version enable_full_determinism get_last_checkpoint get_scheduler "
    "initialization logging pipeline require_version send_example_telemetry set_seed "
    "torch_compilable_check"
)


def __getattr__(name: str) -> _Any:
    if name.startswith("AutoModel"):
        return _auto.auto_class(name)
    if name.endswith(("Tokenizer", "TokenizerFast", "TokenizerBase")):
        return _tokenizing.tokenizer_class(name)
    if name.endswith(("ImageProcessor", "ImageProcessorFast", "FeatureExtractor")):
        return _images.ImageProcessor
    if name in _DECORATORS.split():
        return lambda function: function
    if name in _DECORATOR_MAKERS.split():
        return _ignored
    if name in _OFF_WHILE_CHECKING.split():
        return lambda *args: False
    if name in _SHAPELESS.split() or name.endswith(("_available", "_with_warmup", "Processor")):
        return _shapecheck.unread(f"transformers.{name}")
    return None
