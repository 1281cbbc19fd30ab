"""Configs that code registers."""

from typing import Any

import _shapecheck


class ConfigStore:
    @staticmethod
    def instance() -> Any:
        return ConfigStore()

    def store(
        self, name: Any, node: Any, group: Any = None, package: Any = None, provider: Any = None
    ) -> None:
        _shapecheck.store_config(name, node, group, package)
