"""Discovery against git itself."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

from shapecheck.project.checker import Checker

FOLDERS = ["", "data/", "data/raw/", "data/raw/data/", "src/", "src/data/", "a.py.d/", "my dir/"]
FILES = [folder + name for folder in FOLDERS for name in ("a.py", "b1.py", "#c.py", "!d.py")]
PATTERNS = [
    *"* */ ** **/ /* /*/ *.py /a.py a.py a.py/ data data/ /data /data/ data/* data/*/".split(),
    *"data/** data/**/ **/data **/data/** data/**/a.py data/raw */a.py */*/ src/data/".split(),
    *r"raw ?.py b[0-9].py [!a]*.py \#c.py \!d.py d*a/raw/ data/a.py a.py\ / ./a.py".split(),
    *["my dir/", "my\\ dir", "a.py  ", " a.py", "data/ ", "[a"],
]
ALLOW_LISTS = [["*", "!*/", "!*.py"], ["data/**", "!data/a.py"], ["data/**/"], ["/*", "!/src"]]


def discovered(*paths):
    found = Checker().discover(paths)
    return {Path(path).relative_to(Path.cwd()).as_posix() for path in found}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_files_are_those_that_git_does_not_ignore(project):
    project(dict.fromkeys(FILES, ""))
    subprocess.run(["git", "init", "-q"], check=True)
    draw = random.Random(1)

    def rules(most):
        chosen = draw.choices(PATTERNS, k=draw.randint(0, most))
        return [draw.choice(["", "", "!"]) + each for each in chosen]

    cases = [(top, []) for top in (*ALLOW_LISTS, *([each] for each in PATTERNS))]
    for top, nested in [*cases, *((rules(5), rules(2)) for _ in range(150))]:
        project({".gitignore": "\n".join(top), "data/.gitignore": "\r\n".join([*nested, ""])})
        listing = ["git", "ls-files", "-oz", "--exclude-per-directory=.gitignore", "*.py"]
        listed = subprocess.check_output(listing, text=True).split("\0")[:-1]
        assert discovered(".") == {name for name in listed if name in FILES}, (top, nested)


@pytest.mark.parametrize("rule", ["*", "data", "data/", "data/*", "data/**", "raw"])
def test_a_named_folder_is_checked_though_git_ignores_it(project, rule):
    project({".gitignore": rule, "data/raw/a.py": ""})
    assert (discovered("."), discovered("data/raw")) == (set(), {"data/raw/a.py"})
