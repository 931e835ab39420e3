"""The matrix products of a layer, in place.

All three come down to `_products`, which keeps several running sums at once, because a single one
would leave the CPU waiting.
"""

from typing import TypeAlias

from numpy import uintp

from engine.arrays import Floats
from engine.jit import inlined
from engine.lanes import (
    HAS_REGISTERS_TO_SPARE,
    WIDTH,
    Lanes,
    first_lanes,
    item,
    load,
    multiply_add,
    spread,
    store,
    total,
    transpose,
    where,
)
from engine.layout import ROW, TURNED_UNITS, Layer, Model, blocks_for, read, write

Four: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]
Units: TypeAlias = tuple[int, int]  # the first, and how many
Matrix: TypeAlias = tuple[Floats, int, int, int]  # memory, start, row stride, column stride
Columns: TypeAlias = tuple[Floats, int, int, int]  # memory, start, stride, how many


@inlined
def _four_rows(first: int, count: int) -> tuple[int, int, int, int]:
    """Past the end the last row is repeated, so a remainder needs no code of its own."""
    last = count - 1
    return first, min(first + 1, last), min(first + 2, last), min(first + 3, last)


@inlined
def _add_products(sums: Four, factors: tuple[float, ...], x: Lanes) -> Four:
    return (
        multiply_add(factors[0], x, sums[0]),
        multiply_add(factors[1], x, sums[1]),
        multiply_add(factors[2], x, sums[2]),
        multiply_add(factors[3], x, sums[3]),
    )


@inlined
def _products(
    matrix: Matrix, rows: tuple[int, ...], columns: Columns, with_next: bool
) -> tuple[Four, Four]:
    """Σ matrix[row, k] · columns[k] for four rows: over eight lanes, and over the next eight."""
    numbers, start, row_stride, column_stride = matrix
    source, source_start, source_stride, count = columns
    sums = next_sums = (spread(0.0), spread(0.0), spread(0.0), spread(0.0))
    for k in range(count):
        at, source_at = start + k * column_stride, source_start + k * source_stride
        factors = (
            item(numbers, at + rows[0] * row_stride),
            item(numbers, at + rows[1] * row_stride),
            item(numbers, at + rows[2] * row_stride),
            item(numbers, at + rows[3] * row_stride),
        )
        sums = _add_products(sums, factors, load(source, source_at))
        if with_next:
            next_sums = _add_products(next_sums, factors, load(source, source_at + WIDTH))
    return sums, next_sums


@inlined
def _multiply_blocks(
    w: Matrix, source: Floats, inputs: Units, result: Floats, units: Units, block: int, two: bool
) -> None:
    columns = (source, inputs[0] * ROW + block * WIDTH, ROW, inputs[1])
    for first in range(0, units[1], 4):
        rows = _four_rows(first, units[1])
        sums, next_sums = _products(w, rows, columns, two)
        for k in range(4):
            write(result, units[0] + rows[k], block, sums[k])
            if two:
                write(result, units[0] + rows[k], block + 1, next_sums[k])


@inlined
def _multiply(
    w: Matrix, source: Floats, inputs: Units, result: Floats, units: Units, blocks: int
) -> None:
    """result[units] = W source[inputs]"""
    paired = blocks & ~1 if HAS_REGISTERS_TO_SPARE else 0
    for block in range(0, paired, 2):
        _multiply_blocks(w, source, inputs, result, units, block, True)
    for block in range(paired, blocks):
        _multiply_blocks(w, source, inputs, result, units, block, False)


@inlined
def weigh_inputs(model: Model, layer: Layer, blocks: int) -> None:
    """z = W a"""
    inputs, units = (layer.first_input, layer.inputs), (layer.first_unit, layer.size)
    w = (model.parameters, layer.first_weight, layer.inputs, 1)
    _multiply(w, model.values, inputs, model.sums, units, blocks)


@inlined
def weigh_deltas(model: Model, layer: Layer, blocks: int) -> None:
    """dL/da of the layer before = Wᵀ δ"""
    inputs, units = (layer.first_input, layer.inputs), (layer.first_unit, layer.size)
    transposed = (model.parameters, layer.first_weight, 1, layer.inputs)
    _multiply(transposed, model.deltas, units, model.deltas, inputs, blocks)


@inlined
def _turn(model: Model, first_unit: int, blocks: int, place: int) -> None:
    """Copy eight units' values into `model.turned`, where a row is a sample."""
    for block in range(blocks):
        samples = transpose(model.values, first_unit * ROW + block * WIDTH, ROW)
        for k in range(WIDTH):
            store(model.turned, (block * WIDTH + k) * TURNED_UNITS + place, samples[k])


@inlined
def _put(gradient: Floats, at: int, amounts: Lanes, count: int, adds: bool) -> None:
    """Unless it adds, this also clears what follows the `count` places, up to eight."""
    amounts = where(first_lanes(count), amounts, 0.0)
    store(gradient, at, load(gradient, at) + amounts if adds else amounts)


@inlined
def _weight_gradients(
    model: Model, layer: Layer, first_input: int, count: int, adds: bool, two: bool
) -> None:
    """For eight of the layer's inputs, or with `two` sixteen."""
    for place in range(0, 2 * WIDTH if two else WIDTH, WIDTH):
        _turn(model, layer.first_input + first_input + place, blocks_for(count), place)
    deltas = (model.deltas, layer.first_unit * ROW, ROW, 1)
    samples, remaining = (model.turned, 0, TURNED_UNITS, count), layer.inputs - first_input
    for first in range(0, layer.size, 4):
        sums, next_sums = _products(deltas, _four_rows(first, layer.size), samples, two)
        for k in range(4):
            if first + k < layer.size:
                at = layer.first_weight + (first + k) * layer.inputs + first_input
                _put(model.gradient, at, sums[k], remaining, adds)
                if two:
                    _put(model.gradient, at + WIDTH, next_sums[k], remaining - WIDTH, adds)


@inlined
def find_gradient(model: Model, layer: Layer, count: int, adds: bool) -> None:
    """dL/dW = δ aᵀ and dL/db = δ, summed over `count` samples. Call it for the layers in order.

    The ends of the rows come first, since `_put` may clear the start of the next row.
    """
    groups = blocks_for(layer.inputs)
    paired = groups & ~1 if HAS_REGISTERS_TO_SPARE else 0
    for group in range(groups - 1, paired - 1, -1):
        _weight_gradients(model, layer, group * WIDTH, count, adds, False)
    for group in range(paired - 2, -1, -2):
        _weight_gradients(model, layer, group * WIDTH, count, adds, True)
    for neuron in range(layer.size):
        deltas = spread(0.0)
        for block in range(blocks_for(count)):
            deltas += read(model.deltas, layer.first_unit + neuron, block)
        at = uintp(layer.first_bias + neuron)  # unsigned: no test for a negative index
        model.gradient[at] = total(deltas) + (model.gradient[at] if adds else 0.0)
