"""`@hydra.main`."""

from typing import Any

import _shapecheck


def main(
    config_path: Any = ..., config_name: Any = None, version_base: Any = "", strict: Any = None
) -> Any:
    def decorate(task: Any) -> Any:
        def decorated(cfg_passthrough: Any = None) -> Any:
            if cfg_passthrough is not None:
                return task(cfg_passthrough)
            task(_shapecheck.hydra_start(task, config_path, config_name, version_base))
            return None

        return decorated

    return decorate
