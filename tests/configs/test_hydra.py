"""A config is composed as the real Hydra composes it."""

import random

import pytest
from config_runs import assert_agree, inferred, interpreted, real, write

from shapecheck.readers.hydra_overrides import MAX_SWEEP

MAIN = """
import hydra
from omegaconf import OmegaConf
@hydra.main(version_base="1.3", config_path="conf", config_name="main")
def main(cfg):
    global out
    out = OmegaConf.to_container(cfg, resolve=True)
main()
"""
COMPOSE = """
import os, sys
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
with initialize_config_dir(os.path.abspath("conf"), version_base=None):
    out = OmegaConf.to_container(compose("main", sys.argv[1:]))
"""
FILES = {
    "conf/main.yaml": """
defaults:
  - _self_
  - model: small
  - model@teacher: large
  - data: null
  - optional local: absent
  - extra: ${model}
  - experiment: null
  - override hydra/job_logging: disabled
  - override hydra/hydra_logging: disabled
seed: 1
model: {width: 0, own: true}
chosen: ${hydra:runtime.choices.model}
hydra: {output_subdir: null, run: {dir: .}}
""",
    "conf/other.yaml": "defaults: [main, _self_]\nseed: 2",
    "conf/model/small.yaml": "defaults: [base, head: linear]\nwidth: 8\nsizes: [1, 2]",
    "conf/model/large.yaml": "defaults: [base, /data@source: images, _self_]\nwidth: ${seed}",
    "conf/model/base.yaml": "width: 4\ndepth: 2",
    "conf/model/head/linear.yaml": "classes: 10",
    "conf/model/head/none.yaml": "",
    "conf/data/images.yaml": "size: 32",
    "conf/data/text.yaml": "# @package corpus\nsize: 5",
    "conf/extra/small.yaml": "n: 1",
    "conf/extra/large.yaml": "n: 2",
    "conf/debug/on.yaml": "# @package _global_\nseed: 0",
    "conf/experiment/big.yaml": "# @package _global_\n"
    "defaults:\n  - override /model: large\n  - override /data: images\nmodel: {depth: 9}",
}


@pytest.mark.parametrize(
    "words",
    [
        "",
        "model=large seed=3",
        "experiment=big",
        "experiment=big model=small model/head=none data=[images,text]",
        "model@teacher=small +debug=on",
        "~model@teacher ~model.own +model.new={a:[1,2.0,x]} ++seed=1e-3 model.sizes.1=null",
        "--config-name other model.width='8' model.depth=${seed} +a.b=True",
    ],
)
def test_an_application(tmp_path, words):
    assert_agree(tmp_path, {**FILES, "main.py": MAIN}, *words.split())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("model.widht=3", "the config has no `model.widht`"),
        ("+seed=3", "the config has `seed` already"),
        ("debug=on", "no defaults list has `debug`"),
        ("seed=1,2", "needs `--multirun`"),
        ("seed", "is no override"),
        ("model=huge", "Hydra finds no config `model/huge`"),
    ],
)
def test_what_hydra_refuses_is_not_checked(tmp_path, words, said):
    write(tmp_path, {**FILES, "main.py": MAIN})
    with pytest.raises(SystemExit):
        real(tmp_path, words)
    loss = interpreted(tmp_path, words).run.progress.stopped_by or inferred(tmp_path, words).loss
    assert said in loss.detail


def test_a_global_group_is_chosen_as_version_1_1_allows(tmp_path):
    files = {"conf/main.yaml": "defaults: [task@_global_: a]", "conf/task/b.yaml": "n: 2"}
    write(tmp_path, {**files, "conf/task/a.yaml": "n: 1", "main.py": COMPOSE})
    assert inferred(tmp_path, "task=b") == real(tmp_path, "task@_global_=b") == {"n": 2}


def test_a_stored_schema(tmp_path):
    store = """
from dataclasses import dataclass, field
from typing import Any, List
from hydra.core.config_store import ConfigStore
from omegaconf import MISSING
@dataclass
class Wide:
    width: int = 8
    rate: float = 0.5
@dataclass
class Schema:
    defaults: List[Any] = field(default_factory=lambda: ["_self_", {"net": "wide"}])
    net: Any = MISSING
    name: str = "a"
cs = ConfigStore.instance()
cs.store(name="schema", node=Schema)
cs.store(group="net", name="wide", node=Wide)
cs.store(group="net", name="wider", node=Wide(16))
"""
    files = {"conf/main.yaml": "defaults: [schema, _self_]\nname: 3", "main.py": store + COMPOSE}
    assert_agree(tmp_path, files, "net=wider", "net.rate=1")


def test_each_member_of_a_sweep_is_a_command(tmp_path):
    write(tmp_path, {**FILES, "main.py": MAIN})
    members = interpreted(tmp_path, "-m", "model=small,large", "seed=range(2)").run.sweep
    assert [[word.text for word in member.arguments[1:]] for member in members] == [
        [f"model={model}", f"seed={seed}"] for model in ("small", "large") for seed in (0, 1)
    ]
    huge = interpreted(tmp_path, "-m", "seed=range(1000000000)", "model.width=range(99999)")
    assert len(huge.run.sweep) == MAX_SWEEP + 1


def random_project(draw):
    """Groups that list each other, with packages, headers and overrides."""
    groups = ["a", "b", "a/c", "d"]

    def config(name, later, is_primary=False):
        entries = []
        for group in draw.sample(later, draw.randint(0, len(later))):
            spelt = (
                group if is_primary else "c" if (name[0], group) == ("a", "a/c") else f"/{group}"
            )
            spelt += draw.choice(["", "", "", "@p", "@_global_", "@_here_", "@_global_.q"])
            option = draw.choice(["x", "y"])
            entries.append(
                draw.choice([f"{spelt}: {option}"] * 3 + [f"{group}/{option}"] * is_primary)
            )
        if draw.random() < 0.6:
            entries.insert(draw.randint(0, len(entries)), "_self_")
        if later and draw.random() < 0.15:
            entries.append(f"override /{draw.choice(later)}: y")
        header = draw.choice(["", "", "", "# @package _global_\n", "# @package h.i\n"])
        listed = "".join(f"  - {entry}\n" for entry in entries)
        body = f"v: {name}\n{draw.choice('abp')}: {{w: {name}}}\n"
        return header * (not is_primary) + f"defaults:\n{listed}" * bool(entries) + body

    files = {
        f"conf/{group}/{option}.yaml": config(f"{group}/{option}", groups[place + 1 :])
        for place, group in enumerate(groups)
        for option in "xy"
    }
    words = draw.sample(["a=y", "b=x", "+d=y", "a/c=y", "~b", "b@p=y", "++v=1"], draw.randint(0, 1))
    return {**files, "conf/main.yaml": config("main", groups, True), "main.py": COMPOSE}, words


def test_random_defaults_lists(tmp_path):
    from hydra.errors import HydraException

    compared = 0
    for seed in range(40):
        files, words = random_project(random.Random(seed))
        write(folder := tmp_path / str(seed), files)
        try:
            expected = real(folder, *words)
        except HydraException:
            continue
        assert inferred(folder, *words) == expected, seed
        compared += 1
    assert compared >= 10
