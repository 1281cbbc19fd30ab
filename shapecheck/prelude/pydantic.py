"""pydantic's models, as versions 1 and 2 are used."""

import copy
import json
from typing import Any

import _shapecheck

ConfigDict = dict


class FieldInfo:
    def __init__(self, default: Any, default_factory: Any, alias: Any) -> None:
        self.default = default
        self.default_factory = default_factory
        self.alias = alias


def Field(
    default: Any = ...,
    *,
    default_factory: Any = None,
    alias: Any = None,
    validation_alias: Any = None,
    **constraints: Any,
) -> Any:
    return FieldInfo(default, default_factory, validation_alias or alias)


PrivateAttr = Field


class _Validator:
    """`fields` is `(None,)` for a validator of the whole model."""

    def __init__(self, fields: Any, mode: str) -> None:
        self.fields = fields
        self.mode = mode
        self.function = None

    def __call__(self, function: Any) -> Any:
        self.function = function
        return self


def field_validator(*fields: Any, mode: str = "after", check_fields: Any = None) -> Any:
    return _Validator(fields, mode)


def model_validator(*, mode: str) -> Any:
    return _Validator((None,), mode)


def validator(
    *fields: Any, pre: bool = False, always: bool = False, each_item: bool = False, **options: Any
) -> Any:
    if each_item or (pre and always):
        return _Validator(fields, "wrap")
    return _Validator(fields, "before" if pre else "always" if always else "after")


def root_validator(function: Any = None, *, pre: bool = False, **options: Any) -> Any:
    decorator = _Validator((None,), "before" if pre else "root")
    return decorator if function is None else decorator(function)


def computed_field(function: Any = None, **options: Any) -> Any:
    return computed_field if function is None else function


class BaseModel:
    def __init_subclass__(cls, **settings: Any) -> None:
        if settings:
            cls.Config = settings  # type: ignore[attr-defined]

    def __init__(self, /, **data: Any) -> None:
        _shapecheck.fill_model(self, data)

    def model_post_init(self, context: Any) -> None:
        pass

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Any:
        if isinstance(obj, cls):
            return obj
        model = object.__new__(cls)
        _shapecheck.fill_model(model, obj)
        return model

    @classmethod
    def model_validate_json(cls, json_data: Any, **options: Any) -> Any:
        return cls.model_validate(json.loads(json_data))

    @classmethod
    def parse_file(cls, path: Any) -> Any:
        return cls.model_validate_json(_shapecheck.file_content(path))

    def model_dump(self, *, exclude: Any = None, exclude_none: bool = False, **options: Any) -> Any:
        if options or isinstance(exclude, dict):
            return _shapecheck.unknown()
        return {
            key: value
            for key, value in _shapecheck.dumped(self).items()
            if key not in (exclude or ()) and not (exclude_none and value is None)
        }

    def model_copy(self, *, update: Any = None, deep: bool = False) -> Any:
        other = copy.deepcopy(self) if deep else copy.copy(self)
        other.__dict__.update(update or {})
        return other

    def __iter__(self) -> Any:
        return iter([pair for pair in self.__dict__.items() if not pair[0].startswith("_")])

    parse_obj = model_validate
    parse_raw = model_validate_json
    dict = model_dump
    copy = model_copy
