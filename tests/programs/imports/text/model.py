from shared import layers


def Model():
    return layers.Head(5)
