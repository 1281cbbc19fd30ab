from typing import Any

import _shapecheck
import numpy as np

from .core import ObservationWrapper, Wrapper
from .spaces import Box, box, flatdim, is_a, observed


class RecordEpisodeStatistics(Wrapper):
    pass


Monitor = RecordVideo = TimeLimit = ClipAction = RescaleAction = RecordEpisodeStatistics
NormalizeReward = TransformReward = ClipReward = OrderEnforcing = RecordEpisodeStatistics


class _Reshaping(ObservationWrapper):
    """Its observations are those of its own space."""

    def _shape(self, env: Any, rank: Any = None) -> Any:
        """The shape of the environment's observations, if that is known and has this rank."""
        self.env = env
        space = env.observation_space
        self._observation_space = _shapecheck.unknown_like(space)
        fits = is_a(space, Box) and (rank is None or len(space.shape) == rank)
        return space.shape if _shapecheck.is_known(fits) and fits else None

    def observation(self, observation: Any) -> Any:
        return observed(self._observation_space)


class FlattenObservation(_Reshaping):
    def __init__(self, env: Any) -> None:
        if self._shape(env) is not None:
            space = env.observation_space
            self._observation_space = box((flatdim(space),), space.dtype)


class NormalizeObservation(_Reshaping):
    """Which float it gives depends on the version."""

    def __init__(self, env: Any, epsilon: Any = None) -> None:
        if (shape := self._shape(env)) is not None:
            self._observation_space = box(shape, _shapecheck.some_floats(1).dtype)


class TransformObservation(ObservationWrapper):
    def __init__(
        self, env: Any, func: Any = None, observation_space: Any = None, f: Any = None
    ) -> None:
        self.env = env
        self._function = f if func is None else func
        self._observation_space = observation_space

    def observation(self, observation: Any) -> Any:
        return self._function(observation)


class ResizeObservation(_Reshaping):
    def __init__(self, env: Any, shape: Any) -> None:
        if (old := self._shape(env, 3)) is not None and old[2] == 3:
            plane = (shape, shape) if _shapecheck.is_number(shape) else shape
            self._observation_space = box((*plane, 3), np.uint8)


class GrayscaleObservation(_Reshaping):
    def __init__(self, env: Any, keep_dim: Any = False) -> None:
        if (old := self._shape(env, 3)) is not None:
            self._observation_space = box((*old[:2], 1) if keep_dim else old[:2], np.uint8)


class FrameStackObservation(_Reshaping):
    def __init__(
        self, env: Any, stack_size: Any = None, *args: Any, num_stack: Any = None, **options: Any
    ) -> None:
        if (old := self._shape(env)) is not None:
            count = num_stack if stack_size is None else stack_size
            self._observation_space = box((count, *old), env.observation_space.dtype)


GrayScaleObservation = GrayscaleObservation
FrameStack = FrameStackObservation


class AtariPreprocessing(_Reshaping):
    def __init__(
        self,
        env: Any,
        noop_max: Any = 30,
        frame_skip: Any = 4,
        screen_size: Any = 84,
        terminal_on_life_loss: Any = False,
        grayscale_obs: Any = True,
        grayscale_newaxis: Any = False,
        scale_obs: Any = False,
    ) -> None:
        self._shape(env)
        if _shapecheck.is_number(screen_size):
            channels = (3,) if not grayscale_obs else (1,) if grayscale_newaxis else ()
            dtype = np.float32 if scale_obs else np.uint8
            self._observation_space = box((screen_size, screen_size, *channels), dtype)
