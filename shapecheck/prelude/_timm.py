"""What stands in for timm's registry and loading. The models are read from the library."""

from typing import Any as _Any

import _shapecheck


def create_model(model_name: _Any, pretrained: _Any = False, **kwargs: _Any) -> _Any:
    if not _shapecheck.is_installed("timm"):
        return _shapecheck.lost("missing-library", "timm is not installed")
    if not _shapecheck.is_known(model_name):
        return _shapecheck.lost("unknown-model", "the name of a model is not known")
    name, _, tag = model_name.partition(".")
    module = _shapecheck.module_defining("timm.models", name)
    if module is None:
        return _shapecheck.lost("unknown-model", f"timm has no model named {model_name}")
    for option in ("checkpoint_path", "cache_dir", "scriptable", "exportable", "no_jit"):
        kwargs.pop(option, None)
    kwargs = {key: value for key, value in kwargs.items() if value is not None}
    if tag:
        kwargs["pretrained_cfg"] = tag
    return _shapecheck.installed_member(module, name)(pretrained=False, **kwargs)


def register_model(fn: _Any) -> _Any:
    return fn


def generate_default_cfgs(cfgs: _Any) -> _Any:
    return cfgs


def _settings_of(variant: _Any, tag: _Any) -> _Any:
    """Without a tag, those of the starred weights, or else of the first that exist."""
    module = _shapecheck.module_defining("timm.models", variant)
    table = _shapecheck.installed_member(module, "default_cfgs")
    names = _shapecheck.keys_starting(table, f"{variant}.")
    if tag is not None:
        return table[f"{variant}.{tag}"] if isinstance(tag, str) else _shapecheck.unknown()
    if not _shapecheck.is_known(names) or not names:
        return _shapecheck.unknown()
    names = [name for name in names if name == variant or name.endswith("*")] + list(names)
    for name in names:
        if table[name].get("url") or table[name].get("hf_hub_id"):
            return table[name]
    return table[names[0]]


def build_model_with_cfg(model_cls: _Any, variant: _Any, pretrained: _Any, **kwargs: _Any) -> _Any:
    if any(kwargs.pop(key, None) for key in ("features_only", "pruned", "pretrained_cfg_overlay")):
        return _shapecheck.lost("unknown-model", "this form of a timm model is not followed")
    settings = _settings_of(variant, kwargs.pop("pretrained_cfg", None))
    size = settings.get("input_size", (3, 224, 224))
    kwargs.setdefault("num_classes", settings.get("num_classes", 1000))
    kwargs.setdefault("in_chans", size[0])
    if settings.get("fixed_input_size"):
        kwargs.setdefault("img_size", size[-2:])
    if (config := kwargs.pop("model_cfg", None)) is not None:
        kwargs["cfg"] = config
    loading = "cache_dir feature_cfg pretrained_filter_fn pretrained_model_args pretrained_strict"
    for key in (*loading.split(), *(kwargs.pop("kwargs_filter", None) or ())):
        kwargs.pop(key, None)
    model = model_cls(**kwargs)
    model.pretrained_cfg = model.default_cfg = settings
    model._has_unknown_keys = True
    return model
