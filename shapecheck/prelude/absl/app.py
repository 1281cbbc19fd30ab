import sys
from typing import Any

import _shapecheck

from .flags import FLAGS


class UsageError(Exception):
    pass


def run(main: Any, argv: Any = None, flags_parser: Any = None) -> None:
    argv = sys.argv if argv is None else argv
    sys.exit(main(FLAGS(argv) if flags_parser is None else _shapecheck.unknown()))
