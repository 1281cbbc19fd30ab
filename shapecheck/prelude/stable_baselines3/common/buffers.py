from typing import Any, NamedTuple

import _shapecheck
import numpy as np
import torch
from gymnasium.spaces import Box, Discrete, is_a


class ReplayBufferSamples(NamedTuple):
    observations: Any
    actions: Any
    next_observations: Any
    dones: Any
    rewards: Any


class ReplayBuffer:
    def __init__(
        self,
        buffer_size: Any,
        observation_space: Any,
        action_space: Any,
        device: Any = "auto",
        *args: Any,
        **options: Any,
    ) -> None:
        self._observation = self._stored(observation_space)
        action = self._stored(action_space)
        if _shapecheck.is_known(action):
            action = action.reshape(-1)
            action = action.astype(np.float32) if action.dtype == np.float64 else action
        self._action = action
        self.device = _shapecheck.unknown() if device == "auto" else device

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def _stored(self, space: Any) -> Any:
        if is_a(space, Discrete):
            return np.empty(1, np.int64)
        return space.sample() if is_a(space, Box) else _shapecheck.unknown_like(space)

    def _batch(self, item: Any, count: Any) -> Any:
        if not _shapecheck.is_known(item):
            return _shapecheck.unknown_like(item)
        return torch.tensor(np.empty((count, *item.shape), item.dtype), device=self.device)

    def add(self, *args: Any, **options: Any) -> None:
        pass

    def sample(self, batch_size: Any, env: Any = None) -> ReplayBufferSamples:
        number = np.empty(1, np.float32)
        items = self._observation, self._action, self._observation, number, number
        return ReplayBufferSamples(*[self._batch(item, batch_size) for item in items])
