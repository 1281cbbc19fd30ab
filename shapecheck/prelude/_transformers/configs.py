"""The base of all configs. Each model's own defaults are read from its class."""

from typing import Any, ClassVar

import _shapecheck

# Some releases give every config these, and others only the configs that declare them.
_COMMON = {
    "add_cross_attention": False,
    "bos_token_id": None,
    "decoder_start_token_id": None,
    "eos_token_id": None,
    "is_decoder": False,
    "pad_token_id": None,
    "pruned_heads": (),
    "tie_encoder_decoder": False,
    "tie_word_embeddings": True,
    "torchscript": False,
}


class SubConfigSpec:
    def __init__(self, config_class: Any = None, **options: Any) -> None:
        self.config_class = None if options else config_class


class PreTrainedConfig:
    model_type = ""
    base_config_key = ""
    attribute_map: ClassVar[Any] = {}
    sub_configs_defaults: Any = None
    architectures: Any = None
    chunk_size_feed_forward = 0
    dtype: Any = None
    is_encoder_decoder = False
    output_attentions = False
    output_hidden_states = False
    problem_type: Any = None
    return_dict = True
    _attn_implementation = "eager"
    _num_labels = 2

    def __init_subclass__(cls, **options: Any) -> None:
        _shapecheck.forget_fields(cls)

    def __init__(self, **kwargs: Any) -> None:
        others = {}
        for name, value in kwargs.items():
            if name != "num_labels" and hasattr(type(self), name):
                setattr(self, name, value)
            else:
                others[name] = value
        self.__post_init__(**others)

    def __post_init__(self, **kwargs: Any) -> None:
        for name, spec in (self.sub_configs_defaults or {}).items():
            setattr(self, name, _sub_config(spec, getattr(self, name, None)))
        self.update(kwargs)
        if hasattr(self, "rope_parameters"):
            rope = kwargs.get("rope_scaling") or getattr(self, "rope_parameters", None) or {}
            rope.setdefault("rope_type", rope.get("type", "default"))
            rope.setdefault("rope_theta", kwargs.get("rope_theta", _shapecheck.unknown_number()))
            if getattr(self, "partial_rotary_factor", None) is not None:
                rope.setdefault("partial_rotary_factor", self.partial_rotary_factor)
            self.rope_parameters = rope

    def __getattr__(self, name: str) -> Any:
        if name in self.attribute_map:
            return getattr(self, self.attribute_map[name])
        if name in _COMMON:
            return _COMMON[name]
        raise AttributeError(name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(self.attribute_map.get(name, name), value)

    @property
    def num_labels(self) -> Any:
        return self._num_labels

    @num_labels.setter
    def num_labels(self, count: Any) -> None:
        self._num_labels = count

    @property
    def id2label(self) -> Any:
        return _shapecheck.unknown()  # whoever has the table may add to it, but few do

    @id2label.setter
    def id2label(self, labels: Any) -> None:
        if labels is not None:
            self._num_labels = len(labels)

    @property
    def use_return_dict(self) -> Any:
        return self.return_dict

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:
        settings = _shapecheck.pretrained_settings(pretrained_model_name_or_path, kwargs, "config")
        return cls.from_dict(settings, **kwargs)

    @classmethod
    def from_json_file(cls, json_file: Any) -> Any:
        return cls.from_pretrained(json_file)

    @classmethod
    def from_dict(cls, config_dict: Any, **kwargs: Any) -> Any:
        if not _shapecheck.is_known(config_dict):
            return config_dict
        if cls.base_config_key and cls.base_config_key in config_dict:
            config_dict = config_dict[cls.base_config_key]
        gives_unused = kwargs.pop("return_unused_kwargs", False)
        config = cls(**config_dict)
        unused = config._override(kwargs)
        return (config, unused) if gives_unused else config

    def _override(self, options: Any) -> Any:
        """Take those that are settings of this config, and return the others."""
        unused = {}
        for name, value in options.items():
            if hasattr(self, name) or name == "label2id":
                setattr(self, name, value)
            else:
                unused[name] = value
        if options.get("id2label") is not None:  # it prevails, and is known to agree if it is vague
            self.id2label = options["id2label"]
            if "num_labels" in options and not _shapecheck.is_known(self._num_labels):
                self._num_labels = options["num_labels"]
        return unused

    def update(self, config_dict: Any) -> None:
        for name, value in config_dict.items():
            setattr(self, name, value)

    def update_from_string(self, update_str: Any) -> None:
        _shapecheck.forget(self)

    def get_text_config(self, *args: Any, **kwargs: Any) -> Any:
        return getattr(self, "text_config", self)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        _shapecheck.note_written(save_directory)

    to_json_file = save_pretrained


PretrainedConfig = PreTrainedConfig


def _sub_config(spec: Any, given: Any) -> Any:
    if isinstance(given, PreTrainedConfig):
        return given
    cls = spec.config_class if isinstance(spec, SubConfigSpec) else spec
    if cls is not None and issubclass(cls, PreTrainedConfig):
        return cls(**(given or {}))
    return _shapecheck.lost("unknown-model", "a part of the model's config is not known")
