"""Reads a network's working memory, layer by layer."""

from typing import NamedTuple

import numpy as np

from engine.activations import tabulate
from engine.arrays import Floats, Integers
from engine.changes import Edit
from engine.errors import InputError
from engine.layout import CHUNK, ROW, padded_zeros
from engine.network import Network, split_by_layer
from engine.problem import Problem


class Reading(NamedTuple):
    """A (neuron, row) array for each layer, with the output layer last."""

    sums: list[Floats]
    values: list[Floats]
    predicted: Floats  # a class index for each row


def by_unit(memory: Floats, rows: int) -> Floats:
    """A copy, as (unit, row)."""
    return memory.reshape(-1, ROW)[:, :rows].copy()


def by_layer(network: Network, units: Floats) -> list[Floats]:
    """Split along the units, leaving out the features."""
    return np.split(units, np.cumsum(network.sizes))[1:-1]


def read(network: Network, inputs: Floats) -> Reading:
    """Send (row, feature) inputs forward, and keep every sum and value."""
    sums, values, predicted = [], [], []
    for first in range(0, len(inputs), CHUNK):
        chunk = inputs[first : first + CHUNK]
        predicted.append(network.values(chunk, 0, 0)[0])
        sums.append(by_unit(network.model.sums, len(chunk)))
        values.append(by_unit(network.model.values, len(chunk)))
    return Reading(
        by_layer(network, np.hstack(sums)),
        by_layer(network, np.hstack(values)),
        np.concatenate(predicted),
    )


def kind_of(network: Network, layer: int) -> int:
    """The layer's activation as training sees it, which for a step includes how it learns."""
    return int(network.model.layers["activation"][layer])


def curve_at(kind: int, sums: Floats) -> tuple[Floats, Floats]:
    """An activation's values and slopes."""
    padded, values, slopes = (padded_zeros(sums.size) for _ in range(3))
    padded[: sums.size] = sums.ravel()
    tabulate(kind, padded, values, slopes)
    return values[: sums.size].reshape(sums.shape), slopes[: sums.size].reshape(sums.shape)


def as_matrices(vector: Floats, sizes: list[int]) -> list[Floats]:
    """A vector laid out like the parameters, as a matrix a layer with the biases in column 0."""
    return [np.column_stack([b, w]) for w, b in split_by_layer(vector, sizes)]


def edits_for(layer: int, matrix: Floats) -> list[Edit]:
    """The edits that set a layer to a matrix with the biases in column 0."""
    return [
        Edit(layer=layer, neuron=neuron, input=column - 1 if column else None, value=value)
        for neuron, row in enumerate(matrix.tolist())
        for column, value in enumerate(row)
    ]


def some_of(rows: Integers, most: int) -> Integers:
    """All of the rows, or always the same sample of them."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def check_index(field: str, index: int, count: int) -> None:
    if index >= count:
        raise InputError(field, "Counting from 0, the last one is %(last)d.", last=count - 1)


def answers_of(problem: Problem, rows: Integers) -> Floats | Integers:
    """As in the `start` event: an index into the classes, or a row of targets."""
    y = problem.rows.y[rows]
    return y[:, 0].astype(np.int64) if problem.rows.classes else y
