from typing import Any

import _shapecheck
import numpy as np


class RandomState:
    def __init__(self, seed: Any = None) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(np.random, name)


class Generator:
    def __init__(self, bit_generator: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(np.random, "randint" if name == "integers" else name)

    def choice(self, a: Any, *args: Any, **options: Any) -> Any:
        if not _shapecheck.surely(np.asarray(a).ndim <= 1):
            return _shapecheck.unknown_like(a)
        return np.random.choice(a, *args, **options)


def default_rng(seed: Any = None) -> Generator:
    return Generator(seed)
