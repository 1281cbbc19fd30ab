"""The data sets in an HDF5 file, as h5py sees them.

HDF5's C library can crash or hang on a damaged file, so it is asked in a process of its own.
"""

from __future__ import annotations

import importlib.util
import json
import subprocess
import sys
from typing import BinaryIO

from shapecheck.certainty.causes import Cause
from shapecheck.readers.arrays import MAX_MEMBERS, MAX_SCANNED, MAX_SCANNED_MEMBERS, Stored
from shapecheck.readers.errors import ReadError

MAX_SECONDS = 20
MAX_MEMORY = 2 << 30

# Values are read only where no plug-in, other file or large chunk is involved.
_PROGRAM = f"""
import json, math, os, sys
os.environ.update(HDF5_PLUGIN_PRELOAD="::", OPENBLAS_NUM_THREADS="1")
import h5py
if sys.platform == "linux":
    import resource
    if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, ({MAX_MEMORY}, {MAX_MEMORY}))
found = {{}}
def visit(name, item):
    found[name] = None
    if isinstance(item, h5py.Dataset) and item.shape is not None:
        is_plain = item.dtype.kind in "biufc" and item.dtype.isnative
        is_small = max(item.size, math.prod(item.chunks or ())) <= {MAX_SCANNED}
        is_here = not (item.is_virtual or item.external) and item.compression in (None, "gzip")
        may_scan = item.dtype.kind in "iu" and len(found) <= {MAX_SCANNED_MEMBERS}
        values = item[...].ravel().tolist() if is_small and is_here and may_scan else None
        if not item.dtype.shape:
            found[name] = [item.shape, item.dtype.name if is_plain else "", values]
    return True if len(found) >= {MAX_MEMBERS} else None
h5py.File(sys.stdin.buffer, "r").visititems(visit)
json.dump(found, sys.stdout)
"""


def read_hdf5(stream: BinaryIO) -> dict[str, Stored | None]:
    """Some of the names in the file: each with its array, or with None for anything else."""
    if importlib.util.find_spec("h5py") is None:
        raise ReadError("is read only where h5py is installed", cause=Cause.MISSING_LIBRARY)
    command = [sys.executable, "-P", "-c", _PROGRAM]
    try:
        done = subprocess.run(
            command, stdin=stream, capture_output=True, timeout=MAX_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        raise ReadError("is damaged, or is not an HDF5 file") from error
    return {
        name: item and Stored(tuple(item[0]), item[1], False, item[2] and tuple(item[2]))
        for name, item in json.loads(done.stdout).items()
    }
