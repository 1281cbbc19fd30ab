BUILDERS = {}


def register(function):
    BUILDERS[function.__name__] = function
    return function


def build(name):
    return BUILDERS[name]()
