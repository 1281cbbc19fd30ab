"""Score Pyrefly, with its shape stubs for torch, on the bugs that programs.py uses.

Run it with the Python of an environment that has torch, pyrefly and pyrefly-torch-stubs. Pyrefly
reports more than shapes, so a mended twin need not be clean: a bug is caught if its traceback has
a diagnostic that the twin lacks.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import checker
from checker import Record

SETTINGS = f"python-interpreter-path = {sys.executable!r}\ncheck-unannotated-defs = true\n"


def diagnostics(root: Path) -> list[Record]:
    (root / "pyrefly.toml").write_text(SETTINGS)
    command = [sys.executable, "-m", "pyrefly", "check", "--output-format", "json"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    return [{**found, "path": (root / found["path"]).resolve()} for found in json.loads(done.stdout)["errors"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bugs = Path(scratch).resolve() / "bugs"
        shutil.copytree(Path(__file__).parent / "programs" / "bugs", bugs)
        cases, caught = sorted(bugs.iterdir()), 0
        for case in cases:
            frames = json.loads((case / "case.json").read_text())["frames"]
            in_twin = {found["description"] for found in diagnostics(case / "fixed")}
            new = [found for found in diagnostics(case / "bug") if found["description"] not in in_twin]
            for hit in checker.on_frames(new, frames, case / "bug")[:1]:
                caught += 1
                print(f"{case.name}: {hit['concise_description']}")
    print(f"caught {caught}/{len(cases)} bugs")


if __name__ == "__main__":
    main()
