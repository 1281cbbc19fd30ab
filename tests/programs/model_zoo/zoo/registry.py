import sys

BUILDERS = {}
BLOCKS = {}
WIDTHS = {}


def register(function):
    BUILDERS[function.__name__] = function
    WIDTHS[function.__name__] = sys.modules[function.__module__].widths[function.__name__]
    return function


def register_block(name, block):
    BLOCKS[name] = block


def create(name):
    return BUILDERS[name](WIDTHS[name])
