"""Gymnasium. Environments that need MuJoCo, Box2D or Atari run only where those are installed."""

import pytest
from agreement import assert_agreement, cases, checked, claimed

from shapecheck.project.loader import PRELUDE

gymnasium = pytest.importorskip("gymnasium")

SETUP = """
import gymnasium as gym
from gymnasium import wrappers
env = gym.make("CartPole-v1")
envs = gym.vector.SyncVectorEnv([lambda: gym.make("Pendulum-v1") for _ in range(3)])
class Doubled(gym.ObservationWrapper):
    def observation(self, seen):
        return np.concatenate([seen, seen])
"""
SHAPES = """
env.reset(seed=1)[0]
env.reset() ;; env.step(env.action_space.sample())[0]
envs.reset()[0]
envs.action_space.sample()
envs.reset() ;; envs.step(envs.action_space.sample())[2]
np.zeros(envs.single_observation_space.shape + (envs.num_envs,))
gym.make_vec("Acrobot-v1", 2).action_space.sample()
Doubled(wrappers.RecordEpisodeStatistics(env)).reset()[0]
wrappers.FlattenObservation(wrappers.FrameStackObservation(env, 3)).reset()[0]
wrappers.TransformObservation(env, lambda seen: seen[:2], None).reset()[0]
gym.spaces.Box(np.zeros(3), 1).sample()
np.zeros(env.action_space.n if hasattr(env.action_space, "n") else 9)
np.zeros(7 if hasattr(env.observation_space, "n") else 9)
~ wrappers.NormalizeObservation(env).reset()[0]
~ np.zeros(gym.make("FrozenLake-v1", map_name="8x8").observation_space.n)
~ np.zeros(7 if hasattr(env, "no_such_name") else 9)
"""
PICTURES = """
wrappers.FrameStackObservation(wrappers.GrayscaleObservation(wrappers.ResizeObservation(game, (84, 64))), 4).reset()[0]
wrappers.AtariPreprocessing(game).reset()[0]
"""  # noqa: E501
BUFFERS = """
buffer.sample(5).observations
buffer.sample(5).actions
buffer.sample(5).dones
"""
BUFFER = """
import gymnasium as gym
from stable_baselines3.common.buffers import ReplayBuffer
env = gym.make("{}")
buffer = ReplayBuffer(9, env.observation_space, env.action_space, "cpu")
seen = env.observation_space.sample()
buffer.add(seen, seen, env.action_space.sample(), 0, False, [{{}}])
"""


def listed(table):
    source = open(f"{PRELUDE}/gymnasium/standard.py").read()  # noqa: PTH123, SIM115
    return list(eval(source.split(f"\n{table} = ")[1].split("}")[0] + "}"))


def assert_spaces(folder, name, imports=""):
    setup = f"{imports}\nimport gymnasium as gym\nenv = gym.make({name!r})"
    sizes = "[s.shape[0] if s.shape else s.n for s in (env.observation_space, env.action_space)]"
    for case in ("env.reset()[0]", f"np.zeros({sizes}, env.action_space.dtype)"):
        assert_agreement(folder, setup, case)


@pytest.mark.parametrize("case", cases(SHAPES))
def test_shape(tmp_path, case):
    assert_agreement(tmp_path, SETUP, case)


@pytest.mark.parametrize("name", listed("_DISCRETE") + listed("_CONTINUOUS") + listed("_TABULAR"))
def test_classic_environment(tmp_path, name):
    if name.startswith(("Lunar", "Bipedal")):
        pytest.importorskip("Box2D")
        pytest.importorskip("pygame")
    assert_spaces(tmp_path, max(id for id in gymnasium.registry if id.startswith(f"{name}-")))


@pytest.mark.parametrize("version", ["v4", "v5"])
@pytest.mark.parametrize("name", listed("_MUJOCO"))
def test_mujoco_environment(tmp_path, name, version):
    pytest.importorskip("mujoco")
    if (name, version) == ("Pusher", "v4"):
        pytest.skip("it needs an old MuJoCo")
    assert_spaces(tmp_path, f"{name}-{version}")


@pytest.mark.parametrize("game", listed("_ATARI_ACTIONS"))
def test_atari_game(tmp_path, game):
    pytest.importorskip("ale_py")
    assert_spaces(tmp_path, f"ALE/{game}-v5", "import ale_py")


@pytest.mark.parametrize("case", cases(PICTURES))
def test_wrappers_of_pictures(tmp_path, case):
    pytest.importorskip("ale_py")
    pytest.importorskip("cv2")
    assert_agreement(tmp_path, f"import ale_py{SETUP}game = gym.make('PongNoFrameskip-v4')", case)


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1"])
@pytest.mark.parametrize("case", cases(BUFFERS))
def test_replay_buffer(tmp_path, name, case):
    pytest.importorskip("stable_baselines3")
    assert_agreement(tmp_path, BUFFER.format(name), case)


@pytest.mark.parametrize(
    ("names", "first", "sizes"),
    [
        ("a, b, c, d", "env.reset()", ("4",)),
        ("a, b, c, d, e", "env.reset()[0]", ("4",)),
        ("a", "env.reset()", ("...",)),
    ],
)
def test_the_code_shows_which_version_of_gym_it_is_for(tmp_path, names, first, sizes):
    setup = f"import gym\nenv = gym.make('CartPole-v1')\n{names} = env.step(0)"
    assert claimed(tmp_path, setup, first)[0] == sizes


@pytest.mark.parametrize(
    "mistake",
    [
        "torch.FloatTensor(env.reset())",
        "torch.from_numpy(env.reset())",
        "[env.step(torch.distributions.Categorical(torch.ones(3)).sample().item()) for _ in 'a' * 99]",  # noqa: E501
    ],
)
def test_mistake(tmp_path, mistake):
    source = f"{SETUP}env.reset()\n{mistake}\n"
    assert len(checked(tmp_path, source).findings) == 1
    with pytest.raises((ValueError, TypeError, AssertionError)):
        exec(f"import torch\ntorch.manual_seed(0)\n{source}", {})
