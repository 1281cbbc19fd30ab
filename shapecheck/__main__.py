"""`python -m shapecheck`."""

import os
import sys

if __name__ == "__main__":
    # Python puts the working directory first, where the user's `random.py` would be run as ours.
    # Until it is off the path, only modules that are built into Python may be imported.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():  # noqa: PTH109
        del sys.path[0]

    from shapecheck.cli import main

    sys.exit(main())
