"""Pictures of a network: what its output and each of its units say across the plot."""

from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from engine.arrays import Bytes, Floats
from engine.jit import compiled
from engine.network import Network
from engine.problem import Problem

GRID_SIDE = 100
CURVE_POINTS = 400
_SHARED_LATTICE_BYTES = 8 * 2**20

_RANGES = {"sigmoid": (0.0, 1.0), "softmax": (0.0, 1.0), "step": (0.0, 1.0), "tanh": (-1.0, 1.0)}
_UNBOUNDED = (np.nan, np.nan)
_UNSIGNED, _SIGNED = np.array([_RANGES["sigmoid"]]), np.array([_RANGES["tanh"]])


class Planes(NamedTuple):
    """A level of 0 stands for the plane's low value and 255 for its high one."""

    levels: Bytes  # (plane, row, column); the top row comes first
    ranges: Floats  # (plane, 2)


@compiled
def _quantize(values: Floats, ranges: Floats, step: int, levels: Bytes) -> None:
    """A range whose ends are NaN becomes one that is symmetric about zero and holds the plane."""
    for plane in range(len(levels)):
        if np.isnan(ranges[plane, 0]):
            reach = 0.0
            for value in values[plane]:
                reach = abs(value) if reach < abs(value) < 1e300 else reach
            reach = reach if reach > 1e-300 else 1.0
            ranges[plane, 0], ranges[plane, 1] = -reach, reach
        low, steps = ranges[plane, 0], 255 / step
        per_unit = steps / (ranges[plane, 1] - low)
        for cell in range(levels.shape[1]):
            level = (values[plane, cell] - low) * per_unit + 0.5
            levels[plane, cell] = step * np.int32(min(level, steps) if level > 0 else 0.0)


def _break_ties(levels: Bytes, winners: Floats) -> None:
    """Rounding can make a runner-up as high as the predicted class; it goes down one level."""
    is_loser = np.arange(len(levels))[:, None] != winners
    levels -= is_loser & (levels == levels.max(axis=0)) & (levels > 0)


class Lattice:
    """Evenly spaced points from edge to edge of a problem's plot: one row if it has one column."""

    def __init__(self, problem: Problem, side: int) -> None:
        across, *others = (np.linspace(low, high, side) for low, high in problem.bounds)
        if not others:
            self.shape, x = (1, side), across[:, None]
        else:
            down = others[0][::-1]
            self.shape, x = (side, side), np.stack(np.meshgrid(across, down), -1).reshape(-1, 2)
        self.inputs = problem.inputs_for(x)

    def planes(self, values: Floats, ranges: Floats, step: int = 1) -> Planes:
        """Turn (plane, point) values into levels: multiples of `step`, which must divide 255."""
        levels = np.empty((len(ranges), len(self.inputs)), np.uint8)
        ranges = ranges.copy()
        _quantize(np.ascontiguousarray(values), ranges, step, levels)
        return Planes(levels.reshape(-1, *self.shape), ranges)


def _what_decides_a_lattice(problem: Problem, side: int) -> tuple[object, ...]:
    arrays = (problem.bounds, problem.input_scale.mean, problem.input_scale.deviation)
    return side, *problem.features, *(array.tobytes() for array in arrays)


# A class paints on the same few, which then stay in the CPU's cache.
@cached(
    LRUCache(_SHARED_LATTICE_BYTES, lambda lattice: lattice.inputs.nbytes),
    key=_what_decides_a_lattice,
    lock=Lock(),
)
def _shared_lattice(problem: Problem, side: int) -> Lattice:
    return Lattice(problem, side)


def can_be_drawn(problem: Problem) -> bool:
    return len(problem.bounds) <= 2


class Painter:
    """Paints one network as it is at the moment of each call."""

    def __init__(self, network: Network, side: int = GRID_SIDE) -> None:
        self._side = side
        self._network = network
        self._problem = network.problem
        self._first_output = sum(network.sizes[:-1])
        self._is_curve = len(network.problem.bounds) == 1

    @cached_property
    def _fine(self) -> Lattice:
        return _shared_lattice(self._problem, CURVE_POINTS if self._is_curve else self._side)

    @cached_property
    def _coarse(self) -> Lattice:
        return _shared_lattice(self._problem, 20 if self._first_output <= 100 else 12)

    @cached_property
    def _unit_ranges(self) -> Floats:
        network = self._network
        ranges = [_UNBOUNDED, *(_RANGES.get(name, _UNBOUNDED) for name in network.activations)]
        return np.repeat(np.array(ranges), network.sizes, axis=0)

    def output(self, step: int = 1) -> Planes:
        """A plane for each output, in the user's units. Several classes keep every level."""
        network, problem, first = self._network, self._problem, self._first_output
        lattice, outputs = self._fine, network.sizes[-1]
        if problem.rows.classes is None:
            values = network.values(lattice.inputs, first, outputs)[:-1]
            values = problem.target_scale.undo(values.T).T
            return lattice.planes(values, self._regression_ranges(values), step)
        if outputs == 1:
            ranges = _SIGNED if network.output == "tanh" else _UNSIGNED
            return lattice.planes(network.values(lattice.inputs, first, 1)[:-1], ranges, step)
        # Shares of 1 keep the winner visible where every one-vs-all output is nearly 0.
        with network.ending_in_softmax():
            answers = network.values(lattice.inputs, first, outputs)
        planes = lattice.planes(answers[:-1], _UNSIGNED.repeat(outputs, axis=0))
        _break_ties(planes.levels.reshape(outputs, -1), winners=answers[-1])
        return planes

    def _regression_ranges(self, values: Floats) -> Floats:
        """Each plane's own range, cut off far outside the targets so that detail there survives."""
        low, high = self._problem.target_bounds.T
        span = high - low
        lowest = np.fmin(np.fmax(values.min(axis=1), low - span), low)
        highest = np.fmax(np.fmin(values.max(axis=1), high + span), high)
        return np.column_stack([lowest, highest])

    def features(self) -> Planes:
        count = self._network.sizes[0]
        return self._coarse.planes(self._coarse.inputs.T, self._unit_ranges[:count])

    def hidden_neurons(self, step: int = 1) -> Planes:
        first = self._network.sizes[0]
        return self._units(self._coarse, first, self._first_output - first, step)

    def unit(self, unit: int) -> Planes:
        """One feature or neuron at full size."""
        return self._units(self._fine, unit, 1)

    def _units(self, lattice: Lattice, first: int, count: int, step: int = 1) -> Planes:
        values = self._network.values(lattice.inputs, first, count)[:-1]
        return lattice.planes(values, self._unit_ranges[first : first + count], step)
