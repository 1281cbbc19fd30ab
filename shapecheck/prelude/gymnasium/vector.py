from typing import Any

import _shapecheck
import numpy as np

from .core import Env
from .spaces import Box, Discrete, MultiDiscrete, box, is_a
from .standard import started, stepped


def _batched(space: Any, count: Any) -> Any:
    if is_a(space, Discrete):
        return MultiDiscrete(np.empty(count, np.int64))
    if is_a(space, Box):
        return box((count, *space.shape), space.dtype)
    return _shapecheck.unknown_like(space)


class SyncVectorEnv(Env):
    def __init__(self, env_fns: Any, *args: Any, **options: Any) -> None:
        makers = list(env_fns)
        self.num_envs = len(makers)
        first = makers[0]()
        is_known = _shapecheck.is_known(first)
        self._has_old_steps = first._has_old_steps if is_known else first
        self.single_observation_space = first.observation_space
        self.single_action_space = first.action_space
        self.observation_space = _batched(self.single_observation_space, self.num_envs)
        self.action_space = _batched(self.single_action_space, self.num_envs)

    def reset(self, *args: Any, **options: Any) -> Any:
        return started(self, self.observation_space.sample())

    def step(self, actions: Any) -> Any:
        flags = [np.empty(self.num_envs, bool) for _ in range(2)]
        rewards = _shapecheck.some_floats(self.num_envs)
        return stepped(self, self.observation_space.sample(), rewards, *flags)


AsyncVectorEnv = SyncVectorEnv
