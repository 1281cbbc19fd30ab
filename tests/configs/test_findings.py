"""What a user sees when the config is what is wrong."""

import json
import subprocess
import sys

from config_runs import write

MAIN = """
import hydra
import torch

@hydra.main(version_base=None, config_path="conf", config_name="main")
def main(cfg):
    hydra.utils.instantiate(cfg.model)(torch.zeros(2, 784)).sum().backward()

if __name__ == "__main__":
    main()
"""
FILES = {
    "pyproject.toml": "",
    "main.py": MAIN,
    "conf/main.yaml": "defaults: [_self_, model: good]\nwidth: 784\n",
    "conf/model/good.yaml": "_target_: torch.nn.Linear\nin_features: ${width}\nout_features: 3\n",
    "conf/model/wide.yaml": "_target_: torch.nn.Linear\nin_features: 1024\nout_features: 3\n",
    "conf/model/broken.yaml": "a: 1\nb: 2\n c: 3\n",
}


def shapecheck(folder, words, *flags):
    command = [sys.executable, "-m", "shapecheck", "--command", f"python main.py {words}", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return done.stdout or done.stderr


def test_a_finding_points_at_the_config_until_it_is_mended(tmp_path):
    write(tmp_path, FILES)
    said = shapecheck(tmp_path, "model=wide").replace("\\", "/")
    assert "SHP101" in said
    assert "conf/model/wide.yaml:2" in said
    write(tmp_path, {"conf/model/wide.yaml": FILES["conf/model/good.yaml"]})
    assert "No findings" in shapecheck(tmp_path, "model=wide")


def test_a_broken_config_costs_only_its_own_member_of_a_sweep(tmp_path):
    write(tmp_path, FILES)
    said = shapecheck(tmp_path, "-m model=broken,good", "--coverage", "--format", "json")
    runs = {run["command"].partition("# ")[2]: run for run in json.loads(said)}
    assert runs["model=good"]["loss"] == "checked"
    assert runs["model=broken"]["loss"] == "unchecked"
    assert (
        "conf/model/broken.yaml:3 is not valid YAML" in runs["model=broken"]["lost"][0]["message"]
    )


def test_a_huge_sweep_meets_its_limit(tmp_path):
    write(tmp_path, FILES)
    said = shapecheck(tmp_path, "-m 'width=range(784,999999999)'", "--coverage")
    assert "only the first 32 members of a sweep are checked" in said
