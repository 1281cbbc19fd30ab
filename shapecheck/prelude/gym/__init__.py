from typing import Any

import _shapecheck
from gymnasium.core import ActionWrapper, Env, ObservationWrapper, RewardWrapper, Wrapper
from gymnasium.spaces import Space
from gymnasium.standard import standard_env

__all__ = ["ActionWrapper", "Env", "ObservationWrapper", "RewardWrapper", "Space", "Wrapper"]


def make(id: Any, max_episode_steps: Any = None, **options: Any) -> Any:
    """Before version 0.26, `step` gave four values and `reset` one. The caller shows which."""
    count = _shapecheck.unpacked_from("step")
    unclear = _shapecheck.lost("unknown-value", "what `gym` returns depends on its version")
    return standard_env(id, options, {4: True, 5: False}.get(count, unclear))
