"""Forward and backward through the network. Training, plots and predictions all come here."""

from typing import NamedTuple

import numpy as np

from engine import losses
from engine.activations import SOFTMAX, activate, slope
from engine.arrays import Floats, Integers
from engine.jit import compiled, inlined
from engine.lanes import WIDTH, eight_rows, first_lanes, gather, item, spread, store, total, where
from engine.layout import CHUNK, Model, blocks_for, read, write
from engine.matrices import find_gradient, weigh_deltas, weigh_inputs


class Samples(NamedTuple):
    """Rows as the network sees them."""

    inputs: Floats  # (row, feature)
    targets: Floats  # (row, output + 1): the last column is the class index, or NaN


@inlined
def _gather(table: Floats, rows: Integers, destination: Floats) -> int:
    """Copy up to a chunk of rows into lanes, and return how many blocks they fill."""
    blocks = blocks_for(len(rows))
    for block in range(blocks):
        eight = eight_rows(rows, block * WIDTH)
        for column in range(table.shape[1]):
            write(destination, column, block, gather(table, eight, column))
    return blocks


@inlined
def forward(model: Model, blocks: int) -> None:
    for layer in model.layers:
        weigh_inputs(model, layer, blocks)
        kind = layer.activation
        for block in range(blocks):
            for neuron in range(layer.size):
                unit = layer.first_unit + neuron
                bias = item(model.parameters, layer.first_bias + neuron)
                z = read(model.sums, unit, block) + bias
                write(model.sums, unit, block, z)
                write(model.values, unit, block, activate(kind, z))
        if kind == SOFTMAX:
            for block in range(blocks):
                losses.softmax(model, layer, block)


@inlined
def backward(model: Model, blocks: int) -> None:
    """Carry the output layer's deltas back to every hidden neuron."""
    for depth in range(len(model.layers) - 1, 0, -1):
        layer = model.layers[depth]
        weigh_deltas(model, layer, blocks)
        kind = model.layers[depth - 1].activation
        for block in range(blocks):
            for unit in range(layer.first_input, layer.first_unit):
                z, a = read(model.sums, unit, block), read(model.values, unit, block)
                delta = read(model.deltas, unit, block) * slope(kind, z, a)
                write(model.deltas, unit, block, delta)


@compiled
def backpropagate(
    model: Model, loss: int, samples: Samples, rows: Integers, halt: Integers
) -> None:
    """Set `model.gradient` to the gradient of the mean loss over `rows`."""
    output = model.layers[-1]
    for start in range(0, len(rows), CHUNK):
        if halt[0]:
            return
        chunk = rows[start : start + CHUNK]
        blocks = _gather(samples.inputs, chunk, model.values)
        _gather(samples.targets, chunk, model.targets)
        forward(model, blocks)
        for block in range(blocks):
            share = first_lanes(len(chunk) - block * WIDTH) * (1.0 / len(rows))
            if loss == losses.CROSS_ENTROPY:
                losses.cross_entropy_delta(model, output, block, share)
            else:
                losses.squared_error_delta(model, output, block, share)
        backward(model, blocks)
        for layer in model.layers:
            find_gradient(model, layer, len(chunk), start > 0)


@compiled
def evaluate(
    model: Model, loss: int, samples: Samples, rows: Integers, halt: Integers
) -> tuple[float, float]:
    """The mean loss and the accuracy over `rows`; NaN where there is none."""
    output = model.layers[-1]
    loss_sum = correct = spread(0.0)
    for start in range(0, len(rows), CHUNK):
        if halt[0]:
            break
        chunk = rows[start : start + CHUNK]
        blocks = _gather(samples.inputs, chunk, model.values)
        _gather(samples.targets, chunk, model.targets)
        forward(model, blocks)
        for block in range(blocks):
            if loss == losses.CROSS_ENTROPY:
                each = losses.cross_entropy(model, output, block)
            else:
                each = losses.squared_error(model, output, block)
            is_sample = first_lanes(len(chunk) - block * WIDTH)
            label = read(model.targets, output.size, block)
            loss_sum += where(is_sample, each, 0.0)
            correct += is_sample * (losses.predicted_class(model, output, block) == label)
    has_classes = not np.isnan(samples.targets[0, -1])
    return total(loss_sum) / len(rows), total(correct) / len(rows) if has_classes else np.nan


@compiled
def respond(model: Model, inputs: Floats, rows: Integers, first: int, answers: Floats) -> None:
    """Write the values of the units from `first` on, then the predicted class, for each row.

    `answers` is (unit, row) with its rows padded to whole lanes.
    """
    for start in range(0, len(rows), CHUNK):
        blocks = _gather(inputs, rows[start : start + CHUNK], model.values)
        forward(model, blocks)
        for block in range(blocks):
            at, last = start + block * WIDTH, len(answers) - 1
            for offset in range(last):
                store(answers, offset, at, read(model.values, first + offset, block))
            store(answers, last, at, losses.predicted_class(model, model.layers[-1], block))
