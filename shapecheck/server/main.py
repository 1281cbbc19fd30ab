"""The `shapecheck-server` command."""

from __future__ import annotations

import argparse
import logging
from importlib.metadata import version
from importlib.util import find_spec


def main() -> None:
    release = version("torch-shapecheck")
    parser = argparse.ArgumentParser(
        prog="shapecheck-server",
        description="The language server of shapecheck. An editor starts it, and talks to it on "
        "standard input and output.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {release}")
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")
    parser.parse_args()
    if find_spec("pygls") is None:
        parser.error('pygls is missing: in the clone, run pip install ".[server]"')
    from shapecheck.server.features import create_server

    # pygls warns of each request that is cancelled after its answer, which editors show as errors.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server = create_server(release)
    server.start_io()
    raise SystemExit(server.exit_status)
