"""The commands of the README and the manual, run as they are written."""

import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

from front_ends.commands import run

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True) for line in lines if not line.startswith("pip ")]


def test_the_picture_in_the_readme_is_what_its_command_prints(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    command, _ = commands("../README.md")
    done = run(tmp_path, *command)
    picture = ElementTree.parse(ROOT / "docs" / "finding.svg").findall("{*}text")
    printed = [f"$ {shlex.join(command)}", *(done.text + done.stderr.decode()).splitlines()]
    assert ["".join(line.itertext()) for line in picture] == list(filter(None, printed))


def test_the_job_in_the_readme_is_stopped_with_the_finding_shown(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    _, command = commands("../README.md")
    done = run(tmp_path, *command[: command.index("&&")])
    assert done.returncode == 1
    assert f"```\n{done.text.strip()}\n```" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_links_lead_to_files_and_headings():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "examples" / "README.md"]:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in slugs, (page, path, anchor)


def test_plugins_report_the_example(mypy_project):
    shutil.copytree(ROOT / "examples", mypy_project / "examples")
    assert blocks("setup.md", "toml")[0] in (mypy_project / "pyproject.toml").read_text()
    hosts = commands("setup.md")
    assert [host[0] for host in hosts] == ["flake8", "mypy"]
    for host in hosts:
        assert re.match(r"examples/attention.py:20:.* SHP202 ", run(mypy_project, *host).text)


def test_fixes_and_then_a_baseline_give_a_clean_run(tmp_path):
    for name in ("attention.py", "contrastive_loss.py"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    assert [run(tmp_path, *line).returncode for line in commands("adopting.md")] == [1, 1, 0, 0]
    mended = (ROOT / "examples" / "mended" / "attention.py").read_text()
    assert (tmp_path / "attention.py").read_text() == mended


def test_baseline_shown_is_the_one_that_is_tested():
    fixture = ROOT / "tests" / "reporting" / "baseline-version-1.json"
    assert json.loads(blocks("adopting.md", "json")[0]) == json.loads(fixture.read_text())
