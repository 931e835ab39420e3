"""A network for a problem: its weights, and its answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine import activations, layout
from engine.arrays import Floats
from engine.data import Label
from engine.errors import InputError
from engine.initial import initial_weights
from engine.lanes import WIDTH
from engine.problem import Problem
from engine.propagation import respond
from engine.setup import LayerWeights, Learning, Setup

CODES = {
    "sigmoid": activations.SIGMOID,
    "tanh": activations.TANH,
    "relu": activations.RELU,
    "linear": activations.LINEAR,
    "softmax": activations.SOFTMAX,
    "step": activations.STEP,
}


class Weights(NamedTuple):
    """One layer's part of the parameter vector. Writing here changes the network."""

    w: Floats  # (to, from)
    b: Floats


class Prediction(NamedTuple):
    outputs: Floats  # (row, output), in the user's units
    labels: list[Label] | None  # None for regression


def layer_sizes(setup: Setup, problem: Problem) -> list[int]:
    """The number of features, then each layer's size. Refuses starting weights that do not fit."""
    sizes = [len(problem.features), *(layer.size for layer in setup.hidden), problem.outputs]
    if setup.weights is not None:
        _check_fit(setup.weights, sizes)
    return sizes


def parameter_count(sizes: list[int]) -> int:
    return sum((inputs + 1) * size for inputs, size in pairwise(sizes))


def _check_fit(weights: list[LayerWeights], sizes: list[int]) -> None:
    if len(weights) != len(sizes) - 1:
        raise InputError(
            "weights",
            "This network has %(layers)d layers with the output, but %(count)d were given.",
            layers=len(sizes) - 1,
            count=len(weights),
        )
    for index, (layer, (inputs, size)) in enumerate(zip(weights, pairwise(sizes), strict=True)):
        if len(layer.w) != size or any(len(row) != inputs for row in layer.w):
            raise InputError(
                f"weights.{index}.w",
                "This must be %(size)d rows of %(inputs)d numbers, as w[to][from].",
                size=size,
                inputs=inputs,
            )
        if len(layer.b) != size:
            raise InputError(f"weights.{index}.b", "This must be %(size)d numbers.", size=size)


def split_by_layer(vector: Floats, sizes: list[int]) -> list[Weights]:
    """Views of a vector that is laid out like the parameters."""
    layers, start = [], 0
    for inputs, size in pairwise(sizes):
        biases = start + inputs * size
        layers.append(
            Weights(vector[start:biases].reshape(size, inputs), vector[biases : biases + size])
        )
        start = biases + size
    return layers


class Network:
    """Holds working memory, so one thread at a time may use it."""

    def __init__(self, setup: Setup, problem: Problem) -> None:
        self.problem = problem
        self.sizes = layer_sizes(setup, problem)
        self.output = setup.resolved_output(problem.outputs)
        self.activations: list[str] = [*(layer.activation for layer in setup.hidden), self.output]
        self.model = layout.allocate(self.sizes)
        self.choose_slopes(setup)
        self.parameter_count = parameter_count(self.sizes)
        self.parameters = self.model.parameters[: self.parameter_count]
        self.weights = split_by_layer(self.parameters, self.sizes)
        for index, layer in enumerate(self.weights):
            if setup.weights is None:
                layer.w[:], layer.b[:] = initial_weights(setup, problem, index, layer.w.shape)
            else:
                layer.w[:], layer.b[:] = setup.weights[index].w, setup.weights[index].b

    @property
    def rough_row_seconds(self) -> float:
        """About how long one row takes to go forward."""
        return 4e-11 * self.parameter_count + 1e-9 * sum(self.sizes)

    def choose_slopes(self, learning: Learning) -> None:
        """Decide how step neurons learn. The forward pass is the same either way."""
        codes = np.array([CODES[name] for name in self.activations])
        if learning.step_gradient == "surrogate":
            codes[codes == activations.STEP] = activations.SURROGATE_STEP
            if self.output == "step":
                codes[-1] = activations.PERCEPTRON_STEP
        self.model.layers["activation"] = codes

    @contextmanager
    def ending_in_softmax(self) -> Iterator[None]:
        kinds = self.model.layers["activation"]
        own = kinds[-1]
        kinds[-1] = activations.SOFTMAX
        try:
            yield
        finally:
            kinds[-1] = own

    def values(self, inputs: Floats, first_unit: int, units: int) -> Floats:
        """(row, feature) -> (unit, row) for a run of units, then a row of predicted classes."""
        answers = np.empty((units + 1, -(-len(inputs) // WIDTH) * WIDTH))
        respond(self.model, inputs, np.arange(len(inputs)), first_unit, answers)
        return answers[:, : len(inputs)]

    def predict(self, x: Floats) -> Prediction:
        """Answer for rows in the user's units."""
        answers = self.values(self.problem.inputs_for(x), sum(self.sizes[:-1]), self.sizes[-1])
        classes = self.problem.rows.classes
        if classes is None:
            return Prediction(self.problem.target_scale.undo(answers[:-1].T), None)
        return Prediction(answers[:-1].T, [classes[int(index)] for index in answers[-1]])
