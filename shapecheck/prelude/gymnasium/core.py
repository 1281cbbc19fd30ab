from typing import Any

import _shapecheck


class Env:
    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def reset(self, *args: Any, **options: Any) -> Any:
        return _shapecheck.unknown()

    def step(self, action: Any) -> Any:
        return _shapecheck.unknown()

    @property
    def unwrapped(self) -> Any:
        return self


class Wrapper(Env):
    _observation_space: Any = None
    _action_space: Any = None

    def __init__(self, env: Any, *args: Any, **options: Any) -> None:
        self.env = env

    @property
    def observation_space(self) -> Any:
        own = self._observation_space
        return self.env.observation_space if own is None else own

    @observation_space.setter
    def observation_space(self, space: Any) -> None:
        self._observation_space = space

    @property
    def action_space(self) -> Any:
        return self.env.action_space if self._action_space is None else self._action_space

    @action_space.setter
    def action_space(self, space: Any) -> None:
        self._action_space = space

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    @property
    def _has_old_steps(self) -> Any:
        return self.env._has_old_steps

    def reset(self, *args: Any, **options: Any) -> Any:
        return self.env.reset(*args, **options)

    def step(self, action: Any) -> Any:
        return self.env.step(action)


class ObservationWrapper(Wrapper):
    def observation(self, observation: Any) -> Any:
        """Until gym 0.9.6, subclasses wrote these hooks with an underscore."""
        return self._observation(observation)

    def reset(self, *args: Any, **options: Any) -> Any:
        first, is_old = self.env.reset(*args, **options), self._has_old_steps
        if not _shapecheck.is_known(is_old):
            return _shapecheck.unknown()
        return self.observation(first) if is_old else (self.observation(first[0]), first[1])

    def step(self, action: Any) -> Any:
        observation, *rest = self.env.step(action)
        return (self.observation(observation), *rest)


class ActionWrapper(Wrapper):
    def action(self, action: Any) -> Any:
        return self._action(action)

    def step(self, action: Any) -> Any:
        return self.env.step(self.action(action))


class RewardWrapper(Wrapper):
    def reward(self, reward: Any) -> Any:
        return self._reward(reward)

    def step(self, action: Any) -> Any:
        observation, reward, *rest = self.env.step(action)
        return (observation, self.reward(reward), *rest)
