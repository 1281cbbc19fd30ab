"""The classes that choose a model by its config. Their tables are the installed library's."""

from typing import Any

import _shapecheck

from .configs import PreTrainedConfig

_AUTO = "transformers.models.auto"
_TABLES = {
    "AutoModel": "MODEL",
    "AutoModelForAudioClassification": "MODEL_FOR_AUDIO_CLASSIFICATION",
    "AutoModelForCTC": "MODEL_FOR_CTC",
    "AutoModelForCausalLM": "MODEL_FOR_CAUSAL_LM",
    "AutoModelForImageClassification": "MODEL_FOR_IMAGE_CLASSIFICATION",
    "AutoModelForMaskedLM": "MODEL_FOR_MASKED_LM",
    "AutoModelForMultipleChoice": "MODEL_FOR_MULTIPLE_CHOICE",
    "AutoModelForPreTraining": "MODEL_FOR_PRETRAINING",
    "AutoModelForQuestionAnswering": "MODEL_FOR_QUESTION_ANSWERING",
    "AutoModelForSemanticSegmentation": "MODEL_FOR_SEMANTIC_SEGMENTATION",
    "AutoModelForSeq2SeqLM": "MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM",
    "AutoModelForSequenceClassification": "MODEL_FOR_SEQUENCE_CLASSIFICATION",
    "AutoModelForSpeechSeq2Seq": "MODEL_FOR_SPEECH_SEQ_2_SEQ",
    "AutoModelForTokenClassification": "MODEL_FOR_TOKEN_CLASSIFICATION",
}


def _entry(table: str, model_type: Any) -> Any:
    return (
        _shapecheck.installed_entry(f"{_AUTO}.auto_mappings", table, model_type)
        or _shapecheck.installed_entry(f"{_AUTO}.configuration_auto", table, model_type)
        or _shapecheck.installed_entry(f"{_AUTO}.modeling_auto", table, model_type)
    )


def _class_for(model_type: Any, table: str, kind: str) -> Any:
    if not _shapecheck.is_installed("transformers"):
        return _shapecheck.lost("missing-library", "transformers is not installed")
    name = _entry(f"{table}_MAPPING_NAMES", model_type)
    if name is None:
        return _shapecheck.lost("unknown-model", f"no class is known for the model {model_type}")
    folder = _entry("SPECIAL_MODEL_TYPE_TO_MODULE_NAME", model_type) or model_type.replace("-", "_")
    return _shapecheck.installed_member(f"transformers.models.{folder}.{kind}_{folder}", name)


class _BareConfig(PreTrainedConfig):
    """Without the library there is only what the file says."""

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.lost("missing-library", "transformers is not installed")


def _config_of(settings: Any, options: Any) -> Any:
    if not _shapecheck.is_known(settings):
        return settings
    if "auto_map" in settings and options.get("trust_remote_code"):
        return _shapecheck.lost("unknown-model", "the model brings its own code")
    if not _shapecheck.is_installed("transformers"):
        return _BareConfig.from_dict(settings, **options)
    cls = _class_for(settings.get("model_type"), "CONFIG", "configuration")
    return cls.from_dict(settings, **options) if _shapecheck.is_known(cls) else cls


class AutoConfig:
    @staticmethod
    def from_pretrained(pretrained_model_name_or_path: Any, **kwargs: Any) -> Any:
        settings = _shapecheck.pretrained_settings(pretrained_model_name_or_path, kwargs, "config")
        return _config_of(settings, kwargs)

    @staticmethod
    def for_model(model_type: Any, **kwargs: Any) -> Any:
        return _config_of({"model_type": model_type, **kwargs}, {})


class _AutoModel:
    table: Any = None

    @classmethod
    def _chosen(cls, config: Any, options: Any) -> Any:
        if not _shapecheck.is_known(config):
            return config
        if cls.table is None or ("auto_map" in vars(config) and options.get("trust_remote_code")):
            return _shapecheck.lost("unknown-model", "this kind of model is not followed")
        return _class_for(config.model_type, cls.table, "modeling")

    @classmethod
    def from_config(cls, config: Any, **kwargs: Any) -> Any:
        chosen = cls._chosen(config, kwargs)
        return chosen._from_config(config, **kwargs) if _shapecheck.is_known(chosen) else chosen

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        config = kwargs.get("config")
        if config is None or isinstance(config, str):
            source = config or pretrained_model_name_or_path
            config = _config_of(_shapecheck.pretrained_settings(source, kwargs, "config"), {})
        chosen = cls._chosen(config, kwargs)
        if not _shapecheck.is_known(chosen):
            return chosen
        return chosen.from_pretrained(pretrained_model_name_or_path, *args, **kwargs)


def auto_class(name: str) -> Any:
    class AutoModel(_AutoModel):
        table = _TABLES.get(name)

    return AutoModel
