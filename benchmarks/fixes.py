"""Runs `--fix` on generated programs, and compares each under torch with its contiguous twin."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from reporting.generated_fixes import try_fixes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts, changed = try_fixes(Path(folder), options.seed, options.count)
        for name in changed:
            for file in Path(folder, "fixed").glob(f"{name}[._]*py"):
                print(f"# {file.name}\n{file.read_text()}")
    for kind, count in sorted(counts.items()):
        print(f"{kind}: {count}")
    print(f"applied, and changed a value: {len(changed)}")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
