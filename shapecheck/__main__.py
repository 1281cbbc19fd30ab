"""`python -m shapecheck`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Python puts the working directory first, where the user's `random.py` would be run as ours.
    if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
        del sys.path[0]

    from shapecheck.cli import main

    sys.exit(main())
