from typing import Any

from .core import ActionWrapper, Env, ObservationWrapper, RewardWrapper, Wrapper
from .spaces import Space
from .standard import standard_env
from .vector import SyncVectorEnv

__all__ = ["ActionWrapper", "Env", "ObservationWrapper", "RewardWrapper", "Space", "Wrapper"]


def make(id: Any, max_episode_steps: Any = None, **options: Any) -> Any:
    return standard_env(id, options, False)


def make_vec(id: Any, num_envs: Any = 1, vectorization_mode: Any = None, **options: Any) -> Any:
    return SyncVectorEnv([lambda: make(id, **options)] * num_envs)
