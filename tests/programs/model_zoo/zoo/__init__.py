from .deep import *
from .narrow import *
from .registry import create  # noqa: F401
