"""Odd names, home folders and editable installs."""

import shutil
import subprocess
import sys

import pytest

VIEW = "import torch\ntorch.zeros(2, 3).t().view(6)\n"
SITE = "env/lib/python3.11/site-packages"


def test_running_as_a_module_imports_nothing_from_the_working_directory(project):
    def loaded(*arguments):
        done = subprocess.run([sys.executable, "-S", *arguments], capture_output=True, text=True)
        return set(done.stdout.split())

    root = project({"modules.py": "import sys\nprint(*sys.modules)"})
    ours_to_avoid = sys.stdlib_module_names - loaded("-m", "modules")  # Python needs the rest
    project({f"{name}.py": "open('ran', 'a').write(__name__)" for name in ours_to_avoid})
    done = subprocess.run([sys.executable, "-m", "shapecheck", "modules.py"], capture_output=True)
    assert (done.stderr[:12], [*root.glob("ran")]) == (b"No findings.", [])


def test_a_tilde_in_the_settings_is_the_home_folder(project, command, monkeypatch):
    root = project({"a.py": VIEW, "pyproject.toml": '[tool.shapecheck]\ncache-dir = "~/kept"'})
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root / "home"))
    command()
    assert (root / "home/kept").is_dir() and not (root / "~").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_a_file_name_starts_no_command_of_a_ci_runner(project, command):
    project(dict.fromkeys(["::error::a.py", " ::error::b.py", "##[error]c.py"], f"{VIEW}"))
    lines = command("--format", "concise")[1].splitlines()
    assert [line[:2] for line in lines] == ["./"] * 3


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("git"), reason="needs POSIX, git")
def test_the_patch_applies_whatever_the_names(project, command):
    names = ["a\nb.py", "a b.py", 'a"\\é.py', "tab\t.py", "é.py"]
    root = project(dict.fromkeys(names, VIEW))
    subprocess.run(["git", "apply", "-p0"], input=command("--diff")[1].encode(), check=True)
    assert {(root / name).read_text() for name in names} == {VIEW.replace("view", "reshape")}


@pytest.mark.parametrize("module", ["acme.vision", "acme.deep.audio", "acme.core", "exact", "one"])
def test_editable_installs_by_import_hook(project, command, tmp_path, module):
    mapping = {"acme.vision": str(tmp_path / "v/src"), "acme.deep.audio": str(tmp_path / "a/m")}
    hook = {"exact": str(tmp_path / "e/code/__init__.py"), "one": str(tmp_path / "e/single.py")}
    project(
        {
            **dict.fromkeys(["a/m.py", "v/src/sizes.py", f"{SITE}/acme/core.py"], "D = 3"),
            **dict.fromkeys(hook.values(), "D = 3"),
            "v/src/__init__.py": "from .sizes import D",
            f"{SITE}/__editable___acme_1_finder.py": f"MAPPING: dict[str, str] = {mapping}\n",
            f"{SITE}/_editable_impl_e.pth": "import _editable_impl_e",
            f"{SITE}/_editable_impl_e.py": "\n".join(f"F.map_module{p}" for p in hook.items()),
            "use.py": f"import torch\nfrom {module} import D\ntorch.zeros(D).view(7)\n",
        }
    )
    assert "SHP201" in command("use.py", "--python", "env")[1]
