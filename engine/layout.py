"""How a network and its working memory lie in flat arrays, for compiled code.

Inputs and neurons are numbered together as units, from left to right. The parameters are one
vector: layer after layer, the weights row by row (`w[to][from]`) and then the biases.
"""

from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.jit import inlined
from engine.lanes import WIDTH, Lanes, aligned_zeros, load, store

# Samples go through the network a chunk at a time, which keeps the working memory in cache.
CHUNK = 8 * WIDTH
# A unit's row in that memory. An odd number of cache lines spreads the rows over the whole cache.
ROW = CHUNK + WIDTH
TURNED_UNITS = 2 * WIDTH

LAYER = np.dtype(
    [
        ("inputs", np.int64),
        ("size", np.int64),
        ("activation", np.int64),
        ("first_input", np.int64),
        ("first_unit", np.int64),
        ("first_weight", np.int64),
        ("first_bias", np.int64),
    ]
)
Layer: TypeAlias = Any  # one record of LAYER


class Model(NamedTuple):
    """A network's structure, with room for one chunk of samples to pass through it."""

    layers: NDArray[np.void]
    parameters: Floats
    gradient: Floats  # like parameters
    sums: Floats  # z, as a ROW of samples for each unit
    values: Floats  # a = f(z), likewise
    deltas: Floats  # dL/dz, likewise
    targets: Floats  # a ROW for each output, and then one for the class index
    turned: Floats  # the values of TURNED_UNITS units, sample after sample


@inlined
def blocks_for(count: int) -> int:
    """How many blocks of eight it takes to hold that many."""
    return (count + WIDTH - 1) >> 3


@inlined
def read(memory: Floats, unit: int, block: int) -> Lanes:
    return load(memory, unit * ROW + block * WIDTH)


@inlined
def write(memory: Floats, unit: int, block: int, lanes: Lanes) -> None:
    store(memory, unit * ROW + block * WIDTH, lanes)


def padded_zeros(count: int) -> Floats:
    """A vector that can be read eight at a time to its end."""
    return aligned_zeros(-(-count // WIDTH) * WIDTH)


def allocate(sizes: list[int]) -> Model:
    """A model with its parameters and activations still to be set. `sizes[0]` is the inputs."""
    layers = np.zeros(len(sizes) - 1, LAYER)
    unit = parameter = 0
    for index, (inputs, size) in enumerate(pairwise(sizes)):
        first_bias = parameter + inputs * size
        layers[index] = (inputs, size, 0, unit, unit + inputs, parameter, first_bias)
        unit, parameter = unit + inputs, first_bias + size
    # The gradient is read and written eight at a time from any place, so spare ones follow.
    sums, values, deltas = aligned_zeros(3, (sum(sizes) + WIDTH) * ROW)
    parameters, gradient = padded_zeros(parameter), padded_zeros(parameter + WIDTH)
    targets, turned = aligned_zeros((sizes[-1] + 1) * ROW), aligned_zeros(CHUNK * TURNED_UNITS)
    return Model(layers, parameters, gradient, sums, values, deltas, targets, turned)
