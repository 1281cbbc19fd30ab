"""The base of all models: loading, resizing and generating."""

import copy
import re
from typing import Any

import _shapecheck
import torch

from . import losses
from .outputs import GenerateOutput

# The options of loading that are neither a config's nor a constructor's.
_LOADING = (
    "adapter_kwargs attn_implementation cache_dir device_map force_download from_flax from_tf "
    "ignore_mismatched_sizes load_in_4bit load_in_8bit local_files_only low_cpu_mem_usage "
    "max_memory offload_folder output_loading_info proxies quantization_config resume_download "
    "revision state_dict subfolder token torch_dtype dtype trust_remote_code use_auth_token "
    "use_flash_attention_2 use_safetensors variant weights_only"
)
_PARAMETER_NAME = r"[\w.]+(weight|bias)"


class GenerationMixin:
    def generate(self, inputs: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Any of the model's own settings may ask for several sequences, or for a record."""
        given = kwargs.get("input_ids") if inputs is None else inputs
        rows = _shapecheck.unknown_size()
        if args or "generation_config" in kwargs:
            return _shapecheck.lost("unfollowed-call", "a generation config is not followed")
        if isinstance(given, torch.Tensor) and "num_return_sequences" in kwargs:
            rows = given.shape[0] * kwargs["num_return_sequences"]
        ids = _shapecheck.token_tensor((rows, _shapecheck.unknown_size()))
        ids = ids.to(device=_shapecheck.unknown())
        return GenerateOutput(ids) if kwargs.get("return_dict_in_generate") else ids


class PreTrainedModel(torch.nn.Module):
    config_class: Any = None
    base_model_prefix = ""
    main_input_name = "input_ids"
    _tied_weights_keys: Any = None
    _input_embed_layer = "embed_tokens"
    _has_unknown_keys = True  # they differ by release, and stand-ins have replaced some layers

    def __init__(self, config: Any, *inputs: Any, **kwargs: Any) -> None:
        self.config = config
        self.generation_config = _shapecheck.unknown()
        self.name_or_path = _shapecheck.unknown()

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: Any, *args: Any, config: Any = None, **kwargs: Any
    ) -> Any:
        loading = {name: kwargs.pop(name) for name in _LOADING.split() if name in kwargs}
        saved = _shapecheck.pretrained_settings(pretrained_model_name_or_path, loading, "config")
        if config is None or isinstance(config, str):
            settings = saved
            if config is not None:
                settings = _shapecheck.pretrained_settings(config, loading, "config")
            if not _shapecheck.is_known(settings):
                return settings
            config_class = cls.config_class or _shapecheck.declared_class(cls, "config")
            if config_class is None:
                return _shapecheck.lost("unknown-model", "the class of the config is not known")
            config = config_class.from_dict(settings)
            kwargs = config._override(kwargs)
        if not _shapecheck.is_known(config):
            return config
        config = copy.copy(config)
        if _shapecheck.is_known(saved) and not loading.get("ignore_mismatched_sizes"):
            _check_head(cls.__name__, saved, config.num_labels)
        model = cls(config, *args, **kwargs)
        model._place(loading)
        model.eval()
        return (model, _shapecheck.unknown()) if loading.get("output_loading_info") else model

    @classmethod
    def _from_config(cls, config: Any, **kwargs: Any) -> Any:
        loading = {name: kwargs.pop(name) for name in _LOADING.split() if name in kwargs}
        model = cls(config, **kwargs)
        model._place(loading)
        return model

    def _place(self, loading: Any) -> None:
        """Unless it is given, the dtype is the saved one in some releases and float32 in others."""
        dtype = loading.get("dtype", loading.get("torch_dtype"))
        saved = getattr(self.config, "torch_dtype", None) or self.config.dtype
        is_quantized = hasattr(self.config, "quantization_config") or any(
            loading.get(name) for name in ("quantization_config", "load_in_4bit", "load_in_8bit")
        )
        if is_quantized or loading.get("device_map") is not None:
            self._lose_dtype()
            _shapecheck.lose_places(self)
        elif dtype is not None and not isinstance(dtype, str):
            self.to(dtype=dtype)
        elif dtype not in (None, "auto") or saved not in (None, "float32"):
            self._lose_dtype()

    @property
    def base_model(self) -> Any:
        return getattr(self, self.base_model_prefix, self)

    @property
    def dtype(self) -> Any:
        return _shapecheck.some_parameter(self).dtype

    @property
    def device(self) -> Any:
        return _shapecheck.some_parameter(self).device

    @property
    def loss_function(self) -> Any:
        return getattr(self, "_loss_function", None) or losses.for_class(type(self).__name__)

    @loss_function.setter
    def loss_function(self, function: Any) -> None:
        self._loss_function = function

    def _embedding_holder(self) -> Any:
        for holder in (self, getattr(self, "embeddings", None), getattr(self, "model", None)):
            if hasattr(holder, self._input_embed_layer):
                return holder
        return None

    def get_input_embeddings(self) -> Any:
        if (holder := self._embedding_holder()) is not None:
            return getattr(holder, self._input_embed_layer)
        if self.base_model is self:
            return _shapecheck.unknown()
        return self.base_model.get_input_embeddings()

    def set_input_embeddings(self, value: Any) -> None:
        if (holder := self._embedding_holder()) is not None:
            setattr(holder, self._input_embed_layer, value)
        elif self.base_model is self:
            _shapecheck.forget(self)
        else:
            self.base_model.set_input_embeddings(value)

    def get_output_embeddings(self) -> Any:
        return getattr(self, "lm_head", None)

    def set_output_embeddings(self, new_embeddings: Any) -> None:
        self.lm_head = new_embeddings

    def resize_token_embeddings(
        self, new_num_tokens: Any = None, pad_to_multiple_of: Any = None, mean_resizing: Any = True
    ) -> Any:
        embedding, head = self.get_input_embeddings(), self.get_output_embeddings()
        if not _shapecheck.is_known(embedding):
            _shapecheck.forget(self)
        count = embedding.weight.shape[0] if new_num_tokens is None else new_num_tokens
        if pad_to_multiple_of is not None:
            count = (count + pad_to_multiple_of - 1) // pad_to_multiple_of * pad_to_multiple_of
        embedding.weight, embedding.num_embeddings = _resized(embedding.weight, count), count
        if head is not None:
            head.weight, head.out_features = _resized(head.weight, count), count
            if getattr(head, "bias", None) is not None:
                head.bias = _resized(head.bias, count)
            self.set_output_embeddings(head)
        self.vocab_size = self.config.get_text_config().vocab_size = count
        self.tie_weights()
        return embedding

    def get_head_mask(self, head_mask: Any, num_hidden_layers: Any, *args: Any) -> Any:
        return [None] * num_hidden_layers if head_mask is None else _shapecheck.unknown()

    def get_extended_attention_mask(self, attention_mask: Any, *args: Any, **kwargs: Any) -> Any:
        rows = _shapecheck.unknown_size() if self.config.is_decoder else 1
        if attention_mask.dim() == 3:
            return attention_mask[:, None].to(self.dtype)
        return attention_mask[:, None, None].expand(-1, -1, rows, -1).to(self.dtype)

    def invert_attention_mask(self, mask: Any) -> Any:
        return (mask[:, None] if mask.dim() == 3 else mask[:, None, None]).to(self.dtype)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        _shapecheck.note_written(save_directory)

    def tie_weights(self, *args: Any, **kwargs: Any) -> None:
        if not _shapecheck.is_summarizing():
            return
        ties, is_tied = self._tied_weights_keys, self.config.tie_word_embeddings
        if not (_shapecheck.is_known(ties) and _shapecheck.is_known(is_tied)):
            self._has_unlisted_parameters = True
        elif is_tied and isinstance(ties, dict):
            own = vars(self.config)  # from release 5 on, a config without the setting ties nothing
            is_set = "tie_word_embeddings" in own or hasattr(
                type(self.config), "tie_word_embeddings"
            )
            for target, source in ties.items() if is_set else ():
                if re.fullmatch(_PARAMETER_NAME, target) and re.fullmatch(_PARAMETER_NAME, source):
                    self.set_submodule(target, self.get_submodule(source))
                else:
                    self._has_unlisted_parameters = True
        elif is_tied and ties and (head := self.get_output_embeddings()) is not None:
            head.weight = self.get_input_embeddings().weight  # before release 5

    post_init = init_weights = tie_weights

    def _keeps_shapes(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    def _changes_layers(self, *args: Any, **kwargs: Any) -> None:
        _shapecheck.forget(self)

    _init_weights = num_parameters = _keeps_shapes
    gradient_checkpointing_enable = gradient_checkpointing_disable = push_to_hub = _keeps_shapes
    enable_input_require_grads = warn_if_padding_and_no_attention_mask = _keeps_shapes
    prune_heads = resize_position_embeddings = _changes_layers


def _resized(weight: Any, count: Any) -> Any:
    return torch.nn.Parameter(weight.new_empty((count, *weight.shape[1:])))


def _check_head(name: Any, saved: Any, wanted: Any) -> None:
    if saved.get("architectures") == [name] and name.endswith("Classification"):
        count = len(saved["id2label"]) if "id2label" in saved else saved.get("num_labels", 2)
        if _shapecheck.is_known(count) and _shapecheck.is_known(wanted) and count != wanted:
            _shapecheck.fail(
                "SHP508",
                f"the saved head has {count} labels, and this model has {wanted}",
                "pass `ignore_mismatched_sizes=True` to start from a new head",
            )
