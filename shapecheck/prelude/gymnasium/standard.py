"""The spaces of the environments that come with Gymnasium."""

from typing import Any

import _shapecheck
import numpy as np

from .core import Env
from .spaces import Discrete, box, is_a, observed

# The length of an observation, and the number of actions.
_DISCRETE = {
    "CartPole": (4, 2),
    "MountainCar": (2, 3),
    "Acrobot": (6, 3),
    "LunarLander": (8, 4),
}
# The lengths of an observation and of an action.
_CONTINUOUS = {
    "Pendulum": (3, 1),
    "MountainCarContinuous": (2, 1),
    "LunarLanderContinuous": (8, 2),
    "BipedalWalker": (24, 4),
    "BipedalWalkerHardcore": (24, 4),
}
# The numbers of states and of actions.
_TABULAR = {
    "FrozenLake": (16, 4),
    "FrozenLake8x8": (64, 4),
    "CliffWalking": (48, 4),
    "Taxi": (500, 6),
}
# The lengths of an observation in versions 4 and 5, and of an action.
_MUJOCO = {
    "Ant": (27, 105, 8),
    "HalfCheetah": (17, 17, 6),
    "Hopper": (11, 11, 3),
    "Humanoid": (376, 348, 17),
    "HumanoidStandup": (376, 348, 17),
    "InvertedDoublePendulum": (11, 9, 1),
    "InvertedPendulum": (4, 4, 1),
    "Pusher": (23, 23, 7),
    "Reacher": (11, 10, 2),
    "Swimmer": (8, 8, 2),
    "Walker2d": (17, 17, 6),
}
_ATARI_ACTIONS = {
    "Asterix": 9,
    "BeamRider": 9,
    "Boxing": 18,
    "Breakout": 4,
    "Enduro": 9,
    "Freeway": 3,
    "MsPacman": 9,
    "Pong": 6,
    "Qbert": 6,
    "Seaquest": 18,
    "SpaceInvaders": 6,
}
_HARMLESS_OPTIONS = {
    "autoreset",
    "disable_env_checker",
    "is_slippery",
    "max_episode_steps",
    "render_mode",
}


def _spaces(id: Any, floats: Any) -> Any:
    name, _, version = id.rpartition("-")
    if name in _DISCRETE:
        return box(_DISCRETE[name][:1], floats), Discrete(_DISCRETE[name][1])
    if name in _CONTINUOUS:
        return box(_CONTINUOUS[name][:1], floats), box(_CONTINUOUS[name][1:], np.float32)
    if name in _TABULAR:
        return Discrete(_TABULAR[name][0]), Discrete(_TABULAR[name][1])
    if name in _MUJOCO:
        older, newer, action = _MUJOCO[name]
        length = {"v4": older, "v5": newer}.get(version, older if older == newer else None)
        return box((length or _shapecheck.unknown_size(),), np.float64), box((action,), np.float32)
    game = name.removeprefix("ALE/").removesuffix("NoFrameskip").removesuffix("Deterministic")
    if game in _ATARI_ACTIONS:
        return box((210, 160, 3), np.uint8), Discrete(_ATARI_ACTIONS[game])
    return None


class _Standard(Env):
    def __init__(self, spaces: Any, has_old_steps: Any) -> None:
        self.observation_space, self.action_space = spaces
        self._spaces = spaces
        self._max_episode_steps = _shapecheck.unknown_size()
        self._has_old_steps = has_old_steps

    @property
    def env(self) -> Any:
        """Code unwraps the time limit this way."""
        return self

    def reset(self, *args: Any, **options: Any) -> Any:
        return started(self, observed(self._spaces[0]))

    def step(self, action: Any) -> Any:
        space = self._spaces[1]
        if is_a(space, Discrete):
            _shapecheck.require_action(action, space.n)
        ends = _shapecheck.measured(True), _shapecheck.measured(True)
        return stepped(self, observed(self._spaces[0]), _shapecheck.unknown_number(), *ends)


def started(env: Any, observation: Any) -> Any:
    if not _shapecheck.is_known(env._has_old_steps):
        return _shapecheck.unknown_like(env._has_old_steps)
    return observation if env._has_old_steps else (observation, {**_shapecheck.unknown()})


def stepped(env: Any, observation: Any, reward: Any, ended: Any, cut_short: Any) -> Any:
    if not _shapecheck.is_known(env._has_old_steps):
        return _shapecheck.unknown_like(env._has_old_steps)
    flags = (ended,) if env._has_old_steps else (ended, cut_short)
    return (observation, reward, *flags, _shapecheck.unknown())


def standard_env(id: Any, options: Any, has_old_steps: Any) -> Any:
    """Some older environments of `gym` give float64, whatever their space says."""
    spaces = None
    if is_a(id, str) and not options.keys() - _HARMLESS_OPTIONS:
        is_new = _shapecheck.is_known(has_old_steps) and not has_old_steps
        spaces = _spaces(id, np.float32 if is_new else _shapecheck.unknown())
    if spaces is None:
        name = f"`{id}`" if is_a(id, str) else "this environment"
        return _shapecheck.lost("unfollowed-call", f"the spaces of {name} are not known")
    return _Standard(spaces, has_old_steps)
