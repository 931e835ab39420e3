"""Array types, and the sources of random numbers."""

from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Singles: TypeAlias = NDArray[np.float32]
Bytes: TypeAlias = NDArray[np.uint8]


class Purpose(IntEnum):
    """Each use of the seed has its own stream, so one never disturbs another."""

    POINTS = 0
    SPLIT = 1
    WEIGHTS = 2


def random_source(seed: int, purpose: Purpose, part: int = 0) -> np.random.RandomState:
    # Links replay runs from their seed. NumPy freezes RandomState's numbers but not Generator's.
    return np.random.RandomState(np.random.PCG64([seed, purpose, part]))
