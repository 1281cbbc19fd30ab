"""yacs' CfgNode."""

import copy
from typing import Any

import _shapecheck
import yaml
from _attribute_dicts import AttributeDict


class CfgNode(AttributeDict):
    def __init__(
        self, init_dict: Any = None, key_list: Any = None, new_allowed: bool = False
    ) -> None:
        entries = dict(init_dict or {})
        dict.update(self, _shapecheck.with_dicts_as(entries, type(self), "skip", True))

    @classmethod
    def load_cfg(cls, cfg_file_obj_or_str: Any) -> Any:
        return cls(yaml.safe_load(cfg_file_obj_or_str))

    def merge_from_file(self, cfg_filename: Any) -> None:
        self.merge_from_other_cfg(self.load_cfg(_shapecheck.file_content(cfg_filename)))

    def merge_from_other_cfg(self, cfg_other: Any) -> None:
        if not _shapecheck.is_known(len(cfg_other)):
            _shapecheck.forget(self)
            return
        for key, value in cfg_other.items():
            if isinstance(value, dict) and isinstance(self.get(key), CfgNode):
                self[key].merge_from_other_cfg(value)
            else:
                self._replace(key, value)

    def merge_from_list(self, cfg_list: Any) -> None:
        if not _shapecheck.is_known(len(cfg_list)):
            _shapecheck.forget(self)
            return
        for dotted, value in zip(cfg_list[::2], cfg_list[1::2], strict=False):
            if not _shapecheck.is_known(dotted):
                _shapecheck.forget(self)
                return
            *outer, last = dotted.split(".")
            node = self
            for key in outer:
                node = node[key]
            node._replace(last, value)

    def _replace(self, key: Any, value: Any) -> None:
        value = _shapecheck.with_dicts_as(_shapecheck.literal_or_text(value), CfgNode, "skip", True)
        old = self.get(key)
        if _shapecheck.is_known(value) and isinstance(value, list | tuple):
            kind = tuple if isinstance(old, tuple) else list if isinstance(old, list) else None
            value = kind(value) if kind else value
        self[key] = value

    def clone(self) -> Any:
        return copy.deepcopy(self)

    def dump(self, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    def is_frozen(self) -> Any:
        return _shapecheck.unknown()

    def freeze(self, *args: Any, **kwargs: Any) -> None:
        """These only make a program raise."""

    defrost = set_new_allowed = register_deprecated_key = register_renamed_key = freeze


load_cfg = CfgNode.load_cfg
